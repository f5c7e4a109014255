#pragma once

#include <skep/client.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/files/files.h"
#include "query/syntax/query.h"

namespace skep::query {

/// The protocol has no field for this, since such a table never reaches the metastore.
bool is_temporary(const hms::Table& table);
void make_temporary(hms::Table& table);

bool is_view(const hms::Table& table);

/// `database.table`
std::string full_name(const hms::Table& table);

/// The metastore as one session sees it: with a current database, and with temporary tables, which
/// hide others of the same name and are removed with this object.
class Catalog {
 public:
  Catalog(Client& client, const Files& files);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog();

  /// For what temporary tables have no part in, such as partitions.
  Client& client() { return client_; }

  [[nodiscard]] const std::string& database() const { return database_; }
  /// These throw if there is no such database.
  void use(const std::string& database);
  hms::Database require_database(const std::string& name);
  [[nodiscard]] const std::string& database_of(const ast::TableName& name) const {
    return name.database.empty() ? database_ : name.database;
  }

  std::optional<hms::Table> find_table(const ast::TableName& name);
  /// Throws, with the name's place, if there is none.
  hms::Table table(const ast::TableName& name);
  /// Sorted.
  std::vector<std::string> table_names(const std::string& database, const std::string& pattern);

  /// These go by `is_temporary`. A temporary table that names no location is given one.
  void create_table(hms::Table table);
  void alter_table(const hms::Table& before, hms::Table after, const AlterOptions& options = {});
  void drop_table(const hms::Table& table, const DropOptions& options);
  /// All of it, or the named partitions.
  void truncate_table(const hms::Table& table, const std::vector<std::string>& partition_names);

  /// One that does not exist yet, in a directory that is removed with this object.
  std::string new_temporary_location();

 private:
  class Temporaries;

  Client& client_;
  std::string database_ = "default";
  std::unique_ptr<Temporaries> temporaries_;
};

}  // namespace skep::query
