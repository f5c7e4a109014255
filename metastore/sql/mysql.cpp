#include "sql/mysql.h"

#include <absl/strings/str_replace.h>
#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <mutex>
#include <unordered_map>

#include <openssl/x509.h>
#include "base/error.h"
#include "base/text.h"

namespace skep::sql {
namespace {

using Cause = ServerError::Cause;

const Dialect& mysql_dialect() {
  static const std::string kText = "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
  static const std::string kString = R"(JSON_UNQUOTE(JSON_EXTRACT(\1, '$.\2')))";
  static const Dialect kDialect = {
      .spellings =
          {{"id", "BIGINT PRIMARY KEY"},
           // Binary, because every collation of text ignores trailing spaces on some server.
           {"word", "VARBINARY(128)"},
           {"name", "VARBINARY(512)"},
           {"key", "VARBINARY(2400)"},
           {"text", kText},
           {"clustered", ""},
           {R"(of (\w+))", R"(ON \1)"},
           {R"(inner_view (\S+))", R"(CREATE OR REPLACE VIEW \1)"},
           // Any other kind of view could be updated.
           {R"(view (\S+))", R"(CREATE OR REPLACE ALGORITHM = TEMPTABLE VIEW \1)"},
           {R"(readable (\S+))", R"((CONVERT(\1 USING utf8mb4) COLLATE utf8mb4_bin))"},
           {R"(json (\S+))", R"(\1)"},
           {R"(string (\S+) (\S+))", kString},
           {R"(integer (\S+) (\S+))", "CAST(" + kString + " AS SIGNED)"},
           {R"(boolean (\S+) (\S+))", "(" + kString + " = 'true')"},
           {R"(object (\S+) (\S+))", R"(JSON_EXTRACT(\1, '$.\2'))"},
           {R"(members (\S+))",
            R"(JSON_TABLE(JSON_KEYS(\1), '$[*]' COLUMNS (name )" + kText + " PATH '$')) e"},
           {"member_key", "e.name"},
           {R"(member_value (\S+))",
            R"(JSON_UNQUOTE(JSON_EXTRACT(\1, CONCAT('$.', JSON_QUOTE(e.name)))))"},
           // JSON_TABLE refuses a view's bare column.
           {R"(items (\S+))",
            R"(JSON_TABLE(JSON_EXTRACT(\1, '$'), '$[*]' COLUMNS (n FOR ORDINALITY, value JSON PATH '$')) e)"},
           {"item_position", "e.n - 1"},
           {"item_string", "JSON_UNQUOTE(e.value)"}},
      .script_preamble =
          "SET NAMES utf8mb4 COLLATE utf8mb4_bin; SET default_storage_engine = InnoDB;"
          "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,ANSI_QUOTES,PIPES_AS_CONCAT'",
      .enter_place = "SELECT CONCAT('USE `', REPLACE(DATABASE(), '`', '``'), '`')",
      .list_tables =
          "SELECT table_name FROM information_schema.tables"
          " WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'",
      .describe_schema = R"(
        SELECT 'table', table_name, column_name, '', ordinal_position FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name IN (SELECT table_name
          FROM information_schema.tables WHERE table_schema = DATABASE() AND engine = 'InnoDB')
        UNION ALL SELECT 'view', table_name, '', '', 0 FROM information_schema.views
        WHERE table_schema = DATABASE()
        UNION ALL SELECT 'index', table_name, GROUP_CONCAT(column_name ORDER BY seq_in_index), '', 0
        FROM information_schema.statistics WHERE table_schema = DATABASE()
        GROUP BY table_name, index_name ORDER BY 5)"};
  return kDialect;
}

Cause cause_of(unsigned code) {
  constexpr unsigned kIdleTooLong = 4031;  // MySQL's own; MariaDB just hangs up.
  switch (code) {
    case ER_SERVER_SHUTDOWN:
    case ER_CONNECTION_KILLED:
    case ER_QUERY_INTERRUPTED:
    case ER_ERROR_DURING_COMMIT:
    case kIdleTooLong:
      return Cause::kNoAnswer;
    case ER_LOCK_DEADLOCK:
    case ER_LOCK_WAIT_TIMEOUT:
    case ER_CON_COUNT_ERROR:
    case ER_TOO_MANY_USER_CONNECTIONS:
    case ER_OPTION_PREVENTS_STATEMENT:  // A primary that has become read-only.
    case ER_READ_ONLY_MODE:
      return Cause::kTransient;
    default:
      return code >= CR_MIN_ERROR && code <= CR_MAX_ERROR ? Cause::kNoAnswer : Cause::kLasting;
  }
}

/// MySQL commits each change of the schema by itself, so an interrupted script has done some.
bool was_done_before(unsigned code) {
  return code == ER_TABLE_EXISTS_ERROR || code == ER_DUP_FIELDNAME || code == ER_DUP_KEYNAME ||
         code == ER_DUP_ENTRY || code == ER_CANT_DROP_FIELD_OR_KEY;
}

enum class Tls : std::uint8_t { kOff, kIfOffered, kRequired, kVerified };

struct Options {
  Tls tls = Tls::kIfOffered;
  std::map<mysql_option, std::string> files;
  std::string socket;
};

/// By the options of both MySQL's and MariaDB's JDBC drivers.
Tls take_tls_mode(ServerUrl& url) {
  static const std::map<std::string, Tls> kModes = {
      {"disabled", Tls::kOff},         {"disable", Tls::kOff},
      {"preferred", Tls::kIfOffered},  {"required", Tls::kRequired},
      {"trust", Tls::kRequired},       {"verify_ca", Tls::kVerified},
      {"verify_full", Tls::kVerified}, {"verify_identity", Tls::kVerified}};
  const auto uses = url.take_flag("usessl");
  const bool is_required = url.take_flag("requiressl").value_or(false);
  const bool trusts = url.take_flag("trustservercertificate").value_or(false);
  const bool verifies = url.take_flag("verifyservercertificate")
                            .value_or(url.scheme == "mariadb" && uses == true && !trusts);
  if (const auto mode = url.take("sslmode")) {
    const auto known = kModes.find(absl::StrReplaceAll(lower_case(*mode), {{"-", "_"}}));
    if (known != kModes.end()) return known->second;
    fail(ErrorKind::kInvalidInput,
         "the store's sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
  }
  if (uses == false) return Tls::kOff;
  if (verifies) return Tls::kVerified;
  return is_required || uses == true ? Tls::kRequired : Tls::kIfOffered;
}

Options options_for(ServerUrl& url) {
  Options options{take_tls_mode(url)};
  for (const auto& [name, option] : {std::pair("sslrootcert", MYSQL_OPT_SSL_CA),
                                     {"serversslcert", MYSQL_OPT_SSL_CA},
                                     {"sslcert", MYSQL_OPT_SSL_CERT},
                                     {"sslkey", MYSQL_OPT_SSL_KEY},
                                     {"enabledtlsprotocols", MARIADB_OPT_TLS_VERSION},
                                     {"tlsversions", MARIADB_OPT_TLS_VERSION}}) {
    if (const auto value = url.take(name)) options.files[option] = *value;
  }
  // With none named, the library would trust any certificate on loopback, where tunnels end.
  if (options.tls == Tls::kVerified)
    options.files.try_emplace(MYSQL_OPT_SSL_CA, X509_get_default_cert_file());
  options.socket = url.take("localsocket").value_or("");
  url.refuse_unknown_protection();
  return options;
}

/// The library gives its callback no way to the connection.
thread_local MYSQL* connecting = nullptr;

int trust_any_certificate(void* /*session*/, unsigned /*checks*/) {
  connecting->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  return 0;
}

/// A prepared statement. It takes every column as text.
class Prepared {
 public:
  Prepared(MYSQL* connection, std::string_view text)
      : handle_(mysql_stmt_init(connection), mysql_stmt_close) {
    if (!handle_) throw ServerError(cause_of(mysql_errno(connection)), mysql_error(connection));
    check(mysql_stmt_prepare(handle(), text.data(), text.size()));
    columns_.resize(mysql_stmt_field_count(handle()));
  }

  void run(const std::vector<Statement::Bound>& values, const RowSink& sink) {
    std::vector<MYSQL_BIND> bindings;
    bindings.reserve(values.size());
    for (const Statement::Bound& value : values) bindings.push_back(bind(value));
    check(mysql_stmt_bind_param(handle(), bindings.data()));
    check(mysql_stmt_execute(handle()));
    if (columns_.empty()) return;
    bindings.clear();
    for (Column& column : columns_) bindings.push_back(column.binding());
    check(mysql_stmt_bind_result(handle(), bindings.data()));
    std::vector<std::optional<std::string_view>> cells(columns_.size());
    for (int status = 0; (status = mysql_stmt_fetch(handle())) != MYSQL_NO_DATA;) {
      if (status != MYSQL_DATA_TRUNCATED) check(status);
      for (unsigned i = 0; i < columns_.size(); ++i) cells[i] = read(i);
      if (sink) sink(cells);
    }
    for (Column& column : columns_) std::string().swap(column.long_value);
  }

 private:
  struct Column {
    MYSQL_BIND binding() {
      return {.length = &length,
              .is_null = &is_null,
              .buffer = short_value.data(),
              .buffer_length = short_value.size(),
              .buffer_type = MYSQL_TYPE_STRING};
    }

    std::array<char, 256> short_value{};
    std::string long_value;
    size_t length = 0;
    my_bool is_null = 0;
  };

  [[nodiscard]] MYSQL_STMT* handle() const { return handle_.get(); }

  void check(int status) const {
    if (status != 0)
      throw ServerError(cause_of(mysql_stmt_errno(handle())), mysql_stmt_error(handle()));
  }

  static MYSQL_BIND bind(const Statement::Bound& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value))
      return {.buffer = const_cast<std::int64_t*>(number), .buffer_type = MYSQL_TYPE_LONGLONG};
    if (const auto* text = std::get_if<std::string>(&value))
      return {.buffer = const_cast<char*>(text->data()),
              .buffer_length = text->size(),
              .buffer_type = MYSQL_TYPE_STRING};
    return {.buffer_type = MYSQL_TYPE_NULL};
  }

