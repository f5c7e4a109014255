#include "sql/postgresql.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>

#include <queue>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "sql/eager_wait.h"

namespace skep::sql {
namespace {

using Cause = ServerError::Cause;
using Keywords = std::map<std::string, std::string>;

const Dialect& postgresql_dialect() {
  static const Dialect kDialect = {
      .spellings =
          {{"id", "BIGINT PRIMARY KEY"},
           {"word|name|key", R"(TEXT COLLATE "C")"},
           {"text", "TEXT"},
           {R"(clustered|of \w+)", ""},
           {R"((?:inner_)?view (\S+))", R"(CREATE OR REPLACE VIEW \1)"},
           {R"(readable (\S+))", R"(\1)"},
           // Its JSON functions fail on a NUL, so the views show a replacement character for one.
           {R"(json (\S+))",
            R"(replace(replace(\1, E'\\\\\\\\', E'\\\\u005c'), E'\\\\u0000', E'\\\\ufffd')::json)"},
           {R"(string (\S+) (\S+))", R"((\1 #>> string_to_array('\2', '.')))"},
           {R"(integer (\S+) (\S+))", R"((\1 ->> '\2')::bigint)"},
           {R"(boolean (\S+) (\S+))", R"((\1 ->> '\2')::boolean)"},
           {R"(object (\S+) (\S+))", R"((\1 #> string_to_array('\2', '.')))"},
           {R"(members (\S+))", R"(json_each_text(\1) e)"},
           {"member_key", "e.key"},
           {R"(member_value \S+)", "e.value"},
           {R"(items (\S+))", R"(json_array_elements(\1) WITH ORDINALITY e (value, n))"},
           {"item_position", "e.n - 1"},
           {"item_string", "e.value #>> '{}'"}},
      .enter_place = "SELECT 'SET search_path = ' || current_setting('search_path')",
      .list_tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
      .describe_schema = R"(
        WITH own AS (SELECT c.oid, relname::text AS name, relkind FROM pg_class c
          JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = current_schema())
        SELECT 'table', name, attname::text, '', attnum FROM own JOIN pg_attribute ON attrelid = oid
        WHERE relkind = 'r' AND attnum > 0 AND NOT attisdropped
        UNION ALL SELECT 'view', name, '', '', 0 FROM own WHERE relkind = 'v'
        UNION ALL SELECT 'index', name, (SELECT string_agg(pg_get_indexdef(indexrelid, i, true), ',')
          FROM generate_series(1, indnkeyatts) i), '', 0
        FROM own JOIN pg_index ON indrelid = oid WHERE indisvalid ORDER BY 5)"};
  return kDialect;
}

// Every statement is written for an index. A plan is made once, perhaps while the tables are empty
// and a scan looks cheaper, so the planner is told not to consider one.
constexpr const char* kSessionSettings =
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off;"
    "SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0;"
    // A batch without BEGIN is a transaction too.
    "SET default_transaction_isolation = 'repeatable read';"
    // The default compression of long values takes a tenth of a write.
    "SELECT set_config(name, 'lz4', false) FROM pg_settings"
    " WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)";

Cause cause_of(std::string_view state) {
  if (state.empty() || state.starts_with("08") || state.starts_with("57P") || state == "25P03")
    return Cause::kNoAnswer;
  // A deadlock or conflict; a lock's time-out; too many connections; a primary that is one no more.
  if (state.starts_with("40") || state == "55P03" || state == "53300" || state == "25006")
    return Cause::kTransient;
  return Cause::kLasting;
}

/// libpq's two parallel arrays.
struct KeywordArrays {
  explicit KeywordArrays(const Keywords& keywords) {
    for (const auto& [name, value] : keywords) {
      names.push_back(name.c_str());
      values.push_back(value.c_str());
    }
    names.push_back(nullptr);
  }

  std::vector<const char*> names;
  std::vector<const char*> values;
};

/// `$1, $2` for `?, ?`
std::string with_numbered_parameters(std::string_view text) {
  int number = 0;
  return absl::StrJoin(absl::StrSplit(text, '?'), "", [&](std::string* out, std::string_view part) {
    if (number > 0) absl::StrAppend(out, "$", number);
    ++number;
    *out += part;
  });
}

/// In libpq's pipeline mode, where a whole batch takes one round trip.
class PostgresqlSession final : public Session {
 public:
  explicit PostgresqlSession(const Keywords& keywords) {
    const KeywordArrays arrays(keywords);
    handle_.reset(PQconnectdbParams(arrays.names.data(), arrays.values.data(), 0));
    check(PQstatus(handle()) == CONNECTION_OK ? 1 : 0);
    PQsetNoticeProcessor(handle(), [](void*, const char*) {}, nullptr);
    check_result(Result(PQexec(handle(), kSessionSettings), PQclear));
    check(PQenterPipelineMode(handle()));
  }

  [[nodiscard]] std::string_view encoding() const {
    return absl::NullSafeStringView(PQparameterStatus(handle(), "server_encoding"));
  }

