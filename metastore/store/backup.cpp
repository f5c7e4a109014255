#include "store/backup.h"

#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/gzip.h"
#include "base/work_directory.h"
#include "sql/sqlite.h"
#include "store/shape.h"

namespace skep::store {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& place) {
  fail(ErrorKind::kFailed, "cannot write to ", place.string(), ": ",
       std::generic_category().message(errno));
}

WorkDirectory work_directory_in(const fs::path& parent) {
  return {parent, {"store", "store-wal", "store-shm", "store-journal", "packed"}};
}

void sync(const fs::path& path) {
  const FileDescriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened.valid() || ::fsync(opened.get()) != 0) fail_to_write(path);
}

bool looks_like_a_backup(const fs::path& file) {
  constexpr std::string_view kStart = "SQLite format 3";
  return gunzip_start(file, kStart.size()) == kStart;
}

std::int64_t copy_table(sql::Connection& source, sql::Connection& target, const std::string& table,
                        const std::vector<Shape::Column>& columns) {
  const auto list = [&](std::string_view after_name, bool has_name = true) {
    return absl::StrJoin(columns, ", ", [&](std::string* out, const Shape::Column& column) {
      absl::StrAppend(out, has_name ? column.name : "", after_name);
    });
  };
  // Others may be waiting for the lock on the one row of skep_state, so it stays.
  const bool is_state = table == "skep_state";
  if (!is_state) target.execute(sql::Generated("DELETE FROM " + table), {});
  const sql::Generated write(is_state ? "UPDATE skep_state SET " + list(" = ?")
                                      : absl::StrCat("INSERT INTO ", table, " (", list(""),
                                                     ") VALUES (", list("?", false), ")"));
  std::int64_t count = 0;
  std::vector<sql::Value> values(columns.size());
  source.stream(sql::Generated(absl::StrCat("SELECT ", list(""), " FROM ", table)),
                [&](const sql::Cursor& row) {
                  for (int i = 0; const Shape::Column& column : columns) {
                    sql::Value& value = values[static_cast<size_t>(i)] = nullptr;
                    if (!row.is_null(i))
                      value = column.is_integer ? sql::Value(row.integer(i)) : row.text(i);
                    ++i;
                  }
                  target.execute(write, values);
                  ++count;
                });
  return count;
}

/// Both must be in a transaction.
std::int64_t copy_rows(sql::Connection& source, sql::Connection& target, std::int64_t version) {
  std::int64_t rows = 0;
  for (const auto& [table, columns] : expected_shape(version).tables)
    rows += copy_table(source, target, table, columns);
  return rows;
}

std::int64_t copy_to_file(sql::Driver& store, const std::string& file) {
  const auto source = store.connect();
  source->begin_read();
  const std::int64_t version = schema_version(store, *source);
  if (version == 0) fail(ErrorKind::kFailed, "there is no store at ", store.url());
  const auto driver = sql::open_sqlite(file, sql::IfMissing::kCreate);
  const auto copy = driver->connect();
  copy->begin_schema_change();
  for (const std::string& statement : upgrade_statements(copy->dialect(), 0, version))
    copy->change_schema(statement);
  const std::int64_t rows = copy_rows(*source, *copy, version);
  copy->commit();
  return rows;
}

}  // namespace

std::int64_t back_up(sql::Driver& store, const fs::path& file) {
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  if (fs::exists(target) &&
      !(fs::is_regular_file(target) && (fs::is_empty(target) || looks_like_a_backup(target))))
    fail(ErrorKind::kAlreadyExists, file.string(),
         " exists and is not a backup, so it was not replaced");
  const WorkDirectory work = work_directory_in(target.parent_path());
  const std::int64_t rows = copy_to_file(store, work.file("store"));
  // Closing it has moved its log into the file, or else failed in silence.
  if (fs::exists(work.file("store-wal")))
    fail(ErrorKind::kFailed, "cannot finish the backup in ", target.parent_path().string(),
         "; is the disk full?");
  gzip_file(work.file("store"), work.file("packed"));
  fs::permissions(work.file("packed"), fs::perms::owner_read | fs::perms::owner_write);
  sync(work.file("packed"));
  fs::rename(work.file("packed"), target);
  sync(target.parent_path());
  return rows;
}

std::int64_t restore(const fs::path& file,
                     const std::function<std::unique_ptr<sql::Driver>()>& open_target) {
  if (!looks_like_a_backup(file))
    fail(ErrorKind::kInvalidInput, file.string(), " is damaged, or was not made by `skep backup`");
  const WorkDirectory work = work_directory_in(fs::temp_directory_path());
  gunzip_file(file, work.file("store"));
  auto unpacked = sql::open_sqlite(work.file("store"), sql::IfMissing::kFail);
  if (schema_version(*unpacked, *unpacked->connect()) == 0)
    fail(ErrorKind::kInvalidInput, file.string(), " holds no store");
  Store source(std::move(unpacked));
  Store target(open_target());
  return target.write([&](Transaction& transaction) {
    if (transaction.counters() != Counters()) {
      fail(ErrorKind::kInvalidOperation, target.driver().url(),
           " is not empty, and was left untouched; restore into a new database or file, before "
           "any server is started on it");
    }
    return source.read([&](const Snapshot& snapshot) {
      return copy_rows(snapshot.sql, transaction.sql, latest_schema_version());
    });
  });
}

}  // namespace skep::store
