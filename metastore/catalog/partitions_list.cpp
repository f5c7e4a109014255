// Listings of partitions' names and values in an order that the caller chooses.

#include <skep/partition_name.h>

#include <set>

#include "catalog/partitions.h"
#include "model/partition_order.h"
#include "store/documents.h"
#include "store/ranking.h"
#include "store/selection.h"

namespace skep::catalog {
namespace {

using Row = std::vector<std::string>;

/// Takes the values of some keys out of partitions' names.
class Picker {
 public:
  Picker(const PartitionKeys& keys, const std::vector<std::string>& wanted) {
    positions_.reserve(wanted.size());
    for (const std::string& key : wanted) positions_.push_back(key_position(keys, key));
  }

  [[nodiscard]] Row values_in(std::string_view name) const {
    const auto parts = parse_partition_name(name);
    Row row;
    row.reserve(positions_.size());
    for (const size_t position : positions_) row.push_back(parts.at(position).second);
    return row;
  }

  /// The start of the name that holds all those keys, with its slash. Empty if that is all of it.
  [[nodiscard]] std::string_view start_of(std::string_view name) const {
    size_t end = 0;
    for (size_t key = 0; key <= std::ranges::max(positions_); ++key) end = name.find('/', end) + 1;
    return name.substr(0, end);
  }

  /// Then equal rows are neighbours.
  [[nodiscard]] bool takes_leading_keys() const {
    return std::set(positions_.begin(), positions_.end()).size() > std::ranges::max(positions_);
  }

 private:
  std::vector<size_t> positions_;
};

SortKey place_of(std::string_view name, const Picker& picker, const Partitions::Values& wanted) {
  SortKey place;
  if (!wanted.order.empty()) {
    for (const std::string& value : picker.values_in(name)) place.add(value, wanted.is_descending);
  }
  place.add(name, wanted.is_descending);
  return place;
}

bool is_everything(const Selection& selection) {
  return !selection.names && selection.filter.selects_all();
}

/// Until `visit` returns false. Only a table's every name can be read backwards.
void walk_names(const Snapshot& snapshot, const store::TableOutline& table,
                const Selection& selection, bool is_backwards, const store::NameVisitor& visit) {
  if (!is_everything(selection)) {
    bool wants_more = true;
    store::select_partition_names(snapshot, table, selection, [&](std::string_view name) {
      wants_more = wants_more && visit(name);
    });
    return;
  }
  if (!is_backwards) {
    store::scan_partition_names(snapshot, table.id, "", visit);
    return;
  }
  // `>` is the character after `=`.
  for (std::string end = escape_partition_text(table.keys.front().name) + ">";;) {
    const auto names = store::partition_names_before(snapshot, table.id, "", end, kBatchRows);
    if (!std::ranges::all_of(names, visit) || names.size() < kBatchRows) return;
    end = names.back();
  }
}

}  // namespace

void Partitions::for_each_values(const TableName& table, Selector selector, const Values& wanted,
                                 const std::function<void(Row)>& visit) const {
  const std::int64_t limit = std::exchange(selector.limit, -1);
  std::optional<store::Ranking> ranking;
  context_.store.read([&](const Snapshot& snapshot) {
    const store::TableOutline outline = store::require_table(snapshot, table);
    std::vector<std::string> all_keys = wanted.order;
    all_keys.insert(all_keys.end(), wanted.keys.begin(), wanted.keys.end());
    const Picker for_order(outline.keys, all_keys);
    const Picker for_row(outline.keys, wanted.keys);
    Selection selection = selector.resolve(outline.keys);
    if (!wanted.order.empty() || (wanted.is_descending && !is_everything(selection)) ||
        (wanted.is_distinct && !for_row.takes_leading_keys())) {
      ranking.emplace(wanted.is_distinct, limit);
    } else if (!wanted.is_distinct) {
      selection.limit = static_cast<size_t>(limit);
    }
    std::string repeated;  // A name that starts so has the values of the one before it.
    std::int64_t count = 0;
    const auto take = [&](std::string_view name) {
      if (!repeated.empty() && name.starts_with(repeated)) return true;
      if (wanted.is_distinct) repeated = for_order.start_of(name);
      if (ranking) {
        ranking->add(place_of(name, for_order, wanted).bytes(),
                     store::to_document(for_row.values_in(name)));
        return true;
      }
      if (limit != 0) visit(for_row.values_in(name));
      return limit < 0 || ++count < limit;
    };
    walk_names(snapshot, outline, selection, wanted.is_descending && !ranking, take);
  });
  if (!ranking) return;
  ranking->for_each([&](std::string_view document) {
    Row row;
    store::from_document(document, row);
    visit(std::move(row));
  });
}

void Partitions::for_each_name(const TableName& table, Selector selector, std::string_view order,
                               const std::function<void(std::string_view)>& visit) const {
  store::Ranking ranking(/*is_distinct=*/false, std::exchange(selector.limit, -1));
  context_.store.read([&](const Snapshot& snapshot) {
    const store::TableOutline outline = store::require_table(snapshot, table);
    const PartitionOrder in_order(outline.keys, order);
    store::select_partition_names(
        snapshot, outline, selector.resolve(outline.keys),
        [&](std::string_view name) { ranking.add(in_order.key_of(name).bytes(), name); });
  });
  ranking.for_each(visit);
}

}  // namespace skep::catalog
