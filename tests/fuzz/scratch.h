#pragma once

#include <skep/client.h>

#include <cstdlib>
#include <filesystem>

#include "server/local_transport.h"
#include "target.h"

namespace skep::test {

/// A temporary directory, removed with this object.
class Scratch {
 public:
  Scratch() { ensure(mkdtemp(path_.data()) != nullptr, "a temporary directory can be made"); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

  /// For a metastore in it, with more settings on top.
  [[nodiscard]] Settings settings(std::vector<Property> more = {}) const {
    more.insert(more.begin(), {{"skep.store", "sqlite:" + file("catalog.db")},
                               {"hive.metastore.warehouse.dir", file("warehouse")},
                               {"skep.audit.enabled", "false"}});
    return Settings::from(more);
  }

 private:
  std::string path_ = (std::filesystem::temp_directory_path() / "skep-fuzz-XXXXXX").string();
};

/// Makes the table `db.t`, with the partition `day=x`.
inline void fill(server::Metastore& metastore) {
  Client client(server::connect_locally(metastore));
  const hms::Table table = sample_table("db", "t", {column("day", "string")});
  client.create_database(sample_database("db"));
  client.create_table(table);
  client.add_partitions({sample_partition(table, {"x"})});
}

}  // namespace skep::test
