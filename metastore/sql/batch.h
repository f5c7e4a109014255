#pragma once

#include <map>
#include <vector>

#include "sql/server.h"

namespace skep::sql {

/// Statements that wait to be sent together.
class Batch {
 public:
  [[nodiscard]] bool empty() const { return statements_.empty(); }
  [[nodiscard]] bool is_full() const;

  void add(Statement statement);
  void clear();

  /// Empties the batch. Among neighbouring inserts, those into one table become one statement.
  std::vector<Statement> take();

 private:
  void join_inserts(std::span<Statement> alike, std::vector<Statement>& joined);
  const char* text_for(const char* insert, size_t rows);

  std::vector<Statement> statements_;
  size_t bytes_ = 0;
  std::map<std::pair<const char*, size_t>, const char*> joined_texts_;
};

/// What the statement's values take.
size_t bytes_of(const Statement& statement);

}  // namespace skep::sql
