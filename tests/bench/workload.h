#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "timing.h"

namespace skep::bench {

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
  [[nodiscard]] std::vector<hms::Partition> partitions(const hms::Table& table, int first,
                                                       int count) const;
  [[nodiscard]] std::string get_table(const std::string& name) const;

  Site site_;
  bool has_get_table_ = true;
  int serial_ = 0;
};

}  // namespace skep::bench
