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
// As many as one query of the store takes.
constexpr size_t kNamesAtAGlance = 128;

size_t cost_of(const Selection& selection) { return selection.names ? kCostOfARead : kBatchRows; }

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
    if (auto list = read_unindexed(scope, selector, projection)) return list;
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
    cache_.fill_unindexed(lookup.ticket, std::make_shared<UnindexedTable>(table, encoder.tails()));
    return list;
  });
}

std::unique_ptr<PartitionList> PartitionReader::read_unindexed(const store::Scope& scope,
                                                               const Selector& selector,
                                                               Projection projection) const {
  const Cache::UnindexedLookup lookup = cache_.peek_at_unindexed(scope);
  if (!lookup.table) return nullptr;
  const store::TableOutline& table = lookup.table->outline;
  std::unique_ptr<PartitionList> list;
  std::optional<sql::Version> read_at;
  std::shared_ptr<const UnindexedTable> with_more_tails;
  size_t cost = 0;
  try {
    const Selection selection = selector.resolve(table.keys);
    if (affordable_rows(*lookup.demand, selection) > 0) return nullptr;
    const auto read_rows = [&](const store::Snapshot& snapshot) {
      sql::PendingVersion version = snapshot.sql.ask_for_version();
      PartitionEncoder encoder(snapshot, table, {}, lookup.table->tails);
      list = read_from_store(snapshot, table, selection, projection, encoder);
      read_at = version();
      if (encoder.tails().size() > lookup.table->tails.size())
        with_more_tails = std::make_shared<UnindexedTable>(table, encoder.tails());
    };
    const bool takes_one_query = selection.names && selection.names->size() <= kNamesAtAGlance;
    takes_one_query ? store_.glance(read_rows) : store_.read(read_rows);
    cost = cost_of(selection) + list->size();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUnreachable || cache_.still_holds(lookup, std::nullopt)) throw;
    return nullptr;
  }
  if (!cache_.still_holds(lookup, read_at)) return nullptr;
  lookup.demand->rows_read += cost;
  if (with_more_tails) cache_.fill_unindexed(lookup.ticket, std::move(with_more_tails));
  return list;
}

size_t PartitionReader::most_indexed_rows() const {
  return cache_.largest_index() / kLeastBytesPerRow;
}

size_t PartitionReader::affordable_rows(const IndexDemand& demand,
                                        const Selection& selection) const {
  if (Clock::now() < demand.too_large_until.load()) return 0;
  const size_t most = most_indexed_rows();
  if (reads_whole_table(selection)) return most;
  const size_t rows = std::min(demand.rows_read + cost_of(selection) + kBatchRows, most);
  return rows < std::min(2 * demand.known_to_exceed, most) ? 0 : rows;
}

std::shared_ptr<const PartitionIndex> PartitionReader::index_if_it_pays(
    const store::Snapshot& snapshot, const store::TableOutline& table, const Selection& selection,
    const Cache::IndexLookup& lookup) const {
  IndexDemand& demand = *lookup.demand;
  const size_t affordable = affordable_rows(demand, selection);
  const size_t spent = demand.rows_read += cost_of(selection);
  const std::unique_lock building(demand.building, std::try_to_lock);
  if (!building || affordable == 0) return nullptr;

  bool may_fit = true;
  if (lookup.index) {
    if (spent < kBatchRows) return nullptr;  // Bringing it up to date costs a page.
  } else {
    const auto count = static_cast<size_t>(
        store::count_partitions(snapshot, table.id, static_cast<std::int64_t>(affordable)));
    may_fit = count < most_indexed_rows();
    if (may_fit && count == affordable) {
      demand.known_to_exceed = count;
      return nullptr;
    }
  }
  auto index =
      may_fit ? PartitionIndex::build(snapshot, table, lookup.index.get(), cache_.largest_index())
              : nullptr;
  if (!index) demand.too_large_until = Clock::now() + kTooLargeFor;
  demand.rows_read = 0;
  demand.known_to_exceed = 0;
  cache_.fill_index(lookup.ticket, index);
  return index;
}

}  // namespace skep::cache
