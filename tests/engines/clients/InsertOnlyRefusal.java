import java.util.concurrent.Callable;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;

/** For Hive's 2.3 client, on the tables that AccessTypes made. Argument: URI. */
public class InsertOnlyRefusal extends Clients {
  static final String REFUSAL = "Your client does not appear to support insert-only tables.";

  static void refused(String what, Callable<Object> call) {
    check(what, REFUSAL, () -> {
      try {
        return call.call();
      } catch (MetaException error) {
        return error.getMessage().startsWith(REFUSAL) ? REFUSAL : error;
      }
    });
  }

  public static void main(String[] arguments) throws Exception {
    HiveMetaStoreClient client = connect(arguments[0]);
    HiveMetaStoreClient earlier = connect(arguments[0]);
    refused("one table", () -> client.getTable("default", "insert_only"));
    refused("several tables", () -> client.getTableObjectsByName("default", list("external", "insert_only")));
    check("a full ACID table", "full_acid", () -> client.getTable("default", "full_acid").getTableName());
    client.setMetaConf(CAPABILITY_CHECK, "false");
    check("without the check", "insert_only", () -> client.getTable("default", "insert_only").getTableName());
    check("several without it", 2, () -> client.getTableObjectsByName("default", list("external", "insert_only")).size());
    refused("an earlier connection", () -> earlier.getTable("default", "insert_only"));
    client.close();
    refused("a later connection", () -> connect(arguments[0]).getTable("default", "insert_only"));
    finish();
  }
}
