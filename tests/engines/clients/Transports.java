import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;

/** Talks to one port with and without frames, in the binary and the compact protocol. Argument: URI. */
public class Transports extends Clients {
  static void talk(String uri, String framed, String compact) throws Exception {
    HiveMetaStoreClient client = connect(uri,
        "hive.metastore.thrift.framed.transport.enabled", framed, "hive.metastore.thrift.compact.protocol.enabled", compact);
    String name = "framed_" + framed + "_compact_" + compact;
    Table table = newTable("default", name, "note", "数量");
    table.getSd().setNumBuckets(-1);
    table.getSd().setCompressed(true);
    client.createTable(table);
    check(name, list("数量", -1, true, list("id")), () -> {
      Table read = client.getTable("default", name);
      StorageDescriptor storage = read.getSd();
      return list(read.getParameters().get("note"), storage.getNumBuckets(), storage.isCompressed(), names(storage.getCols()));
    });
    client.dropTable("default", name);
    check(name + " is gone", NoSuchObjectException.class, () -> client.getTable("default", name));
    client.close();
  }

  public static void main(String[] arguments) {
    for (String framed : list("false", "true")) {
      for (String compact : list("false", "true")) {
        step("framed " + framed + ", compact " + compact, () -> talk(arguments[0], framed, compact));
      }
    }
    finish();
  }
}