  std::optional<std::string_view> read(unsigned position) {
    Column& column = columns_[position];
    if (column.is_null != 0) return std::nullopt;
    if (column.length <= column.short_value.size())
      return std::string_view(column.short_value.data(), column.length);
    column.long_value.resize(column.length);
    MYSQL_BIND whole{.buffer = column.long_value.data(),
                     .buffer_length = column.length,
                     .buffer_type = MYSQL_TYPE_STRING};
    check(mysql_stmt_fetch_column(handle(), &whole, position, 0));
    return column.long_value;
  }

  std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> handle_;
  std::vector<Column> columns_;
};

class MysqlSession final : public Session {
 public:
  /// `database` may be null.
  MysqlSession(const ServerUrl& url, const ServerUrl::Host& host, const Options& options,
               const char* database) {
    configure(url, options);
    connecting = handle();
    const char* name = host.name.empty() ? "localhost" : host.name.c_str();
    check(mysql_real_connect(
              handle(), name, url.credentials.user.c_str(), url.credentials.password.c_str(),
              database, static_cast<unsigned>(host.port),
              options.socket.empty() ? nullptr : options.socket.c_str(), 0) == nullptr
              ? 1
              : 0);
    // Without a strict mode, a value that is too long would be cut in silence.
    run_once("SET autocommit = 1, sql_mode = 'STRICT_ALL_TABLES'", nullptr);
    run_once("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ", nullptr);
    bool is_replica = false;
    run_once("SELECT @@max_allowed_packet, CONCAT(@@read_only) NOT IN ('0', 'OFF')", [&](auto row) {
      largest_packet_ = static_cast<size_t>(parse_integer(row[0].value_or("")).value_or(0));
      is_replica = row[1] != "0";
    });
    if (is_replica)
      throw ServerError(Cause::kTransient,
                        "the server is read-only, so its answers could be stale");
  }

