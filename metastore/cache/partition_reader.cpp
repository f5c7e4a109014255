#include "cache/partition_reader.h"

#include <algorithm>

#include "base/error.h"
#include "cache/partition_index.h"
#include "cache/spool.h"
#include "store/selection.h"

namespace skep::cache {
namespace {

using Clock = std::chrono::steady_clock;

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
                                               PartitionEncoder& encoder) {
  auto spool = std::make_unique<Spool>(has_partition_grants(table.parameters));
  if (projection == Projection::kNames) {
    store::select_partition_names(snapshot, table, selection,
                                  [&](std::string_view name) { spool->add(name); });
  } else {
    store::select_partition_rows(snapshot, table, selection, [&](const store::PartitionRow& row) {
      spool->add(encoder.encode(row));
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
  if (uses_cache) {
    const store::Scope scope = store::Scope::partitions_of(name);
    if (auto list = read_large_table(scope, selector, projection)) return list;
    lookup = cache_.find_index(scope);
  }
  if (lookup.is_fresh) {
    const Selection selection = selector.resolve(lookup.index->table().keys);
    return PartitionIndex::select(std::move(lookup.index), selection, projection);
  }
  return store_.read([&](const store::Snapshot& snapshot) {
    const store::TableOutline table = store::require_table(snapshot, name);
    const Selection selection = selector.resolve(table.keys);
    if (auto index = uses_cache ? index_if_it_pays(snapshot, table, selection, lookup) : nullptr)
      return PartitionIndex::select(std::move(index), selection, projection);
    PartitionEncoder encoder(snapshot, table, shape);
    auto list = read_from_store(snapshot, table, selection, projection, encoder);
    if (!uses_cache) return list;
    lookup.demand->rows_read += list->size();
    const Clock::time_point until = lookup.demand->too_large_until;
    if (!encoder.tails().empty() && Clock::now() < until)
      cache_.fill_large_table(lookup.ticket,
                              std::make_shared<LargeTable>(table, encoder.tails(), until));
    return list;
  });
}

std::unique_ptr<PartitionList> PartitionReader::read_large_table(const store::Scope& scope,
                                                                 const Selector& selector,
                                                                 Projection projection) const {
  const auto table = cache_.peek_at_large_table(scope);
  if (!table || Clock::now() >= table->until) return nullptr;
  const auto still_holds = [&] { return cache_.find_index(scope).large_table == table; };
  std::unique_ptr<PartitionList> list;
  try {
    list = store_.read([&](const store::Snapshot& snapshot) {
      PartitionEncoder encoder(snapshot, table->outline, {}, table->tails);
      return read_from_store(snapshot, table->outline, selector.resolve(table->outline.keys),
                             projection, encoder);
    });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUnreachable || still_holds()) throw;
    return nullptr;
  }
  return still_holds() ? std::move(list) : nullptr;
}

std::shared_ptr<const PartitionIndex> PartitionReader::index_if_it_pays(
    const store::Snapshot& snapshot, const store::TableOutline& table, const Selection& selection,
    const Cache::IndexLookup& lookup) const {
  IndexDemand& demand = *lookup.demand;
  const size_t spent = demand.rows_read += selection.names ? kCostOfARead : kBatchRows;
  const std::unique_lock building(demand.building, std::try_to_lock);
  const auto now = Clock::now();
  if (!building || now < demand.too_large_until.load()) return nullptr;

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
