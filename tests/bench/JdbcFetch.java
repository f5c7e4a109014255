import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.Objects;

/**
 * Reads every value of a query through hive-jdbc, from each server in turn, and prints the address,
 * the seconds, the rows and a digest of them. Arguments: QUERY ROUNDS URL...
 */
public class JdbcFetch {
  public static void main(String[] arguments) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
      for (int server = 2; server < arguments.length; server++) {
        try (Connection connection = DriverManager.getConnection(arguments[server], "bench", "")) {
          long started = System.nanoTime();
          long rows = 0;
          long digest = 0;
          ResultSet result = connection.createStatement().executeQuery(arguments[0]);
          int columns = result.getMetaData().getColumnCount();
          for (; result.next(); rows++) {
            for (int i = 1; i <= columns; i++) digest += Objects.hashCode(result.getObject(i));
          }
          double seconds = (System.nanoTime() - started) / 1e9;
          System.out.println(arguments[server] + " " + seconds + " " + rows + " " + digest);
        }
      }
    }
    System.exit(0); // The driver leaves a thread running.
  }
}
