#pragma once

#include <skep/tcli/hiveserver2_types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "query/value/type.h"

namespace skep::hs2 {

/// One of Hive's types, as the protocol and JDBC describe it.
struct JdbcType {
  [[nodiscard]] bool is_complex() const {
    return id >= tcli::TTypeId::ARRAY_TYPE && id <= tcli::TTypeId::USER_DEFINED_TYPE;
  }

  std::string_view name;
  tcli::TTypeId::type id;
  std::int32_t code;  ///< In `java.sql.Types`.
  // NOLINTBEGIN(readability-redundant-member-init): or -Wextra warns of the shorter rows.
  std::optional<std::int32_t> size{};    ///< The most digits, characters or bytes.
  std::optional<std::int32_t> digits{};  ///< After the point.
  // NOLINTEND(readability-redundant-member-init)
  bool is_number = false;
};

std::span<const JdbcType> jdbc_types();
/// `USER_DEFINED` for one that is unknown.
const JdbcType& jdbc_type(const query::Type& type);

tcli::TTableSchema schema_of(std::span<const query::Field> fields);

}  // namespace skep::hs2
