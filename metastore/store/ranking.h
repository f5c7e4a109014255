#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "sql/connection.h"

namespace skep::store {

/// Puts any number of items in order, in bounded memory: what does not fit goes to a temporary
/// file.
class Ranking {
 public:
  /// With `is_distinct`, an item that comes more than once keeps only its first place. A negative
  /// `limit` is none.
  Ranking(bool is_distinct, std::int64_t limit);

  /// Places compare byte by byte, and no two may be equal.
  void add(std::string_view place, std::string_view item);

  /// The first ones, up to the limit.
  void for_each(const std::function<void(std::string_view)>& visit);

 private:
  std::unique_ptr<sql::Connection> sql_;
  bool is_distinct_;
  std::int64_t limit_;
  std::int64_t added_since_trim_ = 0;
};

}  // namespace skep::store
