#include "sql/batch.h"

#include <algorithm>

#include "sql/text.h"

namespace skep::sql {
namespace {

constexpr size_t kMostStatements = 2048;
constexpr size_t kMostBytes = size_t{1} << 20U;
constexpr std::string_view kValues = " VALUES ";

/// The schema has no foreign keys or triggers, so the order of such statements does not matter.
bool inserts_one_row(const Statement& statement) {
  const std::string_view text = statement.text;
  return text.starts_with("INSERT INTO ") && text.find(kValues) != std::string_view::npos;
}

/// Few sizes, because each is a statement for the server to keep prepared.
size_t rows_to_join(size_t available) {
  if (available >= 64) return 64;
  return std::min<size_t>(available, 8);
}

}  // namespace

size_t bytes_of(const Statement& statement) {
  size_t bytes = 0;
  for (const Statement::Bound& value : statement.values) {
    const auto* text = std::get_if<std::string>(&value);
    bytes += sizeof(std::int64_t) + (text != nullptr ? text->size() : 0);
  }
  return bytes;
}

bool Batch::is_full() const {
  return statements_.size() >= kMostStatements || bytes_ >= kMostBytes;
}

void Batch::add(Statement statement) {
  bytes_ += bytes_of(statement);
  statements_.push_back(std::move(statement));
}

void Batch::clear() {
  statements_.clear();
  bytes_ = 0;
}

std::vector<Statement> Batch::take() {
  std::vector<Statement> taken;
  for (auto first = statements_.begin(); first != statements_.end();) {
    const auto end = std::find_if_not(first, statements_.end(), inserts_one_row);
    if (first == end) {
      taken.push_back(std::move(*first++));
      continue;
    }
    std::ranges::stable_sort(first, end, {}, &Statement::text);
    while (first != end) {
      const auto other = std::ranges::upper_bound(first, end, first->text, {}, &Statement::text);
      join_inserts({first, other}, taken);
      first = other;
    }
  }
  clear();
  return taken;
}

void Batch::join_inserts(std::span<Statement> alike, std::vector<Statement>& joined) {
  while (!alike.empty()) {
    size_t small = 0;
    while (small < alike.size() && small < 64 && bytes_of(alike[small]) < kMostBytes) ++small;
    const size_t rows = std::max<size_t>(rows_to_join(small), 1);
    Statement& statement = joined.emplace_back(text_for(alike.front().text, rows));
    for (Statement& row : alike.first(rows))
      std::ranges::move(row.values, std::back_inserter(statement.values));
    alike = alike.subspan(rows);
  }
}

const char* Batch::text_for(const char* insert, size_t rows) {
  if (rows == 1) return insert;
  const char*& known = joined_texts_[{insert, rows}];
  if (known == nullptr) {
    std::string text = insert;
    const std::string row = "," + text.substr(text.find(kValues) + kValues.size());
    for (size_t i = 1; i < rows; ++i) text += row;
    known = Generated(std::move(text)).text();
  }
  return known;
}

}  // namespace skep::sql
