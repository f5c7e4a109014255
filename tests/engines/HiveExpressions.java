import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient.IncompatibleMetastoreException;
import org.apache.hadoop.hive.metastore.PartitionDropOptions;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.optimizer.ppr.PartitionPruner;
import org.apache.hadoop.hive.ql.plan.*;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * Partition expressions, built and serialised by the Hive on the class path: 1.2, 2.3, 3.1 or 4.
 *
 * <p>With a Thrift URI it prunes and drops by each. With --print it writes "name TAB hex" lines. With
 * --evaluate it only checks the expected rows against Hive's own evaluator.
 */
public class HiveExpressions {
  static final int HIVE = HiveVersionInfo.getVersion().charAt(0) - '0';
  static final String DATABASE = "expressions";
  static final String TABLE = "t";
  static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";
  static final String ALL_ROWS = "01234";

  /** Name, type, and the values in rows 0 to 3. Row 4 is all default. expression_test.cpp has the same. */
  static final String[][] KEYS = {
    {"s", "string", "a", "b", "x/y", "\u00e9\u6771\ud83d\ude00"},
    {"v", "varchar(5)", "a", "b", "b ", "c"},
    {"c", "char(4)", "a", "b   ", "b", "cd"},
    {"y", "tinyint", "-3", "1", "2", "100"},
    {"h", "smallint", "-300", "5", "300", "1280"},
    {"n", "int", "-3", "7", "007", "10"},
    {"l", "bigint", "-5000000000", "7", "10", "5000000000"},
    {"d", "date", "1969-12-31", "2024-02-09", "2024-02-10", "2024-10-05"},
    {"t", "timestamp", "1969-12-31 23:59:59", "2024-02-09 00:00:00", "2024-02-09 10:30:00.25",
        "2024-02-09 10:30:00.250000001"},
    {"b", "boolean", "false", "true", "TRUE", "false"},
    {"m", "decimal(18,2)", "-1.5", "0", "1.50", "1234567890123456.78"},
  };

  /** Operators are new in DROP PARTITION, initialised in SHOW PARTITIONS, and copied by the pruner. */
  enum State { NEW, INITIALISED, COPIED }

  static final class Case {
    String text;
    ExprNodeDesc expression;
    String rows; // Null if it is to be refused.
    String reason; // A part of the refusal.
    boolean evaluable = true;

    String name() {
      return text + " -> " + (rows != null ? rows : "refused " + reason);
    }
  }

  static State state;
  static List<Case> cases;
  static HiveMetaStoreClient client;
  static int passed;
  static int failed;

  static void check(String what, Object expected, Callable<Object> call) {
    Object actual;
    try {
      actual = call.call();
    } catch (Exception error) {
      actual = expected instanceof Class && ((Class<?>) expected).isInstance(error) ? expected : error;
    }
    if (Objects.equals(expected, actual)) {
      passed++;
    } else {
      failed++;
      System.out.println("FAIL " + what + "\n  expected: " + expected + "\n  actual: " + actual);
    }
  }

  static PrimitiveTypeInfo typeOf(String key) {
    return TypeInfoFactory.getPrimitiveTypeInfo(Arrays.stream(KEYS).filter(k -> k[0].equals(key)).findAny().get()[1]);
  }

  static ExprNodeDesc key(String name) {
    return new ExprNodeColumnDesc(typeOf(name), name, null, true);
  }

  static ExprNodeDesc constant(Object value) {
    return new ExprNodeConstantDesc(value);
  }

  /** Text converted to the type of a key, as DROP PARTITION converts it. */
  static ExprNodeDesc valueOf(String key, String text) {
    Object value = ObjectInspectorConverters.getConverter(
        PrimitiveObjectInspectorFactory.javaStringObjectInspector,
        PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector(typeOf(key))).convert(text);
    return new ExprNodeConstantDesc(typeOf(key), value);
  }