  MysqlSession(const MysqlSession&) = delete;
  MysqlSession& operator=(const MysqlSession&) = delete;
  /// First, so that no statement reads the rest of its rows or says goodbye by itself.
  ~MysqlSession() override { handle_.reset(); }

  void run(std::span<const Statement> batch) override {
    for (const Statement& statement : batch) {
      if (statement.values.empty()) {  // Those that begin a transaction cannot be prepared.
        run_once(statement.text, statement.sink);
        continue;
      }
      read_rollback();
      prepared_.try_emplace(statement.text, handle(), statement.text)
          .first->second.run(statement.values, statement.sink);
    }
  }

  void run_once(const std::string& text, const RowSink& sink) final {
    read_rollback();
    check(mysql_real_query(handle(), text.data(), text.size()));
    const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(
        mysql_use_result(handle()), mysql_free_result);
    std::vector<std::optional<std::string_view>> cells(mysql_field_count(handle()));
    while (char** row = result ? mysql_fetch_row(result.get()) : nullptr) {
      const size_t* lengths = mysql_fetch_lengths(result.get());
      for (size_t i = 0; i < cells.size(); ++i)
        cells[i] =
            row[i] == nullptr ? std::nullopt : std::optional(std::string_view(row[i], lengths[i]));
      if (sink) sink(cells);
    }
    check(static_cast<int>(mysql_errno(handle())));
  }

  void send_rollback() override {
    constexpr std::string_view kRollback = "ROLLBACK";
    check(mysql_send_query(handle(), kRollback.data(), kRollback.size()));
    has_unread_rollback_ = true;
  }

  void change_schema(const std::string& statement) override {
    try {
      run_once(statement, nullptr);
    } catch (const ServerError& error) {
      if (!was_done_before(error.code)) throw;
    }
  }

