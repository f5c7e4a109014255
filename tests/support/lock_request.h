#pragma once

#include <string>

#include "support/api.h"

namespace skep::test {

/// From `etl` at `worker`. With no table, it is for the database.
inline hms::LockRequest lock_request(const std::string& database, const std::string& table,
                                     hms::LockType::type type = hms::LockType::EXCLUSIVE) {
  hms::LockRequest request;
  request.user = "etl";
  request.hostname = "worker";
  hms::LockComponent& component = request.component.emplace_back();
  component.type = type;
  component.level = table.empty() ? hms::LockLevel::DB : hms::LockLevel::TABLE;
  component.dbname = database;
  if (!table.empty()) component.__set_tablename(table);
  return request;
}

}  // namespace skep::test
