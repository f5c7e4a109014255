#pragma once

#include <skep/site_files.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace skep {

/// Each file is PEM or PKCS#12.
struct TlsOptions {
  bool enabled = false;
  std::string truststore;  ///< Who may sign the server's certificate. If empty, OpenSSL's default.
  std::string truststore_password;
  bool verify_host_name = true;

  std::string certificate;  ///< The client's own, for a server that asks for one.
  std::string key;          ///< Unless it is in the same file.
  std::string key_password;
};

enum class Login : std::uint8_t {
  kNone,             ///< Or by the certificate alone.
  kPassword,         ///< Of `user`.
  kKerberos,         ///< With the process's ticket cache or client keytab. Not over HTTP.
  kDelegationToken,  ///< Not over HTTP.
  kJwt,              ///< Only over HTTP.
};

/// How a `Client` connects, and what it tells the server about the program.
struct ClientOptions {
  /// For each address to accept and to say what it is. Zero is no limit.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  /// For the server to stay silent during a call. Zero is no limit.
  std::chrono::milliseconds call_timeout = std::chrono::minutes(10);

  /// `thrift://HOST:PORT[,thrift://HOST:PORT...]`, tried in that order.
  std::string uris;
  int connect_attempts = 3;  ///< Rounds through all the addresses.
  std::chrono::milliseconds retry_delay = std::chrono::seconds(1);  ///< Between those rounds.
  int call_retries = 1;  ///< Repeats of a call that lost its connection and is safe to repeat.

  /// Both must match a Hive server's own settings.
  bool framed_transport = false;
  bool compact_protocol = false;

  bool http = false;
  std::string http_path = "metastore";
  TlsOptions tls;

  Login login = Login::kNone;
  /// The password, delegation token or JWT. For a JWT, `HMS_JWT` stands in for it.
  std::string secret;
  /// A file that holds it instead. It is read at each use, so the secret can be replaced.
  std::string secret_file;
  /// For Kerberos: `SERVICE/HOST@REALM`, in which `_HOST` stands for the host of the address.
  std::string server_principal;
  /// For Kerberos and tokens: which of `authentication`, `integrity` and `privacy` will do.
  std::vector<std::string> protection = {"authentication"};
  std::string proxy_user;  ///< Whom to act for after the login, if the server allows it.

  bool send_user = true;  ///< Whether to say who is calling. Nothing proves it to the server.
  std::string user;       ///< If empty, `HADOOP_USER_NAME`, else the account of this process.
  std::vector<std::string> groups;

  std::string catalog;  ///< If empty, the server's default.

  /// Whether the program can tell an insert-only table's committed files from the others. One that
  /// cannot would read aborted writes, so by default the server refuses it such tables.
  bool insert_only_tables = false;
  /// Hive 4's, such as `EXTREAD`. Given any, a server trims the tables that it returns to suit
  /// them, and an alter would store the trimmed table. So by default there are none.
  std::vector<std::string> processor_capabilities;

  /// Sent on each new connection, as by `Client::set_setting`.
  std::map<std::string, std::string> settings;

  int batch_size = 300;  ///< How many partitions one call asks for by name.
};

/// The defaults, changed by those of Hive's keys that concern a client. Later properties win.
/// Throws `kInvalidInput` for a bad value. No file that they name is read until a client connects.
ClientOptions site_options(const std::vector<Property>& properties = read_site_files());

}  // namespace skep
