#include "store/selection.h"

namespace skep::store {
namespace {

/// Finds the names that pass a filter. It jumps over those that lie outside the filter's spans, and
/// over the rest of a long run whose leading values rule it out.
class NameSearch {
 public:
  NameSearch(const TableOutline& table, const Filter& filter, const NameVisitor& visit)
      : table_(table), filter_(filter), visit_(visit), spans_(filter.name_spans(table.keys)) {}

  void run(const Snapshot& snapshot) {
    if (!spans_.empty()) jump_ = spans_.front().first;
    while (const std::optional<std::string> first = std::exchange(jump_, std::nullopt))
      scan_partition_names(snapshot, table_.id, *first, std::bind_front(&NameSearch::take, this));
    if (!is_over_) filter_batch();
  }

 private:
  /// Enough to tell whether the next run is long too, and less than a first page of the store.
  static constexpr size_t kRowsAfterAJump = 15;

  /// Returns whether to read on from there.
  bool take(std::string_view name) {
    while (span_ < spans_.size() && name >= spans_[span_].end) ++span_;
    if (span_ == spans_.size()) return false;
    if (name < spans_[span_].first) {
      jump_ = spans_[span_].first;
      return false;
    }
    if (batch_.size() == filled_) batch_.emplace_back();
    batch_[filled_++] = name;
    if (filled_ < batch_rows_) return true;
    jump_ = filter_batch();
    batch_rows_ = jump_ ? kRowsAfterAJump : kBatchRows;
    return !jump_ && !is_over_;
  }

  /// Returns the end of the run that holds the whole batch, if nothing in it can pass.
  std::optional<std::string> filter_batch() {
    const size_t count = std::exchange(filled_, 0);
    std::vector<std::string_view> names(batch_.begin(), batch_.end());
    names.resize(count);
    std::vector<KeyColumn> columns = key_columns(table_.keys, names);
    const RowSet rows = filter_.select(columns, count);
    for (size_t row = 0; row < count && !is_over_; ++row)
      is_over_ = rows[row] && !visit_(names[row]);
    if (rows.any()) return std::nullopt;

    std::vector<KeyColumn> leading;
    size_t length = 0;
    for (size_t key = 0; key + 1 < columns.size() && columns[key].size() == 1; ++key) {
      leading.push_back(std::move(columns[key]));
      length = names.front().find('/', length + 1);
      // `0` is the character after `/`.
      if (filter_.select(leading, count).none()) return batch_.front().substr(0, length) + '0';
    }
    return std::nullopt;
  }

  const TableOutline& table_;
  const Filter& filter_;
  const NameVisitor& visit_;
  std::vector<NameSpan> spans_;
  size_t span_ = 0;
  std::optional<std::string> jump_;
  std::vector<std::string> batch_;
  size_t filled_ = 0;
  size_t batch_rows_ = kBatchRows;
  bool is_over_ = false;
};

/// Offers each name that passes the filter, up to the limit.
void offer_names(const Snapshot& snapshot, const TableOutline& table, const Selection& selection,
                 const std::function<void(std::string_view)>& take) {
  size_t taken = 0;
  const NameVisitor offer = [&](std::string_view name) {
    if (taken < selection.limit) take(name);
    return ++taken < selection.limit;
  };
  if (selection.filter.selects_all()) {
    scan_partition_names(snapshot, table.id, "", offer);
  } else {
    NameSearch(table, selection.filter, offer).run(snapshot);
  }
}

}  // namespace

void select_partitions(const Snapshot& snapshot, const TableOutline& table,
                       const Selection& selection,
                       const std::function<void(PartitionRecord&)>& visit) {
  if (!selection.names && selection.filter.selects_all()) {
    size_t taken = 0;
    scan_partitions(snapshot, table.id, "", [&](PartitionRecord& partition) {
      if (taken++ == selection.limit) return false;
      visit(partition);
      return true;
    });
    return;
  }
  if (selection.names) {
    size_t found = 0;
    find_partitions(snapshot, table.id, *selection.names, [&](PartitionRecord& partition) {
      if (found++ < selection.limit) visit(partition);
    });
    selection.check_found(found);
    return;
  }
  std::vector<std::string> names;
  const auto read_batch = [&] {
    find_partitions(snapshot, table.id, names, visit);
    names.clear();
  };
  offer_names(snapshot, table, selection, [&](std::string_view name) {
    names.emplace_back(name);
    if (names.size() == kBatchRows) read_batch();
  });
  read_batch();
}

void select_partition_names(const Snapshot& snapshot, const TableOutline& table,
                            const Selection& selection,
                            const std::function<void(std::string_view)>& visit) {
  if (!selection.names) {
    offer_names(snapshot, table, selection, visit);
    return;
  }
  size_t found = 0;
  find_partition_ids(snapshot, table.id, *selection.names,
                     [&](std::string_view name, std::int64_t /*id*/) {
                       if (found++ < selection.limit) visit(name);
                     });
  selection.check_found(found);
}

std::vector<PartitionRecord> selected_partitions(const Snapshot& snapshot,
                                                 const TableOutline& table,
                                                 const Selector& selector) {
  std::vector<PartitionRecord> partitions;
  select_partitions(snapshot, table, selector.resolve(table.keys), [&](PartitionRecord& partition) {
    partitions.push_back(std::move(partition));
  });
  return partitions;
}

}  // namespace skep::store