  [[nodiscard]] int socket() const override { return mysql_get_socket(handle()); }
  /// Less a margin for the packet's own bytes.
  [[nodiscard]] size_t largest_statement() const override { return largest_packet_ - 1024; }

 private:
  [[nodiscard]] MYSQL* handle() const { return handle_.get(); }

  void check(int status) const {
    const unsigned code = mysql_errno(handle());
    if (status != 0) throw ServerError(cause_of(code), mysql_error(handle()), code);
  }

  void configure(const ServerUrl& url, const Options& options) {
    const auto set = [&](mysql_option option, const auto& value) {
      mysql_options(handle(), option, &value);
    };
    set(MYSQL_OPT_CONNECT_TIMEOUT, static_cast<unsigned>(url.connect_timeout.count()));
    set(MYSQL_OPT_LOCAL_INFILE, 0U);
    // To JDBC, `localhost` is a host like any other.
    set(MYSQL_OPT_PROTOCOL, options.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET);
    set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(options.tls != Tls::kOff));
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(options.tls >= Tls::kRequired));
    // Only with verification does the library refuse to log in without TLS.
    if (options.tls == Tls::kRequired)
      mysql_optionsv(handle(), MARIADB_OPT_TLS_VERIFICATION_CALLBACK, trust_any_certificate);
    mysql_options(handle(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (options.tls == Tls::kOff) return;
    for (const auto& [option, file] : options.files) mysql_options(handle(), option, file.c_str());
  }

  void read_rollback() {
    if (std::exchange(has_unread_rollback_, false)) check(mysql_read_query_result(handle()));
  }

  std::unique_ptr<MYSQL, decltype(&mysql_close)> handle_{mysql_init(nullptr), mysql_close};
  std::unordered_map<const char*, Prepared> prepared_;
  size_t largest_packet_ = 0;
  bool has_unread_rollback_ = false;
};

class MysqlServer final : public Server {
 public:
  explicit MysqlServer(ServerUrl url) : url_(std::move(url)), options_(options_for(url_)) {}

  [[nodiscard]] std::unique_ptr<Session> connect() const override {
    return connect_to(url_.database.c_str());
  }

  [[nodiscard]] bool answers() const override {
    try {
      return connect() != nullptr;
    } catch (const ServerError& error) {
      return error.cause != Cause::kNoAnswer;
    }
  }

  [[nodiscard]] bool lacks_database(const ServerError& error) const override {
    return error.code == ER_BAD_DB_ERROR;
  }

  void create_database() const override {
    connect_to(nullptr)->change_schema(absl::StrCat(
        "CREATE DATABASE IF NOT EXISTS `", absl::StrReplaceAll(url_.database, {{"`", "``"}}), "`"));
  }

  [[nodiscard]] const ServerUrl& url() const override { return url_; }
  [[nodiscard]] const Dialect& dialect() const override { return mysql_dialect(); }

  [[nodiscard]] const Statements& statements() const override {
    static const Statements kStatements = {
        // READ WRITE, so that it fails on a server that has been demoted.
        .begin_read = "START TRANSACTION READ WRITE",
        // Its snapshot is taken by the first query that locks nothing.
        .begin_write = "START TRANSACTION READ WRITE",
        .begin_schema_change =
            {"SELECT GET_LOCK(CONCAT('skep schema ', CRC32(DATABASE())), 31536000)"},
        .poll =
            "SELECT last_change_id, CONCAT(@@read_only) NOT IN ('0', 'OFF') FROM skep_state WHERE "
            "id = ?",
        .limit_idling = "SET wait_timeout = 60",
        .try_lock = "SELECT GET_LOCK(CONCAT('skep ', CRC32(DATABASE()), ' ', ?), 0)",
        .unlock = "SELECT RELEASE_LOCK(CONCAT('skep ', CRC32(DATABASE()), ' ', ?))"};
    return kStatements;
  }

 private:
  /// The first of the hosts that will have us.
  [[nodiscard]] std::unique_ptr<Session> connect_to(const char* database) const {
    for (const ServerUrl::Host* host = url_.hosts.data();; ++host) {
      try {
        return std::make_unique<MysqlSession>(url_, *host, options_, database);
      } catch (const ServerError& error) {
        if (error.cause == Cause::kLasting || host == &url_.hosts.back()) throw;
      }
    }
  }

  ServerUrl url_;
  Options options_;
};

}  // namespace

std::unique_ptr<Server> mysql_server(ServerUrl url) {
  static std::once_flag initialised;
  std::call_once(initialised, [] { mysql_library_init(0, nullptr, nullptr); });
  return std::make_unique<MysqlServer>(std::move(url));
}

}  // namespace skep::sql
