#include "store/backup.h"

#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/gzip.h"
#include "sql/sqlite.h"
#include "store/shape.h"

namespace skep::store {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& place) {
  fail(ErrorKind::kFailed, "cannot write to ", place.string(), ": ",
       std::generic_category().message(errno));
}

/// For its owner alone, and removed with this object.
class WorkDirectory {
 public:
  explicit WorkDirectory(const fs::path& parent) : path_(parent / ".skep-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) fail_to_write(parent);
  }
  WorkDirectory(const WorkDirectory&) = delete;
  WorkDirectory& operator=(const WorkDirectory&) = delete;
  ~WorkDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

void sync(const fs::path& path) {
  const FileDescriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened.valid() || ::fsync(opened.get()) != 0) fail_to_write(path);
}

bool looks_like_a_backup(const fs::path& file) {
  constexpr std::string_view kStart = "SQLite format 3";
  return gunzip_start(file, kStart.size()) == kStart;
}

std::int64_t copy_table(const Snapshot& source, Transaction& target, const std::string& table,
                        const std::vector<Shape::Column>& columns) {
  const auto list = [&](std::string_view after_name, bool has_name = true) {
    return absl::StrJoin(columns, ", ", [&](std::string* out, const Shape::Column& column) {
      absl::StrAppend(out, has_name ? column.name : "", after_name);
    });
  };
  // Others may be waiting for the lock on the one row of skep_state, so it stays.
  const bool is_state = table == "skep_state";
  if (!is_state) target.sql.execute(sql::Generated("DELETE FROM " + table), {});
  const sql::Generated write(is_state ? "UPDATE skep_state SET " + list(" = ?")
                                      : absl::StrCat("INSERT INTO ", table, " (", list(""),
                                                     ") VALUES (", list("?", false), ")"));
  std::int64_t count = 0;
  std::vector<sql::Value> values(columns.size());
  source.sql.stream(sql::Generated(absl::StrCat("SELECT ", list(""), " FROM ", table)),
                    [&](const sql::Cursor& row) {
                      for (int i = 0; const Shape::Column& column : columns) {
                        sql::Value& value = values[static_cast<size_t>(i)] = nullptr;
                        if (!row.is_null(i))
                          value = column.is_integer ? sql::Value(row.integer(i)) : row.text(i);
                        ++i;
                      }
                      target.sql.execute(write, values);
                      ++count;
                    });
  return count;
}

std::int64_t copy_store(Store& source, Store& target) {
  const Shape shape = expected_shape();
  return target.write([&](Transaction& transaction) {
    if (transaction.counters != Counters()) {
      fail(ErrorKind::kInvalidOperation, target.driver().url(),
           " is not empty, and was left untouched; restore into a new database or file, before any "
           "server is started on it");
    }
    return source.read([&](const Snapshot& snapshot) {
      std::int64_t rows = 0;
      for (const auto& [table, columns] : shape.tables)
        rows += copy_table(snapshot, transaction, table, columns);
      return rows;
    });
  });
}

}  // namespace

std::int64_t back_up(Store& store, const fs::path& file) {
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  if (fs::exists(target) &&
      !(fs::is_regular_file(target) && (fs::is_empty(target) || looks_like_a_backup(target))))
    fail(ErrorKind::kAlreadyExists, file.string(),
         " exists and is not a backup, so it was not replaced");
  const WorkDirectory work(target.parent_path());
  std::int64_t rows = 0;
  {
    Store copy(sql::open_sqlite(work.file("store"), sql::IfMissing::kCreate));
    rows = copy_store(store, copy);
  }  // Closing it moves its log into the file.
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
  const WorkDirectory work(fs::temp_directory_path());
  gunzip_file(file, work.file("store"));
  Store source(sql::open_sqlite(work.file("store"), sql::IfMissing::kFail), sql::IfMissing::kFail);
  Store target(open_target());
  return copy_store(source, target);
}

}  // namespace skep::store
