import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.hadoop.hive.metastore.messaging.*;

/**
 * Makes a change of every kind, and has Hive 4.0.1's own reader take each event apart.
 * Arguments: URI, the message format to expect, a scratch directory, and `print` to see the events.
 */
public class Events extends Clients {
  static final String DB = "events";
  static HiveMetaStoreClient client;
  static MessageDeserializer reader;
  static String format;
  static Path scratch;
  static boolean print;
  static long lastId;

  interface Reading<M> {
    M read(String message) throws Exception;
  }

  interface Contents<M> {
    Object of(M message) throws Exception;
  }

  static String json(String message) throws Exception {
    if (!format.startsWith("gzip")) {
      return message;
    }
    var zipped = new ByteArrayInputStream(Base64.getDecoder().decode(message));
    return new String(new GZIPInputStream(zipped).readAllBytes(), StandardCharsets.UTF_8);
  }

  static List<NotificationEvent> newEvents() throws Exception {
    List<NotificationEvent> events = new ArrayList<>();
    for (NotificationEvent event : client.getNextNotification(lastId, 0, null).getEvents()) {
      check("consecutive ids", ++lastId, event::getEventId);
      check(event.getEventType() + " has a format and a time", list(format, true),
          () -> list(event.getMessageFormat(), event.getEventTime() > 0));
      if (print) {
        NotificationEvent plain = new NotificationEvent(event);
        plain.setMessage("below");
        System.out.println(plain + "\n" + json(event.getMessage()) + "\n");
      }
      if (event.getEventType().endsWith("_CATALOG")) {
        checkCatalogEvent(event);
      } else {
        events.add(event);
      }
    }
    return events;
  }

  /**
   * The change must give events that match the pattern `headings`, each as `TYPE DATABASE TABLE`
   * without what it lacks. The first one's message must have the expected contents.
   */
  static <M extends EventMessage> void expect(
      String headings, Action change, Reading<M> reading, Object expected, Contents<M> contents) {
    step(headings, () -> {
      newEvents();
      change.run();
      List<NotificationEvent> events = newEvents();
      String actual = String.join(", ", events.stream()
          .map(e -> (e.getEventType() + " " + e.getDbName() + " " + e.getTableName()).replace(" null", "")).toList());
      check("the events", headings, () -> actual.matches(headings) ? headings : actual);
      NotificationEvent first = events.get(0);
      M message = reading.read(first.getMessage());
      check(headings + ": the sender and time", true, () -> message.getServer() != null
          && message.getServicePrincipal() != null && Math.abs(message.getTimestamp() - first.getEventTime()) < 600);
      check(headings + ": the message", expected, () -> contents.of(message));
    });
  }

  static <T> List<T> all(Iterable<T> items) {
    List<T> all = new ArrayList<>();
    items.forEach(all::add);
    return all;
  }

  /** Hive defines these but neither records nor reads them, so they may be absent. */
  static void checkCatalogEvent(NotificationEvent event) {
    String member = event.getEventType().startsWith("ALTER") ? "catObjAfterJson" : "catalog";
    check(event.getEventType() + " names its catalog", true,
        () -> new ObjectMapper().readTree(json(event.getMessage())).get(member).asText().contains("spare"));
  }

  static void catalogs() throws Exception {
    Catalog catalog = new Catalog("spare", scratch.resolve("spare").toUri().toString());
    expect("CREATE_DATABASE default", () -> client.createCatalog(catalog),
        reader::getCreateDatabaseMessage, "spare", m -> m.getDatabaseObject().getCatalogName());
    catalog.setDescription("changed");
    client.alterCatalog("spare", catalog);
    expect("DROP_DATABASE default", () -> client.dropCatalog("spare"),
        reader::getDropDatabaseMessage, "spare", m -> m.getDatabaseObject().getCatalogName());
  }

  static void database() throws Exception {
    expect("CREATE_DATABASE events", () -> client.createDatabase(new Database(DB, "数量 \"a\"\n", null, map())),
        reader::getCreateDatabaseMessage, list(DB, "数量 \"a\"\n"), m -> list(m.getDB(), m.getDatabaseObject().getDescription()));
    Database database = client.getDatabase(DB);
    database.putToParameters("tier", "1");
    expect("ALTER_DATABASE events", () -> client.alterDatabase(DB, database), reader::getAlterDatabaseMessage,
        list(map(), map("tier", "1")), m -> list(m.getDbObjBefore().getParameters(), m.getDbObjAfter().getParameters()));
  }

