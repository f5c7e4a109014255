import java.util.*;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.*;

/** Passwords, TLS and HTTP, which take Hive 4's client. HMS_JWT holds a good token of alice's. */
public class OtherLogins extends Logins {
  static final List<String> HTTP = list("metastore.client.thrift.transport.mode", "http");
  static final String CLOSED = "TTransportException";

  /** Hive looks for the password under the user's name. */
  static List<String> password(String user, String password) {
    return list("metastore.client.auth.mode", "PLAIN", "metastore.client.plain.username", user, user, password);
  }

  static List<String> header(String authorization) {
    return plus(HTTP, "metastore.client.plain.username", "alice",
        "metastore.client.http.additional.headers", "Authorization=" + authorization);
  }

  static List<String> basic(String password) throws Exception {
    return header("Basic " + Base64.getEncoder().withoutPadding().encodeToString(("alice:" + password).getBytes("UTF-8")));
  }

  /** HiveMetaStoreClient has no setting for a keystore, so this is the client that it wraps. */
  static List<String> databasesShowing(String keystore) throws Exception {
    TSSLTransportFactory.TSSLTransportParameters tls = new TSSLTransportFactory.TSSLTransportParameters();
    tls.setTrustStore("servers.p12", System.getProperty("store"));
    tls.setKeyStore(keystore, System.getProperty("store"));
    int port = java.net.URI.create(System.getProperty("mutual")).getPort();
    try (TTransport socket = TSSLTransportFactory.getClientSocket("127.0.0.1", port, 30000, tls)) {
      return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)).get_all_databases();
    }
  }

  static void logins(String server, java.util.function.UnaryOperator<List<String>> transport) {
    String right = System.getProperty("password");
    String on = " on " + server;
    check("a password" + on, WORKS, () -> use(server, transport.apply(password("alice", right))));
    refused("a wrong password" + on, "wrong user name", () -> use(server, transport.apply(password("alice", "guess"))));
    refused("an unknown user" + on, "wrong user name", () -> use(server, transport.apply(password("bob", right))));
    refused("no password" + on, CLOSED, () -> use(server, transport.apply(list())));

    check("a JWT" + on, WORKS, () -> use(server, transport.apply(plus(HTTP, "metastore.client.auth.mode", "JWT"))));
    check("Basic" + on, WORKS, () -> use(server, transport.apply(basic(right))));
    for (String fault : list("expired", "forged")) {
      refused(fault + " JWT" + on, "401", () -> use(server, transport.apply(header("Bearer " + System.getProperty(fault)))));
    }
    refused("wrong Basic" + on, "401", () -> use(server, transport.apply(basic("guess"))));
    refused("a name alone" + on, "401", () -> use(server, transport.apply(HTTP)));
  }

  public static void main(String[] arguments) {
    check("HTTP", WORKS, () -> use("open", HTTP));
    check("compact HTTP", WORKS, () -> use("open", plus(HTTP, "metastore.thrift.compact.protocol.enabled", "true")));
    check("TLS", WORKS, () -> use("tls", overTls(list())));
    check("HTTPS", WORKS, () -> use("tls", overTls(HTTP)));
    refused("no TLS", CLOSED, () -> use("tls", list()));
    refused("no HTTPS", CLOSED, () -> use("tls", HTTP));
    logins("clear", settings -> settings);
    logins("both", Logins::overTls);

    check("a certificate", list("default"), () -> databasesShowing("alice.p12"));
    refused("an expired certificate", CLOSED, () -> databasesShowing("expired.p12"));
    refused("a stranger's certificate", CLOSED, () -> databasesShowing("stranger.p12"));
    refused("no certificate", CLOSED, () -> use("mutual", overTls(list())));
    finish();
  }
}
