#include "query/context/catalog.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/clock.h"
#include "model/accuracy.h"
#include "model/parameters.h"
#include "model/pattern.h"
#include "query/files/confinement.h"
#include "query/files/scratch_directory.h"
#include "query/formats/table_words.h"

namespace skep::query {
namespace {

constexpr std::int64_t kTemporaryId = std::numeric_limits<std::int64_t>::min();

using Key = std::pair<std::string, std::string>;

Key key_of(const hms::Table& table) { return {table.dbName, table.tableName}; }

}  // namespace

bool is_temporary(const hms::Table& table) { return table.id == kTemporaryId; }

void make_temporary(hms::Table& table) { table.id = kTemporaryId; }

bool is_view(const hms::Table& table) { return table.tableType == table_type::kView; }

std::string full_name(const hms::Table& table) {
  return absl::StrCat(table.dbName, ".", table.tableName);
}

/// Only files in its own directory are ever removed: it has no trash, and cannot tell who else uses
/// a location that a statement names.
class Catalog::Temporaries {
 public:
  explicit Temporaries(const Files& files) : files_(files) {}

  [[nodiscard]] const std::map<Key, hms::Table>& tables() const { return tables_; }

  std::string new_location() {
    if (!directory_) directory_.emplace(kTemporaryTablesPrefix, "temporary tables");
    return locations_.emplace_back(
        files_.qualify(absl::StrCat("file:", directory_->path(), "/", locations_.size())));
  }

  void add(hms::Table table) {
    refuse_taken(table);
    if (table.sd.location.empty()) table.sd.__set_location(new_location());
    files_.create_directory(table.sd.location);
    table.createTime = now_seconds();
    tables_.emplace(key_of(table), table);
  }

  void replace(const hms::Table& before, const hms::Table& after) {
    if (key_of(before) != key_of(after)) refuse_taken(after);
    tables_.erase(key_of(before));
    tables_.emplace(key_of(after), after);
  }

  void remove(const hms::Table& table) {
    if (holds_files_of(table)) files_.remove(table.sd.location);
    tables_.erase(key_of(table));
  }

  void truncate(const hms::Table& table) {
    if (!holds_files_of(table)) {
      fail(ErrorKind::kUnsupported,
           "Truncating a temporary table that has a LOCATION is not supported");
    }
    files_.remove(table.sd.location);
    files_.create_directory(table.sd.location);
    for (const char* key : {kAccuracy, kFileCount, kRowCount, kTotalSize})
      tables_.at(key_of(table)).parameters.erase(key);
  }

 private:
  void refuse_taken(const hms::Table& table) const {
    if (tables_.contains(key_of(table)))
      fail(ErrorKind::kAlreadyExists, "Temporary table ", full_name(table), " already exists");
  }

  [[nodiscard]] bool holds_files_of(const hms::Table& table) const {
    return std::ranges::find(locations_, table.sd.location) != locations_.end();
  }

  const Files& files_;
  std::optional<ScratchDirectory> directory_;
  std::vector<std::string> locations_;
  std::map<Key, hms::Table> tables_;
};

Catalog::Catalog(Client& client, const Files& files)
    : client_(client), temporaries_(std::make_unique<Temporaries>(files)) {}

Catalog::~Catalog() = default;

void Catalog::use(const std::string& database) { database_ = require_database(database).name; }

hms::Database Catalog::require_database(const std::string& name) {
  try {
    return client_.get_database(name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
    fail(ErrorKind::kNoSuchObject, "Database does not exist: ", name);
  }
}

std::optional<hms::Table> Catalog::find_table(const ast::TableName& name) {
  const auto temporary = temporaries_->tables().find({database_of(name), name.table});
  if (temporary != temporaries_->tables().end()) return temporary->second;
  try {
    return client_.get_table(database_of(name), name.table);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
    return std::nullopt;
  }
}

hms::Table Catalog::table(const ast::TableName& name) {
  std::optional<hms::Table> found = find_table(name);
  if (!found) {
    fail_at(name.place, ErrorKind::kNoSuchObject, "Table not found '", database_of(name), ".",
            name.table, "'");
  }
  return std::move(*found);
}

std::vector<std::string> Catalog::table_names(const std::string& database,
                                              const std::string& pattern) {
  std::vector<std::string> names = client_.table_names(database, pattern);
  const Pattern wanted = Pattern::for_names(pattern);
  for (const auto& [key, table] : temporaries_->tables()) {
    if (key.first == database && wanted.matches(key.second)) names.push_back(key.second);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void Catalog::create_table(hms::Table table) {
  if (is_temporary(table)) {
    temporaries_->add(std::move(table));
  } else {
    client_.create_table(std::move(table));
  }
}

void Catalog::alter_table(const hms::Table& before, hms::Table after, const AlterOptions& options) {
  if (is_temporary(before)) {
    temporaries_->replace(before, after);
  } else {
    client_.alter_table(before.dbName, before.tableName, std::move(after), options);
  }
}

void Catalog::drop_table(const hms::Table& table, const DropOptions& options) {
  if (is_temporary(table)) {
    temporaries_->remove(table);
  } else {
    client_.drop_table(table.dbName, table.tableName, options);
  }
}

void Catalog::truncate_table(const hms::Table& table,
                             const std::vector<std::string>& partition_names) {
  if (is_temporary(table)) {
    temporaries_->truncate(table);
  } else {
    client_.truncate_table(table.dbName, table.tableName, partition_names);
  }
}

std::string Catalog::new_temporary_location() { return temporaries_->new_location(); }

}  // namespace skep::query