  static void tables() throws Exception {
    expect("CREATE_TABLE events first", () -> client.createTable(newTable(DB, "first", "EXTERNAL", "TRUE", "external.table.purge", "TRUE")),
        reader::getCreateTableMessage, list(DB, "first", "EXTERNAL_TABLE", list("id"), list()),
        m -> list(m.getDB(), m.getTable(), m.getTableType(), names(m.getTableObj().getSd().getCols()), all(m.getFiles())));
    Contents<AlterTableMessage> altered = m -> list(m.getTable(), m.getIsTruncateOp(),
        m.getTableObjBefore().getSd().getColsSize(), m.getTableObjAfter().getSd().getColsSize(), m.getTableObjAfter().getTableName());
    Table table = client.getTable(DB, "first");
    table.getSd().addToCols(new FieldSchema("more", "int", null));
    expect("ALTER_TABLE events first", () -> client.alter_table(DB, "first", table),
        reader::getAlterTableMessage, list("first", false, 1, 2, "first"), altered);
    table.setTableName("plain");
    expect("ALTER_TABLE events plain", () -> client.alter_table(DB, "first", table),
        reader::getAlterTableMessage, list("first", false, 2, 2, "plain"), altered);
    // Hive follows a truncation with an ordinary change.
    expect("(ALTER_TABLE events plain(, )?){1,2}", () -> client.truncateTable(DB, "plain", null),
        reader::getAlterTableMessage, list("plain", true, 2, 2, "plain"), altered);
  }

  static void partitions() throws Exception {
    Table table = newTable(DB, "parted", "EXTERNAL", "TRUE", "external.table.purge", "TRUE");
    table.addToPartitionKeys(new FieldSchema("day", "string", null));
    client.createTable(table);
    List<Partition> added = list("a/b", "c").stream()
        .map(day -> new Partition(list(day), DB, "parted", 0, 0, table.getSd(), map())).toList();
    expect("ADD_PARTITION events parted", () -> client.add_partitions(added), reader::getAddPartitionMessage,
        list("parted", "parted", Set.of(map("day", "a/b"), map("day", "c")), 2, 0),
        m -> list(m.getTable(), m.getTableObj().getTableName(), Set.copyOf(m.getPartitions()), all(m.getPartitionObjs()).size(),
            all(m.getPartitionFilesIter()).stream().mapToInt(files -> all(files.getFiles()).size()).sum()));
    Contents<AlterPartitionMessage> altered = m -> list(m.getTableObj().getTableName(), m.getKeyValues(), m.getIsTruncateOp(),
        m.getPtnObjBefore().getParameters().get("tier"), m.getPtnObjAfter().getParameters().get("tier"), m.getPtnObjAfter().getValues());
    Partition partition = client.getPartition(DB, "parted", list("c"));
    partition.putToParameters("tier", "1");
    expect("ALTER_PARTITION events parted", () -> client.alter_partition(DB, "parted", partition),
        reader::getAlterPartitionMessage, list("parted", map("day", "c"), false, null, "1", list("c")), altered);
    partition.setValues(list("d"));
    expect("ALTER_PARTITION events parted", () -> client.renamePartition(DB, "parted", list("c"), partition),
        reader::getAlterPartitionMessage, list("parted", map("day", "c"), false, "1", "1", list("d")), altered);
    expect("(ALTER_PARTITION events parted(, )?){1,2}", () -> client.truncateTable(DB, "parted", list("day=d")),
        reader::getAlterPartitionMessage, list("parted", map("day", "d"), true, "1", "1", list("d")), altered);
    expect("DROP_PARTITION events parted", () -> client.dropPartition(DB, "parted", list("a/b"), true),
        reader::getDropPartitionMessage, list("parted", list(map("day", "a/b"))),
        m -> list(m.getTableObj().getTableName(), m.getPartitions()));
  }

