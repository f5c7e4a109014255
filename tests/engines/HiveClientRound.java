import java.util.*;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.*;
import org.apache.hadoop.hive.metastore.api.*;

/** The calls of Hive's 2.3 client that Spark and Trino do not make. The real server passes it too. */
public class HiveClientRound {
  static final short ALL = -1;
  static int passed;
  static int failed;
  static HiveMetaStoreClient client;

  static void check(String what, Object expected, Callable<Object> call) {
    Object actual;
    try {
      actual = call.call();
    } catch (Exception error) {
      actual = expected instanceof Class ? error.getClass() : error;
    }
    if (Objects.equals(expected, actual)) {
      passed++;
    } else {
      failed++;
      System.out.println("FAIL " + what + "\n  expected: " + expected + "\n  actual: " + actual);
    }
  }

  static Table createTable(String name) throws Exception {
    StorageDescriptor storage = new StorageDescriptor();
    storage.addToCols(new FieldSchema("id", "int", null));
    String serde = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
    storage.setSerdeInfo(new SerDeInfo(null, serde, Map.of()));
    List<FieldSchema> keys = List.of(new FieldSchema("c", "string", null), new FieldSchema("n", "int", null));
    client.createTable(
        new Table(name, "round", "etl", 0, 0, 0, storage, keys, new HashMap<>(), null, null, "MANAGED_TABLE"));
    return client.getTable("round", name);
  }

  static void tables(Table table) throws Exception {
    check("nulls", true, () -> table.getSd().getCols().get(0).getComment() == null && table.getViewOriginalText() == null);
    check("schema", List.of("id", "c", "n"), () -> client.getSchema("round", "a").stream().map(FieldSchema::getName).toList());
    check("several", List.of(table), () -> client.getTableObjectsByName("round", List.of("a", "none")));
    check("summaries", "b", () -> client.getTableMeta("rou*", "b", List.of("MANAGED_TABLE")).get(0).getTableName());
    check("filter", 2, () -> client.listTableNamesByFilter("round", "hive_filter_field_owner__ = \"etl\"", ALL).size());
    check("missing table", NoSuchObjectException.class, () -> client.getTable("round", "none"));
  }

  static void partitions(Table table) throws Exception {
    client.appendPartition("round", "a", List.of("de", "1"));
    client.appendPartition("round", "a", "c=de/n=2");
    client.appendPartition("round", "a", "c=x%2Fy/n=3");
    check("repeated", AlreadyExistsException.class, () -> client.appendPartition("round", "a", "c=de/n=2"));
    check("count", 2, () -> client.getNumPartitionsByFilter("round", "a", "n between 2 and 3"));
    check("values", List.of("x/y", "3"), () -> client.partitionNameToVals("c=x%2Fy/n=3"));
    List<Partition> listed = client.listPartitions("round", "a", ALL);
    listed.forEach(Partition::unsetCatName); // This client does not take it out of a spec.
    check("specs", listed, () -> {
      List<Partition> unpacked = new ArrayList<>();
      client.listPartitionSpecs("round", "a", -1).getPartitionIterator().forEachRemaining(unpacked::add);
      return unpacked;
    });
    check("exchange", 2, () -> client.exchange_partitions(Map.of("c", "de"), "round", "a", "round", "b").size());
    check("exchanged", List.of("c=de/n=1", "c=de/n=2"), () -> client.listPartitionNames("round", "b", ALL));
    table.getSd().addToCols(new FieldSchema("more", "string", null));
    client.alter_table("round", "a", table, true);
    check("cascade", 2, () -> client.getPartition("round", "a", "c=x%2Fy/n=3").getSd().getColsSize());
  }

  static void statistics() throws Exception {
    List<String> names = List.of("c=de/n=1", "c=de/n=2");
    for (int i = 0; i < names.size(); i++) {
      LongColumnStatsData data = new LongColumnStatsData(1, 5);
      data.setLowValue(i);
      data.setHighValue(10 + i);
      ColumnStatisticsDesc about = new ColumnStatisticsDesc(false, "round", "b");
      about.setPartName(names.get(i));
      client.updatePartitionColumnStatistics(new ColumnStatistics(
          about, List.of(new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(data)))));
    }
    check("aggregate", List.of(2L, 0L, 11L, 2L, 5L), () -> {
      AggrStats all = client.getAggrColStatsFor("round", "b", List.of("id"), names);
      LongColumnStatsData data = all.getColStats().get(0).getStatsData().getLongStats();
      return List.of(all.getPartsFound(), data.getLowValue(), data.getHighValue(), data.getNumNulls(), data.getNumDVs());
    });
  }

  static void locks() throws Exception {
    LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, "round");
    component.setTablename("a");
    component.setOperationType(DataOperationType.NO_TXN);
    LockRequest request = new LockRequest(List.of(component), "etl", "localhost");
    long first = client.lock(request).getLockid();
    LockResponse second = client.lock(request);
    check("waiting", LockState.WAITING, second::getState);
    client.heartbeat(0, first);
    check("shown", 2, () -> client.showLocks(new ShowLocksRequest()).getLocksSize());
    client.unlock(first);
    check("granted", LockState.ACQUIRED, () -> client.checkLock(second.getLockid()).getState());
    client.unlock(second.getLockid());
    check("released", NoSuchLockException.class, () -> client.checkLock(first));
  }

  static void access() throws Exception {
    client.create_role(new Role("round_reader", 0, "etl"));
    client.grant_role("round_reader", "analyst", PrincipalType.USER, "etl", PrincipalType.USER, false);
    HiveObjectRef table = new HiveObjectRef(HiveObjectType.TABLE, "round", "a", null, null);
    PrivilegeGrantInfo select = new PrivilegeGrantInfo("SELECT", 0, "etl", PrincipalType.USER, false);
    client.grant_privileges(new PrivilegeBag(List.of(new HiveObjectPrivilege(table, "round_reader", PrincipalType.ROLE, select))));
    check("through a role", "SELECT", () ->
        client.get_privilege_set(table, "analyst", null).getRolePrivileges().get("round_reader").get(0).getPrivilege());
    check("everyone's", 1, () -> client.list_privileges(null, null, table).size());
    check("roles", 2, () -> client.list_roles("analyst", PrincipalType.USER).size());
    client.drop_role("round_reader");
  }

  public static void main(String[] arguments) throws Exception {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", arguments[0]);
    client = new HiveMetaStoreClient(conf);
    client.setMetaConf("hive.metastore.client.capability.check", "false");
    check("setting", "false", () -> client.getMetaConf("hive.metastore.client.capability.check"));
    check("secret", ConfigValSecurityException.class, () -> client.getConfigValue("javax.jdo.option.ConnectionPassword", ""));
    client.createDatabase(new Database("round", null, null, null));
    Table table = createTable("a");
    createTable("b");
    tables(table);
    partitions(table);
    statistics();
    locks();
    access();
    client.dropDatabase("round", true, false, true);
    check("dropped", List.of(), () -> client.getDatabases("round"));
    client.close();
    System.out.println(passed + " passed, " + failed + " failed");
    System.exit(failed == 0 ? 0 : 1);
  }
}
