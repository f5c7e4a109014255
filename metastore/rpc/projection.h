#pragma once

#include <thrift/protocol/TBinaryProtocol.h>

#include <functional>
#include <string>
#include <vector>

namespace skep::rpc {

/// The fields of tables or partitions that a Hive 4 client asks for, as paths such as
/// `sd.serdeInfo.name`. With none, it wants them all.
class FieldProjection {
 public:
  /// These throw on a path that Hive does not know.
  static FieldProjection of_tables(const std::vector<std::string>& paths);
  static FieldProjection of_partitions(const std::vector<std::string>& paths);

  /// The encoding of a result, with the other fields left out of its tables and partitions.
  /// Numbers and flags always stay, because Java's objects cannot be without them.
  template <class Result>
  [[nodiscard]] std::string encode(const Result& result) const {
    return encode_with(
        [&](apache::thrift::protocol::TProtocol* protocol) { result.write(protocol); });
  }

 private:
  [[nodiscard]] std::string encode_with(
      const std::function<void(apache::thrift::protocol::TProtocol*)>& write) const;

  std::vector<std::string> paths_;
};

}  // namespace skep::rpc
