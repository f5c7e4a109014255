#include "sql/sqlite.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <chrono>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <thread>
#include <unordered_map>

#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/temporary_file.h"

namespace skep::sql {
namespace {

namespace fs = std::filesystem;

// SQLite's own waits grow to 100 ms, which lets a busy process starve another.
constexpr std::chrono::microseconds kBusyPause(200);
constexpr int kBusyAttempts = std::chrono::minutes(1) / kBusyPause;

int wait_while_busy(void* /*context*/, int attempts) {
  std::this_thread::sleep_for(kBusyPause);
  return attempts < kBusyAttempts ? 1 : 0;
}

void check(sqlite3* database, int status) {
  if (status == SQLITE_OK) return;
  const std::string_view file = absl::NullSafeStringView(sqlite3_db_filename(database, "main"));
  if (file.empty()) temporary_file_failed(sqlite3_errmsg(database));
  fail(ErrorKind::kFailed, "the store ", file, " failed: ", sqlite3_errmsg(database));
}

class Statement final : public Cursor {
 public:
  Statement(sqlite3* database, const char* text) {
    sqlite3_stmt* prepared = nullptr;
    check(database,
          sqlite3_prepare_v3(database, text, -1, SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
    handle_.reset(prepared);
  }

  [[nodiscard]] bool is_running() const { return is_running_; }

  Rows start(std::span<const Value> values) {
    is_running_ = true;
    Rows rows(this);
    int position = 0;
    for (const Value& value : values) check(database(), bind(++position, value));
    return rows;
  }

  bool next() override {
    const int status = sqlite3_step(handle_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) check(database(), status);
    return status == SQLITE_ROW;
  }

  [[nodiscard]] bool is_null(int column) const override {
    return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
  }

  [[nodiscard]] std::int64_t integer(int column) const override {
    return sqlite3_column_int64(handle_.get(), column);
  }

  [[nodiscard]] std::string_view text(int column) const override {
    // Asking for text would make SQLite copy the value to end it with a NUL.
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {bytes, static_cast<size_t>(sqlite3_column_bytes(handle_.get(), column))};
  }

  void finish() noexcept override {
    sqlite3_reset(handle_.get());
    is_running_ = false;
  }

 private:
  [[nodiscard]] sqlite3* database() const { return sqlite3_db_handle(handle_.get()); }

  int bind(int position, const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      return sqlite3_bind_int64(handle_.get(), position, *number);
    }
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      return sqlite3_bind_text64(handle_.get(), position, text->empty() ? "" : text->data(),
                                 text->size(), SQLITE_STATIC, SQLITE_UTF8);
    }
    return sqlite3_bind_null(handle_.get(), position);
  }

  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> handle_{nullptr, sqlite3_finalize};
  bool is_running_ = false;
};

class SqliteConnection final : public Connection {
 public:
  explicit SqliteConnection(const fs::path& file) {
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(file.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    if (status != SQLITE_OK) {
      fail(ErrorKind::kFailed, "cannot open the store ", file.string(), ": ",
           std::generic_category().message(sqlite3_system_errno(opened)));
    }
    sqlite3_busy_handler(opened, wait_while_busy, nullptr);
    run("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = OFF;"
        "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864");
  }

  void begin_read() override { execute<"BEGIN">(); }
  void begin_glance() override { begin_read(); }

  void begin_write() override {
    if (!std::exchange(has_written_, true)) use_write_ahead_log();
    execute<"BEGIN IMMEDIATE">();
  }

  void commit() override { execute<"COMMIT">(); }

  void rollback() override {
    if (sqlite3_get_autocommit(handle_.get()) == 0) execute<"ROLLBACK">();
  }

  void foresee(absl::FunctionRef<void()> /*look_ups*/) override {}

  void stream(const Generated& query, const RowVisitor& visit) override {
    for (const Rows rows = start(query.text(), {}); rows->next();) visit(*rows);
  }

  [[nodiscard]] const Dialect& dialect() const override { return sqlite_dialect(); }
  void begin_schema_change() override { begin_write(); }
  void change_schema(const std::string& statement) override { run(statement); }
  [[nodiscard]] std::int64_t session() const override { return session_; }

  PendingVersion ask_for_version() override {
    const Rows row = query<"PRAGMA data_version">();
    row->next();
    return [version = Version{session_, row->integer(0)}] { return version; };
  }

 private:
  Rows start(const char* text, std::span<const Value> values) override {
    auto [candidate, end] = statements_.equal_range(text);
    while (candidate != end && candidate->second.is_running()) ++candidate;
    if (candidate == end) {
      candidate = statements_.emplace(std::piecewise_construct, std::tuple(text),
                                      std::tuple(handle_.get(), text));
    }
    return candidate->second.start(values);
  }

  void submit(const char* text, std::span<const Value> values) override {
    start(text, values)->next();
  }

  [[nodiscard]] bool locks_rows() const override { return false; }

  int try_run(const std::string& script) {
    return sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr);
  }

  void run(const std::string& script) { check(handle_.get(), try_run(script)); }

  /// Left until the first write, so that a file that is not ours is refused untouched.
  void use_write_ahead_log() {
    // When two processes switch a new file at once, one fails without calling the busy handler.
    int status = SQLITE_BUSY;
    for (int attempt = 0; status == SQLITE_BUSY; ++attempt) {
      status = try_run("PRAGMA journal_mode = WAL");
      if (status == SQLITE_BUSY && wait_while_busy(nullptr, attempt) == 0) break;
    }
    check(handle_.get(), status);
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::unordered_multimap<const char*, Statement> statements_;
  const std::int64_t session_ = new_session_number();
  bool has_written_ = false;
};

/// A lock on one byte of a file beside the store. The kernel drops it with the descriptor.
class FileLease final : public Lease {
 public:
  explicit FileLease(FileDescriptor file) : file_(std::move(file)) {}

