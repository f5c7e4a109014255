#pragma once

#include "sql/driver.h"
#include "support/sandbox.h"

namespace skep::test {

/// A connection of its own to the sandbox's store, as someone with a SQL prompt has.
class Prompt {
 public:
  explicit Prompt(const Sandbox& sandbox)
      : driver_(sql::open_driver(sandbox.store(), sql::IfMissing::kCreate)),
        sql_(driver_->connect()) {
    run(sql_->dialect().script_preamble);
  }

  sql::Connection* operator->() const { return sql_.get(); }
  sql::Connection& operator*() const { return *sql_; }

  /// As a file under `schema/` is run.
  void run(std::string_view script) const {
    for (const std::string& statement : sql_->dialect().statements(script))
      sql_->change_schema(statement);
  }

  /// The first column.
  [[nodiscard]] std::vector<std::string> ask(const std::string& query) const {
    return sql::strings(sql_->query(sql::Generated(query)));
  }

 private:
  std::unique_ptr<sql::Driver> driver_;
  std::unique_ptr<sql::Connection> sql_;
};

/// How many rows a table of the sandbox's store has.
template <sql::Text kTable>
std::int64_t rows_in(const Sandbox& sandbox) {
  const Prompt prompt(sandbox);
  return sql::integers(prompt->query<sql::Text("SELECT count(*) FROM ") + kTable>()).front();
}

}  // namespace skep::test
