#include "cache/partition_reader.h"

#include <algorithm>

#include "cache/partition_index.h"
#include "cache/spool.h"
#include "store/selection.h"

namespace skep::cache {
namespace {

// An index is built once the reads without one have cost about as much as building it would, so a
// single look-up in a large table never pays for all of it. Costs are in rows.
constexpr size_t kCostOfARead = 32;
constexpr size_t kLeastBytesPerRow = 200;
constexpr std::chrono::minutes kTooLargeFor(10);

bool reads_whole_table(const Selection& selection) {
  return !selection.names && selection.name_prefix.empty() &&
         (selection.limit > kBatchRows || !selection.filter.selects_all());
}

std::unique_ptr<PartitionList> read_from_store(const store::Snapshot& snapshot,
                                               const store::TableOutline& table,
                                               const Selection& selection, Projection projection,
                                               const PartitionShape& shape) {
  auto spool = std::make_unique<Spool>(table);
  if (projection == Projection::kNames) {
    store::select_partition_names(snapshot, table, selection,
                                  [&](std::string_view name) { spool->add(name); });
  } else {
    PartitionEncoder encoder(snapshot, table, shape);
    store::select_partitions(snapshot, table, selection, [&](store::PartitionRecord& record) {
      spool->add(encoder.encode(record));
    });
  }
  return spool;
}

}  // namespace

std::unique_ptr<PartitionList> PartitionReader::read(const TableName& name,
                                                     const Selector& selector,
                                                     Projection projection,
                                                     const PartitionShape& shape) const {
  // An index holds whole partitions.
  const bool uses_cache = cache_.is_on() && shape.is_whole();
  Cache::IndexLookup lookup;
  if (uses_cache) lookup = cache_.find_index(store::Scope::partitions_of(name));
  if (lookup.is_fresh) {
    const Selection selection = selector.resolve(lookup.index->table().keys);
    return PartitionIndex::select(std::move(lookup.index), selection, projection);
  }
  return store_.read([&](const store::Snapshot& snapshot) {
    const store::TableOutline table = store::require_table(snapshot, name);
    const Selection selection = selector.resolve(table.keys);
    if (!uses_cache) return read_from_store(snapshot, table, selection, projection, shape);
    if (auto index = index_if_it_pays(snapshot, table, selection, lookup)) {
      return PartitionIndex::select(std::move(index), selection, projection);
    }
    auto list = read_from_store(snapshot, table, selection, projection, shape);
    lookup.demand->rows_read += list->size();
    return list;
  });
}

std::shared_ptr<const PartitionIndex> PartitionReader::index_if_it_pays(
    const store::Snapshot& snapshot, const store::TableOutline& table, const Selection& selection,
    const Cache::IndexLookup& lookup) const {
  IndexDemand& demand = *lookup.demand;
  const size_t spent = demand.rows_read += selection.names ? kCostOfARead : kBatchRows;
  const std::unique_lock building(demand.building, std::try_to_lock);
  const auto now = std::chrono::steady_clock::now();
  if (!building || now < demand.too_large_until) return nullptr;

  const size_t most_rows = cache_.largest_index() / kLeastBytesPerRow;
  bool may_fit = true;
  if (lookup.index) {
    if (spent < kBatchRows) return nullptr;  // Bringing it up to date costs a page.
  } else {
    const size_t affordable =
        reads_whole_table(selection) ? most_rows : std::min(spent + kBatchRows, most_rows);
    if (affordable < std::min(2 * demand.known_to_exceed, most_rows)) return nullptr;
    const auto count = static_cast<size_t>(
        store::count_partitions(snapshot, table.id, static_cast<std::int64_t>(affordable)));
    may_fit = count < most_rows;
    if (may_fit && count == affordable) {
      demand.known_to_exceed = count;
      return nullptr;
    }
  }
  auto index =
      may_fit ? PartitionIndex::build(snapshot, table, lookup.index.get(), cache_.largest_index())
              : nullptr;
  if (!index) demand.too_large_until = now + kTooLargeFor;
  demand.rows_read = 0;
  demand.known_to_exceed = 0;
  cache_.fill_index(lookup.ticket, index);
  return index;
}

}  // namespace skep::cache
