import java.security.PrivilegedExceptionAction;
import java.sql.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** Every way in to HiveServer2. System properties give the start of each server's URL. */
public class JdbcLogins extends Checks {
  static final String PASSWORD = System.getProperty("password");
  static final String TLS = ";ssl=true;sslTrustStore=servers.p12;trustStorePassword=" + System.getProperty("store").replace(" ", "%20");
  static final String KERBEROS = ";principal=hive/localhost@SKEP.TEST";

  /** Whom the server takes the caller for. The statement and its result take several frames. */
  static String who(String server, String options, String user, String password) throws Exception {
    String large = "数量".repeat(50000);
    try (Connection connection = DriverManager.getConnection(System.getProperty(server) + options, user, password);
        ResultSet rows = connection.createStatement().executeQuery("SELECT current_user(), '" + large + "'")) {
      return rows.next() && large.equals(rows.getString(2)) ? rows.getString(1) : "damaged";
    }
  }

  static void expect(Object expected, String server, String options, String user, String password) {
    check(server + options + " as " + user, expected, () -> who(server, options, user, password));
  }

  static void withoutKerberos(String port) {
    expect("anonymous", "open" + port, "", "", "");
    expect("carol", "open" + port, "", "carol", "anything");
    expect("alice", "passwords" + port, TLS, "alice", PASSWORD);
    expect("bob", "passwords" + port, TLS + ";hive.server2.proxy.user=bob", "alice", PASSWORD);
    expect(SQLException.class, "passwords" + port, TLS + ";hive.server2.proxy.user=root", "alice", PASSWORD);
    expect(SQLException.class, "passwords" + port, TLS, "alice", "wrong");
    expect(SQLException.class, "passwords" + port, "", "alice", PASSWORD);
    expect(SQLException.class, "kerberos" + port, "", "alice", PASSWORD);
  }

  static Object withKerberos() {
    expect("alice", "kerberos", KERBEROS, "", "");
    expect("alice", "kerberos-http", KERBEROS, "", "");
    expect("alice", "private", KERBEROS + ";saslQop=auth-conf", "", "");
    expect(SQLException.class, "private", KERBEROS + ";saslQop=auth", "", "");
    expect(SQLException.class, "private-http", KERBEROS, "", "");
    expect("alice", "secure", KERBEROS + TLS + ";saslQop=auth-conf", "", "");
    expect("alice", "secure", KERBEROS + TLS + ";saslQop=auth", "", "");
    expect("alice", "secure-http", KERBEROS + TLS, "", "");
    return null;
  }

  public static void main(String[] arguments) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    withoutKerberos("");
    withoutKerberos("-http");
    expect("carol", "open", ";auth=noSasl;user=carol", "carol", "");
    expect("dora", "passwords-http", TLS + ";auth=jwt;jwt=" + System.getProperty("jwt"), "", "");

    Configuration configuration = new Configuration();
    configuration.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(configuration);
    UserGroupInformation.loginUserFromKeytab("alice", "kdc/alice.keytab");
    UserGroupInformation.getLoginUser().doAs((PrivilegedExceptionAction<Object>) JdbcLogins::withKerberos);
    finish();
  }
}
