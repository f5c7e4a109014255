#pragma once

#include <random>

#include "site.h"

namespace skep::bench {

/// A catalog with some of everything, and a client that calls it. All that it holds grows with its
/// size, but for the wide table and the heavy one.
class Shop : public Site {
 public:
  static constexpr const char* kDatabase = "shop";
  static constexpr int kTablesPerSize = 50;
  static constexpr int kPartitionsPerSize = 240;
  /// Of functions, keys, grants, locks, open transactions, and partitions with statistics.
  static constexpr int kOthersPerSize = 10;
  /// How many partitions a call about several is about. At least these have statistics.
  static constexpr int kSeveral = 100;

  /// Told of each timed call.
  using Listener = std::function<void(const std::string& name, std::string request,
                                      const rpc::Message& reply, double seconds)>;

  /// Clients with different numbers can work at once.
  Shop(int port, std::filesystem::path root, int client = 0);

  /// Adds to the server's catalog, or with `only_in_mind` takes it that another client has.
  void grow_to(int size, bool only_in_mind = false);

  rpc::Message time(const std::string& name, std::string request);
  /// Named after its method.
  rpc::Message time(std::string request);

  /// A name that no other client has.
  [[nodiscard]] std::string own(std::string_view stem) const;
  /// At random, the number of one of the things of which there are this many for each size.
  int pick(int per_size);
  /// The name of one of the first of those tables.
  std::string pick_table(int per_size = kTablesPerSize);

  [[nodiscard]] std::vector<hms::Partition> varied_partitions(const hms::Table& table, int first,
                                                              int end) const;

  Listener listener;
  const hms::Table events;     ///< By day and hour
  const hms::Table five_keys;  ///< By `five_values`
  const hms::Table varied;     ///< Each partition has columns of its own.
  const hms::Table wide;       ///< 2,000 columns
  const hms::Table heavy;      ///< 1 MB of properties

 private:
  void add_fixed_part();
  void add_other(int number);

  int client_;
  int size_ = 0;
  std::minstd_rand random_;
};

/// The result in a reply, which must be a struct.
template <class Result>
Result result_in(const rpc::Message& reply) {
  constexpr size_t kFieldHeader = 3;
  std::string bytes(reply.body.substr(kFieldHeader));
  Encoder::Protocol protocol(std::make_shared<Encoder::Buffer>(
      reinterpret_cast<std::uint8_t*>(bytes.data()), static_cast<std::uint32_t>(bytes.size())));
  Result result;
  result.read(static_cast<apache::thrift::protocol::TProtocol*>(&protocol));
  return result;
}

test::Strings five_values(int partition);
test::Strings partition_names(int first, int end);

/// For `analyzed_columns`, of the table or of one of its partitions.
hms::ColumnStatistics statistics_for(const hms::Table& table, const std::string& partition = "");
test::Strings analyzed_columns();

// Requests, about tables in the shop's database.
std::string set_statistics(const hms::Table& table, int first_partition, int end);
std::string add_primary_key(const std::string& table);
std::string change_grant(hms::GrantRevokeType::type change, const std::string& table,
                         const std::string& user);
std::string lock_table(const std::string& table, hms::LockType::type type, std::int64_t txn = 0);
std::string open_txns(int count);

hms::HiveObjectRef table_object(const std::string& table);

}  // namespace skep::bench
