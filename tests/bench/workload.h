#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "support/samples.h"
#include "support/wire.h"

namespace skep::bench {

using Requests = std::vector<std::string>;

struct ReadCase {
  std::string name;
  Requests requests;  ///< Each call picks one at random.
  int clients = 1;
  int elements = -1;  ///< How long the list in every reply must be; negative if it is no list.
  bool is_list_wrapped = false;
};

struct WriteCase {
  std::string name;
  /// Makes the requests of one round, and their directories, which is not timed.
  std::function<Requests()> next_round;
};

/// One server's copy of the base catalog, and the calls that are timed on it: 500 tables of 30
/// columns, and one more with 10,000 partitions by day and hour. Writes go to another database.
class Workload {
 public:
  /// Fills the server, with directories under `root`.
  Workload(int port, std::filesystem::path root);

  /// The same for every server, but that Hive 4 has `get_table` only as `get_table_req`.
  [[nodiscard]] std::vector<ReadCase> reads() const;
  std::vector<WriteCase> writes();

  /// Alters of tables that no read is about.
  Requests alterations();

 private:
  [[nodiscard]] std::string make_directory(const std::string& path) const;
  [[nodiscard]] hms::Table table(const std::string& database, const std::string& name,
                                 const test::Columns& keys = {}) const;
  [[nodiscard]] hms::Table create_partitioned_table(const std::string& database,
                                                    const std::string& name) const;
  [[nodiscard]] std::vector<hms::Partition> partitions(const hms::Table& table, int first,
                                                       int count) const;
  [[nodiscard]] std::string get_table(const std::string& name) const;
  void run(const std::string& request) const;

  int port_;
  std::filesystem::path root_;
  bool has_get_table_ = true;
  int serial_ = 0;
};

/// Throws with the server's words if the reply is an exception.
void require_success(const rpc::Message& reply);

}  // namespace skep::bench
