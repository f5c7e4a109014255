import java.util.*;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;

/**
 * Reads the tables that the rounds left, as a user's program would. It finds the server through
 * hive-site.xml, then through code. Arguments: URI, and the versions whose rounds have run.
 */
public class ReadMetadata extends Clients {
  static void read(HiveMetaStoreClient client, List<String> tables) throws Exception {
    client.setMetaConf(CAPABILITY_CHECK, "false");
    check("setting", "false", () -> client.getMetaConf(CAPABILITY_CHECK));
    check("database", SHARED, () -> client.getDatabase(SHARED).getName());
    check("tables", tables, () -> client.getAllTables(SHARED));
    for (String table : tables) {
      check("columns of " + table, list("id"), () -> names(client.getTable(SHARED, table).getSd().getCols()));
      check("partition of " + table, list("de", "1"), () -> client.listPartitions(SHARED, table, ALL).get(0).getValues());
    }
    client.close();
  }

  public static void main(String[] arguments) {
    List<String> tables = Arrays.stream(arguments).skip(1).map(Clients::tableOf).sorted().collect(Collectors.toList());
    HiveConf site = new HiveConf();
    check("the site file", arguments[0], () -> site.get("hive.metastore.uris"));
    step("by the site file", () -> read(new HiveMetaStoreClient(site), tables));
    step("by code", () -> read(connect(arguments[0].replace("127.0.0.1", "localhost")), tables));
    finish();
  }
}
