import java.lang.reflect.*;
import java.util.*;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;

/** What the programs share. It compiles against every version of Hive's client. */
class Clients extends Checks {
  static final short ALL = -1;
  static final String CAPABILITY_CHECK = "hive.metastore.client.capability.check";
  static final String SHARED = "shared";

  /** What the round of this version leaves in SHARED. */
  static String tableOf(String version) {
    return "by_" + version.replace('.', '_');
  }

  /** `settings` alternate keys and values. */
  static HiveMetaStoreClient connect(String uri, String... settings) throws MetaException {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", uri);
    conf.set("hive.metastore.client.socket.timeout", "30s");
    map(settings).forEach(conf::set);
    return new HiveMetaStoreClient(conf);
  }

  /** Calls a method that not every version has. */
  static Object call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name)) {
        try {
          return method.invoke(target, arguments);
        } catch (IllegalArgumentException anotherOverload) {
          continue;
        } catch (InvocationTargetException thrown) {
          throw (Exception) thrown.getCause();
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  @SafeVarargs
  static <T> List<T> list(T... items) {
    return new ArrayList<>(Arrays.asList(items));
  }

  static Map<String, String> map(String... keysAndValues) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  static List<String> names(List<FieldSchema> columns) {
    return columns.stream().map(FieldSchema::getName).collect(Collectors.toList());
  }

  /** It has the column `id`, and is external if its parameters say so. */
  static Table newTable(String database, String name, String... parameters) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.addToCols(new FieldSchema("id", "int", null));
    storage.setSerdeInfo(new SerDeInfo(null, "org.apache.hadoop.hive.ql.io.orc.OrcSerde", map()));
    storage.setInputFormat("org.apache.hadoop.hive.ql.io.orc.OrcInputFormat");
    storage.setOutputFormat("org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat");
    String type = map(parameters).containsKey("EXTERNAL") ? "EXTERNAL_TABLE" : "MANAGED_TABLE";
    return new Table(name, database, "etl", 0, 0, 0, storage, list(), map(parameters), null, null, type);
  }

  static Table newInsertOnlyTable(String database, String name) {
    return newTable(database, name, "transactional", "true", "transactional_properties", "insert_only");
  }

  /** Statistics of the column `id`, for a partition or, given null, for the table. */
  static ColumnStatistics newStatistics(String database, String table, String partition, long low, long high) {
    LongColumnStatsData data = new LongColumnStatsData(1, 5);
    data.setLowValue(low);
    data.setHighValue(high);
    ColumnStatisticsDesc about = new ColumnStatisticsDesc(partition == null, database, table);
    about.setPartName(partition);
    return new ColumnStatistics(about, list(new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(data))));
  }
}