  bool is_held() override { return true; }

 private:
  FileDescriptor file_;
};

class SqliteDriver final : public Driver {
 public:
  explicit SqliteDriver(fs::path file) : file_(std::move(file)) {}

  std::unique_ptr<Connection> connect() override {
    return std::make_unique<SqliteConnection>(file_);
  }

  std::unique_ptr<Lease> try_lease(std::int64_t number) override {
    const std::string path = file() + "-leases";
    FileDescriptor leases(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!leases.valid()) leases = create_like_store(path);
    struct flock lock = {};
    lock.l_type = F_WRLCK;
    lock.l_start = number;
    lock.l_len = 1;
    if (leases.valid()) {
      if (::fcntl(leases.get(), F_OFD_SETLK, &lock) == 0) {
        return std::make_unique<FileLease>(std::move(leases));
      }
      if (errno == EAGAIN || errno == EACCES) return nullptr;
    }
    fail(ErrorKind::kFailed, "cannot lock ", path, ": ", std::generic_category().message(errno));
  }

  [[nodiscard]] std::chrono::milliseconds lease_grace() const override { return {}; }
  /// Each has descriptors and a page cache of its own.
  [[nodiscard]] size_t most_readers() const override { return 32; }
  [[nodiscard]] std::string url() const override { return "sqlite:" + file(); }
  [[nodiscard]] std::string file() const override { return file_.string(); }

 private:
  /// With the store's owner and mode, so that a command run as root does not lock the server out.
  [[nodiscard]] FileDescriptor create_like_store(const std::string& path) const {
    struct stat store = {};
    if (::stat(file_.c_str(), &store) != 0) return FileDescriptor(-1);
    FileDescriptor made(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, store.st_mode));
    if (made.valid()) {
      std::ignore = ::fchmod(made.get(), store.st_mode);
      std::ignore = ::fchown(made.get(), store.st_uid, store.st_gid);
    }
    return made;
  }

  fs::path file_;
};

void configure_library() {
  static std::once_flag configured;
  std::call_once(configured, [] {
    // Its statistics put one mutex around every allocation of every connection.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_temp_directory = sqlite3_mprintf("%s", temporary_directory().c_str());
  });
}

/// Table parameters hold passwords at times, so a new store is for its owner alone.
void create_private_file(const fs::path& file) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (!error && ::mknod(file.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) != 0 && errno != EEXIST) {
    error.assign(errno, std::generic_category());
  }
  if (error)
    fail(ErrorKind::kFailed, "cannot create the store ", file.string(), ": ", error.message());
}

}  // namespace

std::unique_ptr<Driver> open_sqlite(std::string_view path, IfMissing if_missing) {
  configure_library();
  if (path.empty() || path == ":memory:") {
    fail(ErrorKind::kInvalidInput, "the store must be a file: sqlite:PATH");
  }
  std::error_code error;
  // Processes that reach the file by different links must agree on the files beside it.
  const fs::path file = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail(ErrorKind::kFailed, "cannot open the store ", path, ": ", error.message());
  if (!fs::exists(file)) {
    if (if_missing == IfMissing::kFail) {
      fail(ErrorKind::kFailed, "there is no store at ", file.string(),
           "; `skep serve` creates one, and --store or --uri names another");
    }
    create_private_file(file);
  }
  return std::make_unique<SqliteDriver>(file);
}

std::unique_ptr<Connection> scratch_database() {
  configure_library();
  std::unique_ptr<Connection> scratch = std::make_unique<SqliteConnection>("");
  scratch->execute<"PRAGMA temp_store = FILE">();
  scratch->execute<"PRAGMA journal_mode = OFF">();
  return scratch;
}

const Dialect& sqlite_dialect() {
  static const Dialect kDialect = {
      .spellings = {{"id", "INTEGER PRIMARY KEY"},
                    {"(word|name|key|text)", "TEXT"},
                    {"clustered", "WITHOUT ROWID"},
                    {R"(of \w+)", ""},
                    {R"((?:inner_)?view (\S+))", R"(DROP VIEW IF EXISTS \1; CREATE VIEW \1)"},
                    {R"((?:json|readable) (\S+))", R"(\1)"},
                    {R"((?:string|integer|boolean) (\S+) (\S+))", R"((\1 ->> '$.\2'))"},
                    {R"(object (\S+) (\S+))", R"((\1 -> '$.\2'))"},
                    {R"((?:members|items) (\S+))", R"(json_each(\1) e)"},
                    {"member_key|item_position", "e.key"},
                    {R"(member_value \S+|item_string)", "e.value"}},
      .list_tables = "SELECT name FROM sqlite_schema WHERE type = 'table'",
      .describe_schema = R"(
        SELECT 'table', t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table'
        UNION ALL SELECT 'view', name, '', '' FROM sqlite_schema WHERE type = 'view'
        UNION ALL
        SELECT 'index', t.name, (SELECT group_concat(name) FROM pragma_index_info(i.name)), ''
        FROM sqlite_schema t, pragma_index_list(t.name) i WHERE t.type = 'table'
        UNION ALL
        SELECT 'index', t.name, c.name, '' FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.pk = 1 AND c.type = 'INTEGER')"};
  return kDialect;
}

}  // namespace skep::sql
