#include "query/handlers/hbase/scan.h"

#include <algorithm>
#include <set>

#include "query/handlers/hbase/decoder.h"
#include "query/value/calendar.h"
#include "query/value/order.h"

namespace skep::query::hbase {
namespace {

using hbase_wire::Row;
using Part = Place::Part;

constexpr size_t kFirstPageRows = 16;
constexpr size_t kMostPageRows = 4 * kBatchRows;
constexpr size_t kPageBytes = size_t{4} * 1024 * 1024;
/// The gateway tells no sizes. So large a guess keeps a range out of a join's hash table.
constexpr std::int64_t kGuessedRangeRows = 1'000'000;

/// Fetches the rows of some ranges, in pages that are sized by the rows before them.
class Pages {
 public:
  Pages(const Remote& remote, KeyRanges ranges, std::vector<std::string> columns)
      : gateway_(remote), ranges_(std::move(ranges)) {
    if (columns.empty()) scan_.__set_filter("FirstKeyOnlyFilter() AND KeyOnlyFilter()");
    scan_.columns = std::move(columns);
  }

  /// An empty one is the end.
  std::vector<Row> next() {
    Page page;
    while (page.rows.empty() && next_range_ < ranges_.size()) page = can_get() ? get() : scan();
    const size_t fitting = kPageBytes * page.rows.size() / (page.bytes + 1);
    const size_t grown = std::max(page_rows_, 8 * page.rows.size());
    page_rows_ = std::clamp<size_t>(std::min(fitting, grown), 1, kMostPageRows);
    return std::move(page.rows);
  }

 private:
  /// A get takes no filter, so for keys alone it would bring whole rows.
  [[nodiscard]] bool can_get() const {
    return next_range_ < ranges_.size() && ranges_[next_range_].is_one_key() &&
           !scan_.columns.empty();
  }

  Page get() {
    std::vector<std::string> keys;
    while (keys.size() < std::min(page_rows_, kMostAnswerRows) && can_get())
      keys.push_back(ranges_[next_range_++].first);
    return gateway_.get(keys, scan_.columns);
  }

  Page scan() {
    KeyRange& range = ranges_[next_range_];
    scan_.first_key = range.first;
    scan_.end_key = range.end;
    scan_.rows_per_fetch = static_cast<std::int32_t>(page_rows_);
    Page page = gateway_.scan(scan_, kPageBytes);
    if (!page.is_last) range.first = page.rows.back().key + '\0';
    // HBase takes a range that ends where it starts to mean that one key.
    if (page.is_last || range.first == range.end) ++next_range_;
    return page;
  }

  Gateway gateway_;
  KeyRanges ranges_;
  size_t next_range_ = 0;
  hbase_wire::Scan scan_;
  size_t page_rows_ = kFirstPageRows;
};

/// Takes one of the table's columns from HBase's rows.
class PlaceReader {
 public:
  PlaceReader(const Place& place, const Parameters& properties)
      : place_(&place), values_(place.value, properties), map_keys_(place.map_key, properties) {}

  void read(const Row& from, Column& column, size_t row) {
    if (place_->part == Part::kKey) {
      values_.read(from.key, column, row);
    } else if (place_->part == Part::kTime) {
      column.set_value(row, latest_time(from, column.type()));
    } else if (place_->part == Part::kFamily) {
      column.set_value(row, {entries(from)});
    } else if (const auto cell = from.cells.find(place_->cell); cell != from.cells.end()) {
      values_.read(cell->second.value, column, row);
    } else {
      column.set_null(row);
    }
  }

 private:
  static Value latest_time(const Row& from, const Type& type) {
    std::int64_t latest = 0;
    for (const auto& [name, cell] : from.cells) latest = std::max(latest, cell.time);
    return type.kind == Kind::kBigint ? Value{latest} : Value{Int128{latest} * kNanosPerMilli};
  }

  /// Hive leaves out empty cells. Of qualifiers that read as the same key, the first counts.
  Value::List entries(const Row& from) {
    std::set<Value, Ascending> keys(Ascending{&place_->map_key.type});
    Value::List found;
    for (auto at = from.cells.lower_bound(place_->cell);
         at != from.cells.end() && at->first.starts_with(place_->cell); ++at) {
      if (at->second.value.empty()) continue;
      Value key = map_keys_.read(std::string_view(at->first).substr(place_->hidden));
      if (key.is_null() || !keys.insert(key).second) continue;
      found.push_back({Value::List{std::move(key), values_.read(at->second.value)}});
    }
    return found;
  }

  const Place* place_;
  Decoder values_;
  Decoder map_keys_;
};

class SplitReader final : public RowReader {
 public:
  SplitReader(std::shared_ptr<const Mapping> mapping, const Remote& remote, const KeyRanges& ranges,
              const std::vector<size_t>& wanted)
      : mapping_(std::move(mapping)), pages_(remote, ranges, mapping_->cells_of(wanted)) {
    for (const size_t column : wanted)
      readers_.emplace_back(mapping_->places[column], mapping_->properties);
  }

  size_t read(std::span<Column> columns) override {
    if (next_row_ == page_.size()) {
      page_.clear();
      page_ = pages_.next();
      next_row_ = 0;
    }
    const size_t count = std::min(kBatchRows, page_.size() - next_row_);
    for (size_t row = 0; row < count; ++row, ++next_row_) {
      for (size_t i = 0; i < columns.size(); ++i)
        readers_[i].read(page_[next_row_], columns[i], row);
    }
    return count;
  }

 private:
  std::shared_ptr<const Mapping> mapping_;
  Pages pages_;
  std::vector<PlaceReader> readers_;
  std::vector<Row> page_;
  size_t next_row_ = 0;
};

}  // namespace

Source scan_source(std::shared_ptr<const Mapping> mapping, Remote remote,
                   std::vector<KeyRanges> splits) {
  Source source{.fields = mapping->columns, .splits = splits.size()};
  for (const KeyRanges& split : splits) {
    const bool is_of_keys = std::ranges::all_of(split, &KeyRange::is_one_key);
    source.estimated_rows += is_of_keys ? std::ssize(split) : kGuessedRangeRows;
  }
  source.open = [mapping = std::move(mapping), remote = std::move(remote),
                 splits = std::move(splits)](size_t split, const std::vector<size_t>& wanted) {
    return std::make_unique<SplitReader>(mapping, remote, splits[split], wanted);
  };
  return source;
}

}  // namespace skep::query::hbase
