#pragma once

#include <skep/hbase/hbase_types.h>

#include <chrono>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "query/engine/engine.h"

namespace skep::query::hbase {

/// The name of the setting, and of the table property that comes before it.
inline constexpr const char* kGatewayKey = "skep.hbase.gateway";

/// Where a table is, for one statement.
struct Remote {
  std::string gateway;  ///< [thrift://]HOST[:PORT][?transport=framed&protocol=compact]
  std::string table;
  std::chrono::milliseconds timeout{};
  const Execution* execution = nullptr;  ///< Cancelling it ends a wait for an answer.
};

struct Page {
  void add(std::vector<hbase_wire::Row> more);

  std::vector<hbase_wire::Row> rows;
  size_t bytes = 0;      ///< About what they take in memory.
  bool is_last = false;  ///< Of its scan.
};

/// The most rows in one answer, which bounds the harm of rows that are suddenly large.
inline constexpr size_t kMostAnswerRows = 256;

/// One table at HBase's Thrift gateway. It connects at the first call, and again if the gateway has
/// hung up since the last. Its errors name the gateway.
class Gateway {
 public:
  /// Throws if the address is missing or ill formed.
  explicit Gateway(Remote remote);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  /// "the HBase table T at thrift://HOST:PORT".
  [[nodiscard]] std::string name() const;

  /// The first key of each region. There are none if the table does not exist.
  std::vector<std::string> regions();
  std::set<std::string> families();
  void create(const std::set<std::string>& families);
  void remove();

  /// Those of the rows that have any of the columns.
  Page get(const std::vector<std::string>& keys, const std::vector<std::string>& columns);
  /// The first `rows_per_fetch` rows, or fewer once they take `most_bytes`. No scanner stays open,
  /// so a slow reader has none to lose.
  Page scan(const hbase_wire::Scan& scan, size_t most_bytes);
  void put(const std::vector<hbase_wire::RowPut>& rows, std::int64_t time);

 private:
  struct Endpoint;
  struct Connection;

  template <class Call>
  auto ask(bool changes, const Call& call);
  void connect();
  /// Throws what is being handled as an `Error`.
  [[noreturn]] void explain_failure(bool changes);

  Remote remote_;
  std::unique_ptr<Endpoint> endpoint_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace skep::query::hbase
