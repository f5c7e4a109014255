#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "support/samples.h"
#include "support/wire.h"

namespace skep::bench {

using Service = hms::MetastoreClient;
using Requests = std::vector<std::string>;
using test::request;

inline constexpr int kHours = 24;
inline constexpr int kBatch = 1'000;
inline constexpr std::int16_t kAll = -1;

/// One server, and the directory where its objects go. Whatever makes an object makes its directory
/// too, or Hive would be timed on starting `chmod` processes.
class Site {
 public:
  Site(int port, std::filesystem::path root) : port_(port), root_(std::move(root)), wire_(port) {}

  [[nodiscard]] int port() const { return port_; }

  /// Throws if the reply is an exception. It lasts until the next call.
  rpc::Message run(const std::string& request);

  [[nodiscard]] std::string make_directory(const std::string& path) const;
  void create_database(const std::string& name);
  [[nodiscard]] hms::Table table(const std::string& database, const std::string& name,
                                 const test::Columns& keys = {}, size_t columns = 30) const;
  hms::Table create(hms::Table table);

  using ValuesOf = std::function<test::Strings(int)>;
  /// The partitions with these numbers, which share a few directories under their table's.
  [[nodiscard]] std::vector<hms::Partition> crowded_partitions(const hms::Table& table,
                                                               const ValuesOf& values, int first,
                                                               int end) const;

 private:
  int port_;
  std::filesystem::path root_;
  test::Wire wire_;
};

/// Throws with the server's words if the reply is an exception.
void require_success(const rpc::Message& reply);

Requests generate(int count, const std::function<std::string(int)>& make);

/// In the form that every version of Hive knows.
std::string get_table_request(const std::string& database, const std::string& name);

// Partitions by day and hour, numbered from the start of 2023.
test::Columns day_and_hour();
std::string day(int number);
test::Strings values_of(int partition);
std::string name_of(int partition);
/// A filter that 84 of them pass.
std::string mornings_of_a_week(int first_day);

}  // namespace skep::bench
