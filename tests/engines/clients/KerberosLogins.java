import java.io.*;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;

/** Kerberos and delegation tokens, against servers that share a store. */
public class KerberosLogins extends Logins {
  static final List<String> SASL = list("hive.metastore.sasl.enabled", "true",
      "hive.metastore.kerberos.principal", "hive/localhost@SKEP.TEST", "hive.metastore.token.signature", "metastore");
  /** Hive 2's client ignores use.SSL when SASL is on. */
  static final boolean MIXES_TLS_AND_SASL = !System.getProperty("hive").startsWith("2.");
  static final String PLAIN = "authentication";
  static final String DEAD = "has expired, was cancelled";

  static UserGroupInformation logIn(String principal) throws IOException {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, "kdc/" + principal.split("/")[0] + ".keytab");
  }

  static Token<TokenIdentifier> decode(String text) throws IOException {
    Token<TokenIdentifier> token = new Token<>();
    token.decodeFromUrlString(text);
    return token;
  }

  /** One who has no ticket, and only this token. */
  static UserGroupInformation holding(String text) throws IOException {
    Token<TokenIdentifier> token = decode(text);
    token.setService(new Text("metastore"));
    UserGroupInformation holder = UserGroupInformation.createRemoteUser("task");
    holder.addToken(token);
    return holder;
  }

  /** As Hadoop reads them: the owner, the renewer and who asked. */
  static List<String> namesIn(String token) throws IOException {
    AbstractDelegationTokenIdentifier identifier = new AbstractDelegationTokenIdentifier() {
      public Text getKind() {
        return new Text("HIVE_DELEGATION_TOKEN");
      }
    };
    identifier.readFields(new DataInputStream(new ByteArrayInputStream(decode(token).getIdentifier())));
    return list(identifier.getOwner().toString(), identifier.getRenewer().toString(), identifier.getRealUser().toString());
  }

  static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action) throws Exception {
    try {
      return user.doAs(action);
    } catch (UndeclaredThrowableException wrapped) {
      throw (Exception) wrapped.getCause();
    }
  }

  static String useAs(UserGroupInformation user, String server, List<String> settings) throws Exception {
    return as(user, () -> use(server, settings));
  }

  static HiveMetaStoreClient openAs(UserGroupInformation user, String server) throws Exception {
    return as(user, () -> open(server, SASL));
  }

  static void eachProtection(String how, UserGroupInformation user) {
    for (String protection : list(PLAIN, "integrity", "privacy")) {
      List<String> settings = plus(SASL, "hadoop.rpc.protection", protection);
      check(how + " with " + protection, WORKS, () -> useAs(user, protection, settings));
      check(how + " choosing " + protection, WORKS, () -> useAs(user, "any", settings));
    }
    if (MIXES_TLS_AND_SASL) {
      check(how + " over TLS", WORKS, () -> useAs(user, "secure", overTls(SASL)));
    }
    refused(how + " without privacy", "No common protection layer", () -> useAs(user, "privacy", SASL));
  }

  static void tokens(UserGroupInformation alice) throws Exception {
    HiveMetaStoreClient client = openAs(alice, PLAIN);
    String token = client.getDelegationToken("alice@SKEP.TEST", "alice");
    check("the token's names", list("alice", "alice", "alice"), () -> namesIn(token));
    eachProtection("a token", holding(token));
    check("renewing", true, () -> client.renewDelegationToken(token) > System.currentTimeMillis());
    refused("a token for a token", "login with Kerberos", () -> openAs(holding(token), PLAIN).getDelegationToken("alice", "alice"));

    Token<TokenIdentifier> real = decode(token);
    String guessed = new Token<>(real.getIdentifier(), new byte[20], real.getKind(), real.getService()).encodeToUrlString();
    String expired = openAs(alice, "brief").getDelegationToken("alice", "alice");
    refused("a guessed password", "DIGEST-MD5 failed", () -> useAs(holding(guessed), PLAIN, SASL));
    refused("an expired token", DEAD, () -> useAs(holding(expired), PLAIN, SASL));
    if (MIXES_TLS_AND_SASL) {
      refused("an expired token over TLS", DEAD, () -> useAs(holding(expired), "secure", overTls(SASL)));
    }
    client.cancelDelegationToken(token);
    refused("a cancelled token", DEAD, () -> useAs(holding(token), PLAIN, SASL));
  }

  static void proxies() throws Exception {
    HiveMetaStoreClient engine = openAs(logIn("engine/localhost"), PLAIN);
    String token = engine.getDelegationToken("bob", "engine/localhost@SKEP.TEST");
    check("a proxied token's names", list("bob", "engine", "engine"), () -> namesIn(token));
    check("a proxied user", WORKS, () -> useAs(holding(token), PLAIN, SASL));
    refused("another user", "not allowed to impersonate alice", () -> engine.getDelegationToken("alice", "engine"));
  }

  public static void main(String[] arguments) throws Exception {
    Configuration hadoop = new Configuration();
    hadoop.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(hadoop);
    UserGroupInformation alice = logIn("alice");

    eachProtection("Kerberos", alice);
    step("tokens", () -> tokens(alice));
    step("proxies", KerberosLogins::proxies);
    refused("another service's ticket", "GSSAPI failed",
        () -> useAs(alice, PLAIN, plus(SASL, "hive.metastore.kerberos.principal", "other/localhost@SKEP.TEST")));
    refused("no ticket", "GSS initiate failed", () -> useAs(UserGroupInformation.createRemoteUser("alice"), PLAIN, SASL));
    refused("an expired ticket", "", () -> useAs(UserGroupInformation.getUGIFromTicketCache("kdc/late.tickets", "late"), PLAIN, SASL));
    refused("no SASL", "TTransportException", () -> useAs(alice, PLAIN, list()));
    refused("no TLS", "TTransportException", () -> useAs(alice, "secure", SASL));
    finish();
  }
}