  static void functions() {
    Function function = new Function("upper", DB, "a.Upper", "etl", PrincipalType.USER, 0, FunctionType.JAVA, list());
    expect("CREATE_FUNCTION events", () -> client.createFunction(function),
        reader::getCreateFunctionMessage, list(DB, "a.Upper"), m -> list(m.getDB(), m.getFunctionObj().getClassName()));
    expect("DROP_FUNCTION events", () -> client.dropFunction(DB, "upper"),
        reader::getDropFunctionMessage, list(DB, "upper"), m -> list(m.getDB(), m.getFunctionName()));
  }

  static void constraints() {
    var primary = new SQLPrimaryKey(DB, "plain", "id", 1, "pk", false, false, true);
    expect("ADD_PRIMARYKEY events plain", () -> client.addPrimaryKey(list(primary)),
        reader::getAddPrimaryKeyMessage, list(primary), AddPrimaryKeyMessage::getPrimaryKeys);
    var foreign = new SQLForeignKey(DB, "plain", "id", DB, "parted", "id", 1, 0, 0, "fk", "pk", false, false, true);
    expect("ADD_FOREIGNKEY events plain", () -> client.addForeignKey(list(foreign)),
        reader::getAddForeignKeyMessage, list(foreign), AddForeignKeyMessage::getForeignKeys);
    var unique = new SQLUniqueConstraint("hive", DB, "plain", "more", 1, "uk", false, false, true);
    expect("ADD_UNIQUECONSTRAINT events plain", () -> client.addUniqueConstraint(list(unique)),
        reader::getAddUniqueConstraintMessage, list(unique), AddUniqueConstraintMessage::getUniqueConstraints);
    var notNull = new SQLNotNullConstraint("hive", DB, "plain", "more", "nn", true, false, true);
    expect("ADD_NOTNULLCONSTRAINT events plain", () -> client.addNotNullConstraint(list(notNull)),
        reader::getAddNotNullConstraintMessage, list(notNull), AddNotNullConstraintMessage::getNotNullConstraints);
    var byDefault = new SQLDefaultConstraint("hive", DB, "plain", "more", "7", "dc", true, false, true);
    expect("ADD_DEFAULTCONSTRAINT events plain", () -> client.addDefaultConstraint(list(byDefault)),
        reader::getAddDefaultConstraintMessage, list(byDefault), AddDefaultConstraintMessage::getDefaultConstraints);
    var checked = new SQLCheckConstraint("hive", DB, "plain", "more", "more > 0", "cc", true, false, true);
    expect("ADD_CHECKCONSTRAINT events plain", () -> client.addCheckConstraint(list(checked)),
        reader::getAddCheckConstraintMessage, list(checked), AddCheckConstraintMessage::getCheckConstraints);
    expect("DROP_CONSTRAINT events parted", () -> client.dropConstraint(DB, "parted", "fk"),
        reader::getDropConstraintMessage, list(DB, "parted", "fk"), m -> list(m.getDB(), m.getTable(), m.getConstraint()));
  }

  static void statistics() {
    ColumnStatistics whole = newStatistics(DB, "plain", null, 1, 9);
    expect("UPDATE_TBL_COL_STAT_EVENT events plain", () -> client.updateTableColumnStatistics(whole),
        reader::getUpdateTableColumnStatMessage, list("plain", whole.getStatsObj()),
        m -> list(m.getTableObject().getTableName(), m.getColumnStatistics().getStatsObj()));
    expect("DELETE_TBL_COL_STAT_EVENT events plain", () -> client.deleteTableColumnStatistics(DB, "plain", "id", "hive"),
        reader::getDeleteTableColumnStatMessage, list(DB, "id"), m -> list(m.getDB(), m.getColName()));
    ColumnStatistics part = newStatistics(DB, "parted", "day=d", 2, 8);
    expect("UPDATE_PART_COL_STAT_EVENT events parted", () -> client.updatePartitionColumnStatistics(part),
        reader::getUpdatePartitionColumnStatMessage, list("parted", list("d"), part.getStatsObj()),
        m -> list(m.getTableObject().getTableName(), m.getPartVals(), m.getColumnStatistics().getStatsObj()));
    expect("DELETE_PART_COL_STAT_EVENT events parted", () -> client.deletePartitionColumnStatistics(DB, "parted", "day=d", "id", "hive"),
        reader::getDeletePartitionColumnStatMessage, list("id", "day=d", list("d")),
        m -> list(m.getColName(), m.getPartName(), m.getPartValues()));
  }

