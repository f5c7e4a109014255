#include "store/ranking.h"

#include "sql/sqlite.h"

namespace skep::store {

Ranking::Ranking(bool is_distinct, std::int64_t limit)
    : sql_(sql::scratch_database()), is_distinct_(is_distinct), limit_(limit) {
  sql_->execute<"BEGIN">();
  if (is_distinct) {
    sql_->execute<"CREATE TABLE ranked (place, item PRIMARY KEY) WITHOUT ROWID">();
  } else {
    sql_->execute<"CREATE TABLE ranked (place, item)">();
  }
}

void Ranking::add(std::string_view place, std::string_view item) {
  constexpr sql::Text kInsert = "INSERT INTO ranked VALUES (?, ?)";
  if (is_distinct_) {
    sql_->execute<kInsert + sql::Text(" ON CONFLICT DO UPDATE SET place = excluded.place"
                                      " WHERE excluded.place < place")>(place, item);
  } else {
    sql_->execute<kInsert>(place, item);
  }
  constexpr std::int64_t kSlack = 1000;
  if (limit_ < 0 || ++added_since_trim_ - kSlack < limit_) return;
  added_since_trim_ = 0;
  sql_->execute<
      "DELETE FROM ranked WHERE place > (SELECT place FROM ranked ORDER BY place LIMIT 1 OFFSET "
      "?)">(limit_);
}

void Ranking::for_each(const std::function<void(std::string_view)>& visit) {
  const auto rows = sql_->query<"SELECT item FROM ranked ORDER BY place LIMIT ?">(limit_);
  while (rows->next()) visit(rows->text(0));
}

}  // namespace skep::store