  static ExprNodeDesc call(String function, ExprNodeDesc... arguments) throws Exception {
    GenericUDF udf = FunctionRegistry.getFunctionInfo(function).getGenericUDF();
    List<ExprNodeDesc> children = new ArrayList<>(Arrays.asList(arguments));
    if (state == State.NEW && !function.equals("struct") && !function.equals("upper")) {
      return new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo, udf, children);
    }
    return ExprNodeGenericFuncDesc.newInstance(udf, children);
  }

  static ExprNodeDesc compare(String key, String operator, String text) throws Exception {
    return call(operator, key(key), valueOf(key, text));
  }

  static ExprNodeDesc between(boolean inverted, String key, String least, String greatest) throws Exception {
    return call("between", constant(inverted), key(key), valueOf(key, least), valueOf(key, greatest));
  }

  static ExprNodeDesc struct(String s, int n) {
    TypeInfo type = TypeInfoFactory.getStructTypeInfo(
        new ArrayList<>(Arrays.asList("col1", "col2")), new ArrayList<TypeInfo>(Arrays.asList(typeOf("s"), typeOf("n"))));
    return new ExprNodeConstantDesc(type, new ArrayList<Object>(Arrays.asList(s, n)));
  }

  static Case selects(String rows, String text, ExprNodeDesc expression) {
    Case added = new Case();
    added.text = text;
    added.expression = state == State.COPIED ? expression.clone() : expression;
    added.rows = rows;
    cases.add(added);
    return added;
  }

  static void refused(String reason, String text, ExprNodeDesc expression) {
    selects(null, text, expression).reason = reason;
  }

  static Case comparison(String rows, String key, String operator, String text) throws Exception {
    return selects(rows, key + " " + operator + " " + text, compare(key, operator, text));
  }

  static Case range(String rows, String key, String least, String greatest) throws Exception {
    return selects(rows, key + " between " + least + " and " + greatest, between(false, key, least, greatest));
  }

  static void operators() throws Exception {
    comparison("12", "n", "=", "7");
    comparison("03", "n", "!=", "7");
    comparison("0", "n", "<", "7");
    comparison("012", "n", "<=", "7");
    comparison("3", "n", ">", "7");
    comparison("123", "n", ">=", "7");
    selects("3", "7 < n", call("<", constant(7), key("n")));
    selects("3", "not 7 >= n", call("not", call(">=", constant(7), key("n"))));
    selects("03", "n not between 0 and 7", between(true, "n", "0", "7"));
    selects("12", "not n not between 0 and 7", call("not", between(true, "n", "0", "7")));
    selects("03", "n in (10, -3, 4)", call("in", key("n"), constant(10), constant(-3), constant(4)));
    selects("13", "s not in (x/y, a)", call("not", call("in", key("s"), constant("x/y"), constant("a"))));
    selects("4", "n is null", call("isnull", key("n"))).evaluable = HIVE > 1;
    selects("0123", "s is not null", call("isnotnull", key("s")));
    selects("4", "s = the default's name", call("=", key("s"), constant(DEFAULT))).evaluable = false;
  }

  static void connectives() throws Exception {
    selects("1", "s = b and n = 7", call("and", compare("s", "=", "b"), compare("n", "=", "7")));
    selects("3", "not (s = a or n = 7)", call("not", call("or", compare("s", "=", "a"), compare("n", "=", "7"))));
    selects("023", "not (s = b and true)", call("not", call("and", compare("s", "=", "b"), constant(true))));
    selects("0", "false or s = a", call("or", constant(false), compare("s", "=", "a")));
    ExprNodeDesc shared = compare("n", "=", "7");
    selects("0123", "n = 7 or not the same", call("or", shared, call("not", shared)));
    if (HIVE == 1) return;
    selects("12", "n = 7 in Arrays.asList", new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo,
        FunctionRegistry.getFunctionInfo("=").getGenericUDF(), Arrays.asList(key("n"), constant(7))));
    selects("013", "s = a or y = 1 or n = 10",
        call("or", compare("s", "=", "a"), compare("y", "=", "1"), compare("n", "=", "10")));
    ExprNodeDesc keys = call("struct", key("s"), key("n"));
    selects("02", "(s, n) in constant structs", call("in", keys, struct("a", -3), struct("b", 8), struct("x/y", 7)));
    selects("1", "(s, n) in (struct(b, 7))", call("in", keys, call("struct", constant("b"), constant(7))));
    refused("NOT IN", "(s, n) not in a struct", call("not", call("in", keys, struct("a", -3))));
    if (HIVE < 4) return; // Before that, the root is a function.
    selects(ALL_ROWS, "true", constant(true));
    selects("", "false", constant(false));
    selects("12", "b", key("b"));
  }

  static void types() throws Exception {
    comparison("0", "s", "<", "b");
    comparison("123", "s", "!=", "a");
    selects("3", "s = text beyond ASCII", compare("s", "=", KEYS[0][5]));
    selects("0", "s < a long text", compare("s", "<", String.join("", Collections.nCopies(70, "a"))));
    range("12", "s", "b", "y");
    range("1", "v", "b", "b");
    range("12", "c", "b", "b");
    comparison("03", "c", "!=", "b");
    selects("12", "c = the string b", call("=", key("c"), constant("b")));
    range("01", "y", "-3", "1");
    range("01", "h", "-300", "5");
    range("01", "l", "-5000000000", "9");
    selects("23", "l > the int 7", call(">", key("l"), constant(7)));
    range("01", "d", "1969-12-31", "2024-02-09");
    selects("23", "d > the string 2024-02-09", call(">", key("d"), constant("2024-02-09")));
    // Before Hive 3, the evaluator cuts a partition's time to milliseconds.
    selects("2", "t = a string", call("=", key("t"), constant("2024-02-09 10:30:00.25"))).evaluable = HIVE >= 3;
    if (HIVE >= 3) {
      range("012", "t", "1969-12-31 23:59:59", "2024-02-09 10:30:00.25");
      range("1", "t", "2024-02-09 00:00:00", "2024-02-09 10:30:00");
      refused("microsecond", "t = nanoseconds", compare("t", "=", KEYS[8][5]));
    } else {
      refused("time zone", "t = 2024-02-09 00:00:00", compare("t", "=", "2024-02-09 00:00:00"));
    }
    // Before Hive 3, the evaluator takes any text for true.
    selects("03", "b = false", call("=", key("b"), constant(false))).evaluable = HIVE >= 3;
    if (HIVE == 1) {
      refused("HiveDecimal", "m = 1.5", compare("m", "=", "1.5"));
      return;
    }
    comparison("2", "m", "=", "1.5");
    comparison("3", "m", "=", "1234567890123456.78");
    range("01", "m", "-1.5", "0");
  }

  static void refusals() throws Exception {
    refused("GenericUDFUpper", "upper(s) = A", call("=", call("upper", key("s")), constant("A")));
    refused("UDFLike", "s like a%", call("like", key("s"), constant("a%")));
    refused("GenericUDFOPEqualNS", "s <=> a", compare("s", "<=>", "a"));
    refused("string", "s = the int 7", call("=", key("s"), constant(7)));
    refused("double", "n < 7.5", call("<", key("n"), constant(7.5)));
    refused("constant", "n = y", call("=", key("n"), key("y")));
    refused("NULL", "n = null", call("=", key("n"), new ExprNodeConstantDesc(typeOf("n"), null)));
    refused("2024-2-9", "d = the string 2024-2-9", call("=", key("d"), constant("2024-2-9")));
    refused(DEFAULT, "s > the default's name", call(">", key("s"), constant(DEFAULT)));
  }

  static List<Case> cases(State wanted) throws Exception {
    state = wanted;
    cases = new ArrayList<>();
    operators();
    connectives();
    types();
    refusals();
    return cases;
  }

  /** Calls a method that not every Hive has in the same form. */
  static Object invoke(Class<?> owner, Object target, String name, Object... arguments) throws Exception {
    for (Method method : owner.getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      boolean fits = method.getName().equals(name) && types.length == arguments.length;
      for (int i = 0; fits && i < types.length; i++) fits = types[i].isInstance(arguments[i]);
      if (!fits) continue;
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException error) {
        throw error.getCause() instanceof Exception ? (Exception) error.getCause() : error;
      }
    }
    throw new NoSuchMethodException(name);
  }

  static byte[] serialise(ExprNodeDesc expression, boolean withClass) throws Exception {
    Class<?> owner = Class.forName("org.apache.hadoop.hive.ql.exec." + (HIVE == 1 ? "Utilities" : "SerializationUtilities"));
    String name = HIVE < 4 ? "serializeExpressionToKryo" : withClass ? "serializeObjectWithTypeInformation" : "serializeObjectToKryo";
    return (byte[]) invoke(owner, null, name, expression);
  }

  static void print(String name, byte[] bytes) {
    StringBuilder line = new StringBuilder(name).append('\t');
    for (byte each : bytes) line.append(String.format("%02x", each));
    System.out.println(line);
  }

  static void printAll() throws Exception {
    for (State each : State.values()) {
      for (Case test : cases(each)) {
        String about = HiveVersionInfo.getVersion() + " " + each.name().toLowerCase(Locale.ROOT);
        print(about + ": " + test.name(), serialise(test.expression, true));
        if (HIVE >= 4 && test.text.startsWith("n = 7")) print(about + " bare: " + test.name(), serialise(test.expression, false));
      }
    }
  }

  static List<FieldSchema> keys() {
    List<FieldSchema> keys = new ArrayList<>();
    for (String[] key : KEYS) keys.add(new FieldSchema(key[0], key[1], null));
    return keys;
  }

  static List<String> values(int row) {
    List<String> values = new ArrayList<>();
    for (String[] key : KEYS) values.add(row + 2 < key.length ? key[row + 2] : DEFAULT);
    return values;
  }

  static List<String> names() throws Exception {
    List<String> names = new ArrayList<>();
    for (int row = 0; row < ALL_ROWS.length(); row++) names.add(Warehouse.makePartName(keys(), values(row)));
    return names;
  }

  /** The numbers of the rows, in order. A name that is repeated or unknown shows. */
  static String rowsNamed(List<?> names) throws Exception {
    List<String> rows = new ArrayList<>();
    for (Object name : names) rows.add(String.valueOf(names().indexOf(name)));
    Collections.sort(rows);
    return String.join("", rows);
  }

  static String rowsOf(List<?> partitions) throws Exception {
    List<String> names = new ArrayList<>();
    for (Object each : partitions) {
      List<String> values = each instanceof Partition ? ((Partition) each).getValues() : ((PartitionWithoutSD) each).getValues();
      names.add(Warehouse.makePartName(keys(), values));
    }
    return rowsNamed(names);
  }

  static void evaluateAll() throws Exception {
    List<String> columns = new ArrayList<>();
    List<PrimitiveTypeInfo> types = new ArrayList<>();
    for (String[] key : KEYS) {
      columns.add(key[0]);
      types.add(typeOf(key[0]));
    }
    for (Case test : cases(State.COPIED)) {
      if (test.rows == null || !test.evaluable) continue;
      check("Hive's evaluator: " + test.text, test.rows, () -> {
        // Hive 1 takes the default partition of a string key for text.
        List<String> names = new ArrayList<>(names().subList(0, HIVE == 1 ? 4 : 5));
        invoke(PartitionPruner.class, null, "prunePartitionNames", columns, types, test.expression, DEFAULT, names);
        return rowsNamed(names);
      });
    }
  }

  static void createTable() throws Exception {
    Table table = new Table();
    table.setDbName(DATABASE);
    table.setTableName(TABLE);
    table.setTableType("MANAGED_TABLE");
    table.setParameters(new HashMap<>());
    table.setPartitionKeys(keys());
    table.setSd(new StorageDescriptor());
    table.getSd().addToCols(new FieldSchema("id", "int", null));
    table.getSd().setSerdeInfo(new SerDeInfo(null, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", new HashMap<>()));
    client.createTable(table);
    restore(ALL_ROWS);
  }

  static void restore(String rows) throws Exception {
    for (char row : rows.toCharArray()) client.appendPartition(DATABASE, TABLE, values(row - '0'));
  }

  static String prune(byte[] bytes) throws Exception {
    List<Partition> found = new ArrayList<>();
    boolean unknown = client.listPartitionsByExpr(DATABASE, TABLE, bytes, DEFAULT, (short) -1, found);
    return rowsOf(found) + (unknown ? " and unknown ones" : "");
  }

  static PartitionsByExprRequest request(byte[] bytes) {
    PartitionsByExprRequest request = new PartitionsByExprRequest(DATABASE, TABLE, java.nio.ByteBuffer.wrap(bytes));
    request.setDefaultPartitionName(DEFAULT);
    return request;
  }

  static String pruneToSpecs(byte[] bytes) throws Exception {
    List<PartitionSpec> specs = new ArrayList<>();
    boolean unknown = (Boolean) invoke(client.getClass(), client, "listPartitionsSpecByExpr", request(bytes), specs);
    List<Object> found = new ArrayList<>();
    for (PartitionSpec spec : specs) {
      found.addAll(spec.isSetPartitionList() ? spec.getPartitionList().getPartitions() : spec.getSharedSDPartitionSpec().getPartitions());
    }
    return rowsOf(found) + (unknown ? " and unknown ones" : "");
  }

  static String pruneToNames(byte[] bytes) throws Exception {
    return rowsNamed((List<?>) invoke(client.getClass(), client, "listPartitionNames", request(bytes)));
  }

  static String drop(byte[]... expressions) throws Exception {
    Class<?> pair = Class.forName(HIVE >= 4 ? "org.apache.commons.lang3.tuple.ImmutablePair"
        : HIVE == 3 ? "org.apache.hadoop.hive.metastore.utils.ObjectPair" : "org.apache.hadoop.hive.common.ObjectPair");
    List<Object> pairs = new ArrayList<>();
    for (byte[] bytes : expressions) pairs.add(pair.getConstructor(Object.class, Object.class).newInstance(0, bytes));
    PartitionDropOptions options = PartitionDropOptions.instance().ifExists(true).purgeData(true);
    return rowsOf((List<?>) invoke(client.getClass(), client, "dropPartitions", DATABASE, TABLE, pairs, options));
  }

  /** Drops `rows` and no others, or fails and drops nothing if that is null. Then puts them back. */
  static void checkDrop(String what, String rows, byte[]... expressions) throws Exception {
    check("drop " + what, rows != null ? rows : org.apache.thrift.TException.class, () -> drop(expressions));
    String left = rowsNamed(client.listPartitionNames(DATABASE, TABLE, (short) -1));
    String gone = ALL_ROWS.replaceAll("[ " + left + "]", "");
    check("gone after " + what, rows != null ? rows : "", () -> gone);
    restore(gone);
  }

  static void serverRound(State wanted) throws Exception {
    for (Case test : cases(wanted)) {
      byte[] bytes = serialise(test.expression, true);
      String what = test.text + " (" + wanted + ")";
      Object pruned = test.rows != null ? test.rows : IncompatibleMetastoreException.class;
      check("prune " + what, pruned, () -> prune(bytes));
      if (HIVE >= 4) {
        check("specs " + what, pruned, () -> pruneToSpecs(bytes));
        check("names " + what, test.rows != null ? test.rows : org.apache.thrift.TException.class, () -> pruneToNames(bytes));
      }
      if (wanted == State.NEW) checkDrop(what, test.rows, bytes);
    }
  }

  static void severalExpressions() throws Exception {
    state = State.NEW;
    byte[] seven = serialise(compare("n", "=", "7"), true);
    checkDrop("two that overlap", "012", seven, serialise(compare("s", "<=", "b"), true));
    checkDrop("a known and an unknown one", null, seven, serialise(call("like", key("s"), constant("a%")), true));
  }

  static void useServer(String uri) throws Exception {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", uri);
    client = new HiveMetaStoreClient(conf);
    client.createDatabase(new Database(DATABASE, null, null, null));
    createTable();
    for (State each : State.values()) serverRound(each);
    severalExpressions();
    client.dropDatabase(DATABASE, true, false, true);
    client.close();
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("--print")) {
      TimeZone.setDefault(TimeZone.getTimeZone("UTC")); // Before Hive 3, a date's bytes depend on it.
      printAll();
      return;
    }
    evaluateAll();
    if (!arguments[0].equals("--evaluate")) useServer(arguments[0]);
    System.out.println(passed + " passed, " + failed + " failed");
    System.exit(failed == 0 ? 0 : 1);
  }
}