  static void insert(String table, List<String> partition, boolean replace) throws Exception {
    String file = "file:" + Files.writeString(scratch.resolve(table + ".txt"), "1");
    InsertEventRequestData data = new InsertEventRequestData(list(file));
    data.setReplace(replace);
    FireEventRequest request = new FireEventRequest(true, FireEventRequestData.insertData(data));
    request.setDbName(DB);
    request.setTableName(table);
    request.setPartitionVals(partition);
    // A file's entry may go on after a #, with its checksum and more.
    expect("INSERT events " + table, () -> client.fireListenerEvent(request), reader::getInsertMessage,
        list(table, partition, replace, list(file)),
        m -> list(m.getTableObj().getTableName(), m.getPtnObj() == null ? null : m.getPtnObj().getValues(), m.isReplace(),
            all(m.getFiles()).stream().map(entry -> entry.split("#")[0]).toList()));
  }

  static void transactions() throws Exception {
    HiveMetaStoreClient.setProcessorCapabilities(new String[] {"HIVEMANAGEDINSERTWRITE"});
    client.createTable(newInsertOnlyTable(DB, "acid"));
    long first = client.openTxn("etl");
    long[] second = {0};
    expect("OPEN_TXN", () -> second[0] = client.openTxn("etl"),
        reader::getOpenTxnMessage, true, m -> m.getTxnIds().equals(list(second[0])));
    expect("ALLOC_WRITE_ID_EVENT events acid", () -> client.allocateTableWriteId(first, DB, "acid"), reader::getAllocWriteIdMessage,
        list(DB, "acid", list(new TxnToWriteId(first, 1))), m -> list(m.getDB(), m.getTableName(), m.getTxnToWriteIdList()));
    expect("COMMIT_TXN", () -> client.commitTxn(first), reader::getCommitTxnMessage, first, CommitTxnMessage::getTxnId);
    expect("ABORT_TXN", () -> client.rollbackTxn(second[0]), reader::getAbortTxnMessage, second[0], AbortTxnMessage::getTxnId);
  }

  static void drops() throws Exception {
    client.dropTable(DB, "acid");
    client.dropTable(DB, "parted");
    expect("DROP_TABLE events plain", () -> client.dropTable(DB, "plain"), reader::getDropTableMessage,
        list("plain", "EXTERNAL_TABLE", 2), m -> list(m.getTable(), m.getTableType(), m.getTableObj().getSd().getColsSize()));
    expect("DROP_DATABASE events", () -> client.dropDatabase(DB), reader::getDropDatabaseMessage,
        list(DB, map("tier", "1")), m -> list(m.getDB(), m.getDatabaseObject().getParameters()));
    check("a refused change", NoSuchObjectException.class, () -> call(client, "dropDatabase", DB));
    check("gives no event", list(), Events::newEvents);
  }

  public static void main(String[] arguments) throws Exception {
    client = connect(arguments[0]);
    format = arguments[1];
    scratch = Path.of(arguments[2]);
    print = arguments.length > 3;
    reader = MessageFactory.getInstance(format).getDeserializer();
    step("the first id", () -> lastId = client.getCurrentNotificationEventId().getEventId());
    long start = lastId;
    step("catalogs", Events::catalogs);
    step("a database", Events::database);
    step("tables", Events::tables);
    step("partitions", Events::partitions);
    step("functions", Events::functions);
    step("constraints", Events::constraints);
    step("statistics", Events::statistics);
    step("an insert into a table", () -> insert("plain", null, false));
    step("an insert into a partition", () -> insert("parted", list("d"), true));
    step("transactions", Events::transactions);
    step("drops", Events::drops);
    check("the last id", lastId, () -> client.getCurrentNotificationEventId().getEventId());
    check("a page", list(start + 2, start + 3),
        () -> client.getNextNotification(start + 1, 2, null).getEvents().stream().map(NotificationEvent::getEventId).toList());
    finish();
  }
}
