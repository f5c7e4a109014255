import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** What programs and database browsers do with hive-jdbc. Arguments: URL DIRECTORY VERSION. */
public class JdbcRound extends Checks {
  static final String MANY = "(SELECT explode(split(space(99999), ' ')) AS x)";
  static final String ENDLESS =
      "SELECT count(*) FROM " + MANY + " a, " + MANY + " b, " + MANY
          + " c WHERE md5(concat(a.x, b.x, c.x)) = 'none'";

  static String url;
  static boolean isBefore21;

  static Connection connect(String rest) throws SQLException {
    return DriverManager.getConnection(url + "/test" + rest, "", "");
  }

  /** Each row as the text of those columns, or of all. */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (String column : columns) values.add(result.getString(column));
      int count = columns.length == 0 ? result.getMetaData().getColumnCount() : 0;
      for (int i = 1; i <= count; i++) values.add(result.getString(i));
      rows.add(String.join("|", values));
    }
    result.close();
    return rows;
  }

  static List<String> list(String... rows) {
    return Arrays.asList(rows);
  }

  static String state(Statement statement, String sql) {
    try {
      rows(statement.executeQuery(sql));
      return "no error";
    } catch (SQLException error) {
      return error.getSQLState();
    }
  }

  static void loadAndSelect(Statement s, Path directory) throws Exception {
    Path file = directory.resolve("people.txt");
    Files.write(file, "1\tAda\n2\tZoë\n3\n".getBytes(StandardCharsets.UTF_8));
    for (String sql : list(
        "drop table if exists t",
        "create table t (id int, name string) row format delimited fields terminated by '\\t'",
        "load data local inpath '" + file + "' into table t",
        "set hive.server2.enable.doAs=false",
        "use test")) {
      check(sql, false, () -> s.execute(sql));
    }
    List<String> all = list("1|Ada", "2|Zoë", "3|null");
    check("a query has a result", true, () -> s.execute("SELECT a.* FROM t a"));
    check("by name", all, () -> rows(s.getResultSet(), "id", "name"));
    check("by position", all, () -> rows(s.executeQuery("SELECT a.* FROM t a")));
    check("no rows", list(), () -> rows(s.executeQuery("SELECT * FROM t WHERE id > 9")));
    check("DESCRIBE", list("id|int|", "name|string|"), () -> rows(s.executeQuery("DESCRIBE t")));
    check("a missing table", "42S02", () -> state(s, "SELECT * FROM missing"));
    check("bad syntax", "42000", () -> state(s, "SELEKT 1"));
    PreparedStatement prepared = s.getConnection().prepareStatement("SELECT id FROM t WHERE name = ?");
    prepared.setString(1, "Zoë");
    check("a parameter", list("2"), () -> rows(prepared.executeQuery()));
  }

  static void types(Statement s) throws Exception {
    Object[][] cases = {
      {"true", Types.BOOLEAN, "true"},
      {"cast(-128 AS tinyint)", Types.TINYINT, "-128"},
      {"32767S", Types.SMALLINT, "32767"},
      {"1", Types.INTEGER, "1"},
      {"9223372036854775807L", Types.BIGINT, "9223372036854775807"},
      {"cast(1.1 AS float)", Types.FLOAT, "1.1"},
      {"1e-300", Types.DOUBLE, "1.0E-300"},
      {"cast(-12.25 AS decimal(9,2))", Types.DECIMAL, "-12.25"},
      {"'日本語 😀'", Types.VARCHAR, "日本語 😀"},
      {"cast('ab' AS char(4))", Types.CHAR, "ab  "},
      {"cast('abcdef' AS varchar(3))", Types.VARCHAR, "abc"},
      {"binary('raw')", Types.BINARY, "raw"},
      {"date '2024-02-29'", Types.DATE, "2024-02-29"},
      {"timestamp '2024-02-29 01:02:03.123456789'", Types.TIMESTAMP, "2024-02-29 01:02:03.123456789"},
      {"array(1, NULL)", Types.ARRAY, "[1,null]"},
      {"map('k', 'v')", Types.JAVA_OBJECT, "{\"k\":\"v\"}"},
      {"named_struct('a', 'x\"y')", Types.STRUCT, "{\"a\":\"x\\\"y\"}"},
    };
    for (Object[] one : cases) {
      ResultSet result = s.executeQuery(
          "SELECT if(id = 1, " + one[0] + ", NULL) v, id FROM t WHERE id < 3 ORDER BY id");
      check("the type of " + one[0], one[1], () -> result.getMetaData().getColumnType(1));
      check("the value of " + one[0], list((String) one[2], "null"), () -> rows(result, "v"));
    }
    ResultSetMetaData decimal = s.executeQuery("SELECT cast(1 AS decimal(9,2))").getMetaData();
    check("precision and scale", "9,2", () -> decimal.getPrecision(1) + "," + decimal.getScale(1));
  }

  static void longResults(Connection connection) throws Exception {
    String numbers = "SELECT pos FROM (SELECT posexplode(split(space(49999), ' '))) n ORDER BY pos";
    Statement first = connection.createStatement();
    Statement second = connection.createStatement();
    ResultSet one = first.executeQuery(numbers);
    ResultSet other = second.executeQuery(numbers);
    check("two results that are read in turns", 50000, () -> {
      int count = 0;
      while (one.next() && other.next() && one.getInt(1) == count && other.getInt(1) == count) count++;
      return count;
    });
    Statement scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    ResultSet rewound = scrolling.executeQuery("SELECT id FROM t ORDER BY id");
    rewound.next();
    rewound.beforeFirst();
    check("back to the first row", list("1", "2", "3"), () -> rows(rewound));
  }

  static void metadata(Connection connection, Statement s) throws Exception {
    s.execute("CREATE VIEW t_view AS SELECT name FROM t");
    s.execute("CREATE TABLE keyed (k decimal(9,2) COMMENT 'why', PRIMARY KEY (k) DISABLE NOVALIDATE)"
        + " PARTITIONED BY (day date)");
    DatabaseMetaData meta = connection.getMetaData();
    check("the product", "Apache Hive", () -> meta.getDatabaseProductName());
    check("schemas", list("default", "test"), () -> rows(meta.getSchemas(), "TABLE_SCHEM"));
    check("tables", list("t|TABLE", "t_view|VIEW"),
        () -> rows(meta.getTables(null, "te%", "t%", null), "TABLE_NAME", "TABLE_TYPE"));
    check("views", list("t_view"),
        () -> rows(meta.getTables(null, "test", "%", new String[] {"VIEW"}), "TABLE_NAME"));
    check("columns", list("k|3|1|why", "day|91|2|null"), () -> rows(
        meta.getColumns(null, "test", "keyed", "%"),
        "COLUMN_NAME", "DATA_TYPE", "ORDINAL_POSITION", "REMARKS"));
    check("table types", true, () -> rows(meta.getTableTypes()).contains("VIEW"));
    check("types", true, () -> rows(meta.getTypeInfo(), "TYPE_NAME").contains("DECIMAL"));
    check("functions", list("upper"), () -> rows(meta.getFunctions(null, null, "upp%"), "FUNCTION_NAME"));
    check("catalogs", list(), () -> rows(meta.getCatalogs()));
    if (isBefore21) return;
    check("keys", list("k"), () -> rows(meta.getPrimaryKeys(null, "test", "keyed"), "COLUMN_NAME"));
  }

  static Callable<List<String>> ownSession(int n) {
    return () -> {
      try (Connection connection = connect("?my.key=k" + n + "#n=" + n)) {
        Statement s = connection.createStatement();
        s.execute("CREATE DATABASE own" + n);
        s.execute("USE own" + n);
        s.execute("CREATE TEMPORARY TABLE test.mine AS SELECT ${n} AS n");
        List<String> seen = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
          seen.addAll(rows(s.executeQuery(
              "SELECT n, '${hiveconf:my.key}', current_database() FROM test.mine")));
        }
        return seen;
      }
    };
  }

  static void twentyBesideALongOne(Statement s) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    Future<String> endless = threads.submit(() -> state(s, ENDLESS));
    List<Future<List<String>>> others = new ArrayList<>();
    for (int n = 0; n < 20; n++) others.add(threads.submit(ownSession(n)));
    for (int n = 0; n < 20; n++) {
      String row = n + "|k" + n + "|own" + n;
      Future<List<String>> other = others.get(n);
      check("connection " + n, list(row, row, row), () -> other.get(120, TimeUnit.SECONDS));
    }
    check("the long one still runs", false, () -> endless.isDone());
    s.cancel();
    check("it is cancelled", "01000", () -> endless.get(60, TimeUnit.SECONDS));
    check("its connection goes on", list("1"), () -> rows(s.executeQuery("SELECT 1")));
    check("others' tables are not its own", "42S02", () -> state(s, "SELECT * FROM test.mine"));
    if (isBefore21) return;
    s.setQueryTimeout(1);
    check("a timeout", java.sql.SQLTimeoutException.class, () -> s.execute(ENDLESS));
  }

  public static void main(String[] arguments) throws Exception {
    url = arguments[0];
    isBefore21 = arguments[2].compareTo("2.1") < 0;
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection first = DriverManager.getConnection(url, "", "")) {
      first.createStatement().execute("CREATE DATABASE test");
    }
    Connection connection = connect("");
    Statement s = connection.createStatement();
    step("load and select", () -> loadAndSelect(s, Paths.get(arguments[1])));
    step("types", () -> types(s));
    step("long results", () -> longResults(connection));
    step("metadata", () -> metadata(connection, s));
    step("many connections", () -> twentyBesideALongOne(s));
    connection.close();
    finish();
  }
}
