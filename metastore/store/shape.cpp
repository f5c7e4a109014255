#include "store/shape.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "sql/sqlite.h"

namespace skep::store {

Shape read_shape(sql::Connection& sql) {
  Shape shape;
  for (const auto rows = sql.query(sql::Generated(sql.dialect().describe_schema)); rows->next();) {
    const std::string owner = rows->string(1);
    if (rows->text(0) == "table") {
      shape.tables[owner].push_back({rows->string(2), absl::StrContains(rows->text(3), "INT")});
    } else if (rows->text(0) == "view") {
      shape.views.insert(absl::AsciiStrToUpper(owner));
    } else {
      shape.indexes.insert(absl::StrCat(owner, " (", rows->text(2), ")"));
    }
  }
  return shape;
}

Shape expected_shape(std::int64_t version) {
  const auto sql = sql::scratch_database();
  for (const std::string& statement : upgrade_statements(sql->dialect(), 0, version))
    sql->change_schema(statement);
  return read_shape(*sql);
}

}  // namespace skep::store
