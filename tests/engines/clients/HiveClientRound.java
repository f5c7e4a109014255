import java.util.*;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;

/**
 * Creates, alters and drops, with the calls that Spark and Trino do not make. It leaves one table
 * behind, for ReadMetadata. Arguments: URI and the client's version.
 */
public class HiveClientRound extends Clients {
  static HiveMetaStoreClient client;
  static String version;

  static boolean since(String first) {
    return version.compareTo(first) >= 0;
  }

  static Table createTable(String database, String name) throws Exception {
    Table table = newTable(database, name);
    table.setPartitionKeys(list(new FieldSchema("c", "string", null), new FieldSchema("n", "int", null)));
    client.createTable(table);
    return client.getTable(database, name);
  }

  static void tables() throws Exception {
    client.createDatabase(new Database("round", null, null, null));
    Table table = createTable("round", "a");
    Table other = createTable("round", "before");
    other.setTableName("b");
    other.putToParameters("tier", "1");
    client.alter_table("round", "before", other);
    check("altered", "1", () -> client.getTable("round", "b").getParameters().get("tier"));
    check("nulls", true, () -> table.getSd().getCols().get(0).getComment() == null && table.getViewOriginalText() == null);
    check("schema", list("id", "c", "n"), () -> names(client.getSchema("round", "a")));
    check("several", list(table), () -> client.getTableObjectsByName("round", list("a", "none")));
    if (since("2")) {
      check("summaries", "b", () -> call(((List<?>) call(client, "getTableMeta", "rou*", "b", list(table.getTableType()))).get(0), "getTableName"));
    }
    check("filter", 2, () -> client.listTableNamesByFilter("round", "hive_filter_field_owner__ = \"etl\"", ALL).size());
    check("missing table", NoSuchObjectException.class, () -> client.getTable("round", "none"));
  }

  /** The 2.3.10 client knows a partition's catalog, but does not take it from the spec around it. */
  static List<Partition> comparable(List<Partition> partitions) throws Exception {
    if (version.equals("2.3.10")) {
      for (Partition partition : partitions) {
        call(partition, "unsetCatName");
      }
    }
    return partitions;
  }

  static void partitions() throws Exception {
    client.appendPartition("round", "a", list("de", "1"));
    client.appendPartition("round", "a", "c=de/n=2");
    client.appendPartition("round", "a", "c=x%2Fy/n=3");
    check("repeated", AlreadyExistsException.class, () -> client.appendPartition("round", "a", "c=de/n=2"));
    check("by filter", 2, () -> client.listPartitionsByFilter("round", "a", "n between 2 and 3", ALL).size());
    if (since("2")) {
      check("count", 2, () -> call(client, "getNumPartitionsByFilter", "round", "a", "n between 2 and 3"));
    }
    check("values", list("x/y", "3"), () -> client.partitionNameToVals("c=x%2Fy/n=3"));
    check("specs", comparable(client.listPartitions("round", "a", ALL)), () -> {
      List<Partition> unpacked = new ArrayList<>();
      client.listPartitionSpecs("round", "a", -1).getPartitionIterator().forEachRemaining(unpacked::add);
      return comparable(unpacked);
    });
    if (since("2")) {
      check("exchange", 2, () -> ((List<?>) call(client, "exchange_partitions", map("c", "de"), "round", "a", "round", "b")).size());
    } else {
      client.exchange_partition(map("c", "de"), "round", "a", "round", "b");
    }
    check("exchanged", list("c=de/n=1", "c=de/n=2"), () -> client.listPartitionNames("round", "b", ALL));
    Table table = client.getTable("round", "a");
    table.getSd().addToCols(new FieldSchema("more", "string", null));
    client.alter_table("round", "a", table, true);
    Partition partition = client.getPartition("round", "a", "c=x%2Fy/n=3");
    check("cascade", 2, () -> partition.getSd().getColsSize());
    partition.putToParameters("tier", "1");
    client.alter_partition("round", "a", partition);
    partition.setValues(list("fr", "3"));
    client.renamePartition("round", "a", list("x/y", "3"), partition);
    check("altered and renamed", "1", () -> client.getPartition("round", "a", "c=fr/n=3").getParameters().get("tier"));
    client.dropPartition("round", "a", list("fr", "3"), true);
    check("dropped partition", list(), () -> client.listPartitionNames("round", "a", ALL));
  }