  void run(std::span<const Statement> batch) override {
    for (const Statement& statement : batch) send(statement);
    sync();
    receive();
  }

  void run_once(const std::string& text, const RowSink& sink) override {
    constexpr int kRowsAtOnce = 256;
    receive();
    check(PQsendQueryParams(handle(), text.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
    expect(sink);
    sync();
    PQsetChunkedRowsMode(handle(), kRowsAtOnce);
    receive();
  }

  void send_rollback() override {
    send({"ROLLBACK"});
    sync();
  }

  void change_schema(const std::string& statement) override { run_once(statement, nullptr); }

  [[nodiscard]] int socket() const override { return PQsocket(handle()); }
  [[nodiscard]] size_t largest_statement() const override { return 1'000'000'000; }

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

  [[nodiscard]] PGconn* handle() const { return handle_.get(); }

  void check(int has_worked) const {
    if (has_worked == 0) throw_no_answer();
  }

  [[noreturn]] void throw_no_answer() const {
    const std::vector<std::string_view> words =
        absl::StrSplit(PQerrorMessage(handle()), absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
    throw ServerError(Cause::kNoAnswer, absl::StrJoin(words, " "));
  }

  void check_result(const Result& result) const {
    if (PQresultStatus(result.get()) != PGRES_FATAL_ERROR) return;
    const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    if (state == nullptr) throw_no_answer();
    // The details may quote a row.
    throw ServerError(cause_of(state), PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY));
  }

  const std::string& prepared(const char* text) {
    const auto [known, is_new] = names_.try_emplace(text);
    if (is_new) {
      known->second = absl::StrCat("skep", names_.size());
      check(PQsendPrepare(handle(), known->second.c_str(), with_numbered_parameters(text).c_str(),
                          0, nullptr));
      expect(nullptr);
    }
    return known->second;
  }

  void send(const Statement& statement) {
    const size_t count = statement.values.size();
    std::vector<std::string> numbers(count);
    std::vector<const char*> values(count);
    for (size_t i = 0; i < count; ++i) {
      if (const auto* text = std::get_if<std::string>(&statement.values[i]))
        values[i] = text->c_str();
      if (const auto* number = std::get_if<std::int64_t>(&statement.values[i]))
        values[i] = (numbers[i] = std::to_string(*number)).c_str();
    }
    check(PQsendQueryPrepared(handle(), prepared(statement.text).c_str(), static_cast<int>(count),
                              values.data(), nullptr, nullptr, 0));
    expect(statement.sink);
  }

  /// Notes where the rows of the command just sent will go.
  void expect(const RowSink& sink) { unread_commands_.push(sink ? &sink : nullptr); }

  void sync() {
    check(PQpipelineSync(handle()));
    ++unread_syncs_;
  }

  /// Reads all that is outstanding. A null result ends each command.
  void receive() {
    while (unread_syncs_ > 0) {
      // A long answer comes in pieces.
      while (PQisBusy(handle()) != 0 && wait_(socket())) check(PQconsumeInput(handle()));
      const Result result(PQgetResult(handle()), PQclear);
      if (!result) {
        check(PQstatus(handle()) == CONNECTION_OK && !unread_commands_.empty() ? 1 : 0);
        unread_commands_.pop();
        continue;
      }
      check_result(result);
      if (PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC) --unread_syncs_;
      if (!unread_commands_.empty() && unread_commands_.front() != nullptr)
        pass_rows(result.get(), *unread_commands_.front());
    }
  }

  static void pass_rows(const PGresult* result, const RowSink& sink) {
    std::vector<std::optional<std::string_view>> cells(static_cast<size_t>(PQnfields(result)));
    for (int row = 0; row < PQntuples(result); ++row) {
      for (int column = 0; auto& cell : cells) {
        cell.emplace(PQgetvalue(result, row, column), PQgetlength(result, row, column));
        if (PQgetisnull(result, row, column++) != 0) cell.reset();
      }
      sink(cells);
    }
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  std::unordered_map<const char*, std::string> names_;
  EagerWait wait_;
  std::queue<const RowSink*> unread_commands_;
  int unread_syncs_ = 0;
};

std::set<std::string> libpq_keywords() {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse("", nullptr), PQconninfoFree);
  std::set<std::string> names;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option)
    names.insert(option->keyword);
  return names;
}

/// Those of JDBC's options that libpq spells differently.
void translate_jdbc_options(ServerUrl& url, Keywords& keywords) {
  for (const auto& [name, keyword] : {std::pair("applicationname", "application_name"),
                                      {"channelbinding", "channel_binding"},
                                      {"requireauth", "require_auth"}}) {
    if (const auto value = url.take(name)) keywords[keyword] = *value;
  }
  if (url.options.contains("sslmode")) make_lower_case(url.options["sslmode"]);
  if (url.take_flag("ssl").value_or(false)) keywords["sslmode"] = "verify-full";
  if (const auto factory = url.options.find("sslfactory"); factory != url.options.end()) {
    if (factory->second.ends_with(".NonValidatingFactory")) {
      keywords["sslmode"] = "require";
      url.options.erase(factory);
    } else if (factory->second.ends_with(".DefaultJavaSSLFactory")) {
      keywords["sslrootcert"] = "system";
      url.options.erase(factory);
    }
  }
  if (const auto schema = url.take("currentschema")) {
    url.options["options"] +=
        " -c search_path=" + absl::StrReplaceAll(*schema, {{"\\", "\\\\"}, {" ", "\\ "}});
  }
}

Keywords keywords_for(ServerUrl& url) {
  const auto join_hosts = [&](auto part) {
    return absl::StrJoin(url.hosts, ",",
                         [&](std::string* out, const auto& host) { *out += part(host); });
  };
  Keywords keywords = {{"host", join_hosts([](const auto& host) { return host.name; })},
                       {"port", join_hosts([](const auto& host) {
                          return host.port == 0 ? "" : std::to_string(host.port);
                        })},
                       {"user", url.credentials.user},
                       {"password", url.credentials.password},
                       {"connect_timeout", std::to_string(url.connect_timeout.count())},
                       {"fallback_application_name", "skep"}};
  translate_jdbc_options(url, keywords);
  for (const std::string& name : libpq_keywords()) {
    if (auto value = url.take(name)) keywords[name] = std::move(*value);
  }
  url.refuse_unknown_protection();
  keywords["dbname"] = url.database;
  keywords["client_encoding"] = "UTF8";
  keywords["target_session_attrs"] = "primary";  // A standby's answers would be stale.
  return keywords;
}

class PostgresqlServer final : public Server {
 public:
  explicit PostgresqlServer(ServerUrl url) : url_(std::move(url)), keywords_(keywords_for(url_)) {}

  [[nodiscard]] std::unique_ptr<Session> connect() const override {
    auto session = std::make_unique<PostgresqlSession>(keywords_);
    if (session->encoding() != "UTF8" && session->encoding() != "SQL_ASCII") {
      throw ServerError(Cause::kLasting, absl::StrCat("its encoding is ", session->encoding(),
                                                      ", and Skep needs a database in UTF8"));
    }
    if (keywords_.contains("options")) {
      session->run_once("SELECT current_schema(), current_setting('search_path')", [](auto row) {
        if (!row[0])
          throw ServerError(Cause::kLasting,
                            absl::StrCat("the schema ", row[1].value_or(""),
                                         " does not exist, or the user may not use it"));
      });
    }
    return session;
  }

  [[nodiscard]] bool answers() const override {
    const KeywordArrays arrays(keywords_);
    return PQpingParams(arrays.names.data(), arrays.values.data(), 0) != PQPING_NO_RESPONSE;
  }

  /// A failure to connect has no code, so this asks the server.
  [[nodiscard]] bool lacks_database(const ServerError& /*error*/) const override {
    try {
      PostgresqlSession session(keywords_for_maintenance());
      return !has_database(session);
    } catch (const ServerError&) {
      return false;
    }
  }

  void create_database() const override {
    PostgresqlSession session(keywords_for_maintenance());
    session.run_once("SELECT pg_advisory_lock(hashtext('skep database'))", nullptr);
    if (has_database(session)) return;
    session.change_schema(
        absl::StrCat("CREATE DATABASE \"", absl::StrReplaceAll(url_.database, {{"\"", "\"\""}}),
                     "\" TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C'"));
  }

  [[nodiscard]] const ServerUrl& url() const override { return url_; }
  [[nodiscard]] const Dialect& dialect() const override { return postgresql_dialect(); }

  [[nodiscard]] const Statements& statements() const override {
    static const Statements kStatements = {
        .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        .isolates_batches = true,
        .begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED",
        .begin_schema_change = {"BEGIN ISOLATION LEVEL READ COMMITTED",
                                "SELECT pg_advisory_xact_lock(hashtext('skep schema'))"},
        // It cannot be demoted without ending its sessions.
        .poll = "SELECT last_change_id, 0 FROM skep_state WHERE id = ?",
        .limit_idling =
            "SELECT set_config('idle_in_transaction_session_timeout', '60s', false),"
            " set_config('tcp_keepalives_idle', '15', false),"
            " set_config('tcp_keepalives_interval', '5', false)",
        .try_lock = "SELECT pg_try_advisory_lock(?)::int",
        .unlock = "SELECT pg_advisory_unlock(?)"};
    return kStatements;
  }

 private:
  [[nodiscard]] Keywords keywords_for_maintenance() const {
    Keywords keywords = keywords_;
    keywords["dbname"] = "postgres";
    return keywords;
  }

  bool has_database(Session& session) const {
    bool exists = false;
    session.run(std::array{Statement{"SELECT 1 FROM pg_database WHERE datname = ?",
                                     {url_.database},
                                     [&](auto /*row*/) { exists = true; }}});
    return exists;
  }

  ServerUrl url_;
  Keywords keywords_;
};

}  // namespace

std::unique_ptr<Server> postgresql_server(ServerUrl url) {
  return std::make_unique<PostgresqlServer>(std::move(url));
}

}  // namespace skep::sql
