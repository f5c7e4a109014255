import java.util.*;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Table;

/** What the programs of run_security.py share. System properties name the servers' addresses. */
class Logins extends Clients {
  static final String WORKS = "works";
  static final String REFUSED = "refused";

  /** `settings` alternate keys and values. */
  static HiveMetaStoreClient open(String server, List<String> settings) throws Exception {
    List<String> all = plus(settings, "hive.metastore.connect.retries", "1", "hive.metastore.client.connect.retry.delay", "0s");
    return connect(System.getProperty(server), all.toArray(new String[0]));
  }

  static List<String> plus(List<String> settings, String... more) {
    List<String> all = new ArrayList<>(settings);
    all.addAll(list(more));
    return all;
  }

  static List<String> overTls(List<String> settings) {
    return plus(settings, "hive.metastore.use.SSL", "true", "hive.metastore.truststore.path", "servers.p12",
        "hive.metastore.truststore.password", System.getProperty("store"),
        // Over HTTP, Hive has no defaults for these.
        "metastore.truststore.type", "PKCS12", "metastore.trustmanagerfactory.algorithm", "PKIX");
  }

  /** Writes and reads a table that takes several frames. */
  static String use(String server, List<String> settings) throws Exception {
    HiveMetaStoreClient client = open(server, settings);
    String large = String.join("", Collections.nCopies(50000, "数量"));
    client.createTable(newTable("default", "t", "large", large));
    Table read = client.getTable("default", "t");
    client.dropTable("default", "t");
    client.close();
    return large.equals(read.getParameters().get("large")) ? WORKS : "damaged";
  }

  /** REFUSED if the action fails, and one of the causes has these words. */
  static Object refusal(String words, Action action) {
    try {
      action.run();
      return WORKS;
    } catch (Exception error) {
      for (Throwable cause = error; cause != null; cause = cause.getCause()) {
        if (cause.toString().contains(words)) {
          return REFUSED;
        }
      }
      return error;
    }
  }

  static void refused(String what, String words, Action action) {
    check(what, REFUSED, () -> refusal(words, action));
  }
}