  static void statistics() throws Exception {
    List<String> names = list("c=de/n=1", "c=de/n=2");
    for (int i = 0; i < names.size(); i++) {
      client.updatePartitionColumnStatistics(newStatistics("round", "b", names.get(i), i, 10 + i));
    }
    List<Object> request = list("round", "b", list("id"), names);
    if (since("4")) {
      request.add("hive");
    }
    check("aggregate", list(2L, 0L, 11L, 2L, 5L), () -> {
      AggrStats all = (AggrStats) call(client, "getAggrColStatsFor", request.toArray());
      LongColumnStatsData data = all.getColStats().get(0).getStatsData().getLongStats();
      return list(all.getPartsFound(), data.getLowValue(), data.getHighValue(), data.getNumNulls(), data.getNumDVs());
    });
  }

  static void locks() throws Exception {
    LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, "round");
    component.setTablename("a");
    if (since("2")) {
      Class<?> type = Class.forName(LockType.class.getPackage().getName() + ".DataOperationType");
      call(component, "setOperationType", type.getField("NO_TXN").get(null));
    }
    LockRequest request = new LockRequest(list(component), "etl", "localhost");
    long first = client.lock(request).getLockid();
    LockResponse second = client.lock(request);
    check("waiting", LockState.WAITING, second::getState);
    client.heartbeat(0, first);
    check("shown", 2, () -> client.showLocks().getLocksSize());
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
    HiveObjectPrivilege privilege = new HiveObjectPrivilege();
    privilege.setHiveObject(table);
    privilege.setPrincipalName("round_reader");
    privilege.setPrincipalType(PrincipalType.ROLE);
    privilege.setGrantInfo(select);
    client.grant_privileges(new PrivilegeBag(list(privilege)));
    check("through a role", "SELECT", () ->
        client.get_privilege_set(table, "analyst", null).getRolePrivileges().get("round_reader").get(0).getPrivilege());
    check("everyone's", 1, () -> client.list_privileges(null, null, table).size());
    check("roles", 2, () -> client.list_roles("analyst", PrincipalType.USER).size());
    client.drop_role("round_reader");
  }

  static void transactions() throws Exception {
    long open = client.openTxn("etl");
    long aborted = client.openTxn("etl");
    long committed = client.openTxn("etl");
    client.rollbackTxn(aborted);
    client.commitTxn(committed);
    // Other rounds leave aborted transactions with lower ids.
    check("invalid", list(open, aborted), () -> Arrays.stream(client.getValidTxns().getInvalidTransactions())
        .filter(id -> id >= open).boxed().collect(Collectors.toList()));
    check("high-water mark", committed, () -> client.getValidTxns().getHighWatermark());
    if (since("3")) {
      check("aborted", list(false, true), () ->
          list(call(client.getValidTxns(), "isTxnAborted", open), call(client.getValidTxns(), "isTxnAborted", aborted)));
    }
    check("states", list(TxnState.OPEN, TxnState.ABORTED), () -> client.showTxns().getOpen_txns().stream()
        .filter(txn -> txn.getId() >= open).sorted(Comparator.comparing(TxnInfo::getId))
        .map(TxnInfo::getState).collect(Collectors.toList()));
    client.commitTxn(open);
  }

  static void leaveTable() throws Exception {
    if (client.getDatabases(SHARED).isEmpty()) {
      client.createDatabase(new Database(SHARED, null, null, null));
    }
    client.appendPartition(SHARED, createTable(SHARED, tableOf(version)).getTableName(), "c=de/n=1");
  }

  public static void main(String[] arguments) throws Exception {
    client = connect(arguments[0]);
    version = arguments[1];
    check("secret", ConfigValSecurityException.class, () -> client.getConfigValue("javax.jdo.option.ConnectionPassword", ""));
    step("tables", HiveClientRound::tables);
    step("partitions", HiveClientRound::partitions);
    step("statistics", HiveClientRound::statistics);
    step("locks", HiveClientRound::locks);
    step("transactions", HiveClientRound::transactions);
    step("access", HiveClientRound::access);
    step("dropping", () -> client.dropDatabase("round", true, false, true));
    check("dropped", list(), () -> client.getDatabases("round"));
    step("leaving a table", HiveClientRound::leaveTable);
    client.close();
    finish();
  }
}
