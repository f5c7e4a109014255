#include "store/selection.h"

#include <memory_resource>

namespace skep::store {
namespace {

/// A row of which only the name has been read has no id.
bool is_whole(const PartitionRow& row) { return row.id != 0; }

/// Rows that outlive their cursor.
class Batch {
 public:
  void add(PartitionRow row) {
    for (std::string_view* text : {&row.name, &row.values, &row.parameters}) keep(*text);
    if (row.path) keep(*row.path);
    rows.push_back(row);
    names.push_back(row.name);
  }

  void clear() {
    rows.clear();
    names.clear();
    texts_.release();
  }

  std::vector<PartitionRow> rows;
  std::vector<std::string_view> names;

 private:
  static constexpr size_t kFirstBytes = size_t{32} * 1024;

  void keep(std::string_view& text) {
    if (text.empty()) return;
    auto* copy = static_cast<char*>(texts_.allocate(text.size(), 1));
    text = {copy, text.copy(copy, text.size())};
  }

  std::pmr::monotonic_buffer_resource texts_{kFirstBytes};
};

/// Finds the partitions that pass a filter. It jumps over the names that lie outside the filter's
/// spans, and over the rest of a long run whose leading values rule it out. Where few pass, or
/// without `wants_rows`, it reads only their names.
class Search {
 public:
  Search(const TableOutline& table, const Filter& filter, std::span<const NameSpan> spans,
         bool wants_rows, const PartitionRowVisitor& visit)
      : table_(table),
        filter_(filter),
        visit_(visit),
        spans_(spans),
        wants_rows_(wants_rows && !table.keys.empty()),
        reads_rows_(wants_rows_) {}

  void run(const Snapshot& snapshot) {
    go_on_from("");
    while (const std::optional<std::string> first = std::exchange(jump_, std::nullopt)) {
      // Most spans are empty, and a look at one name may pass over several.
      if (!reads_rows_ || (is_before_span_ && span_ + 1 < spans_.size())) {
        scan_partition_names(snapshot, table_.id, *first,
                             [&](std::string_view name) { return take({.name = name}); });
        continue;
      }
      const std::string end = spans_[span_].text_after();
      scan_partition_rows(snapshot, table_.id, *first, end, std::bind_front(&Search::take, this));
      if (!jump_ && !is_over_) go_on_from(end);
    }
    if (!is_over_) filter_batch();
  }

 private:
  /// Enough to tell whether the next run is long too, and less than a first page of the store.
  static constexpr size_t kRowsAfterAJump = 15;
  /// Looking a row up by its name costs as much as reading this many in passing.
  static constexpr size_t kRowsPerLookUp = 4;

  /// Moves to the first span that holds `name` or lies after it. Returns whether it holds it.
  bool reach(std::string_view name) {
    while (span_ < spans_.size() && name >= spans_[span_].end) ++span_;
    return span_ < spans_.size() && name >= spans_[span_].first;
  }

  void go_on_from(std::string_view name) {
    is_before_span_ = !reach(name);
    if (span_ < spans_.size()) jump_ = is_before_span_ ? spans_[span_].first : name;
  }

  /// Returns whether to read on from there.
  bool take(const PartitionRow& row) {
    if (!reach(row.name) || is_whole(row) != reads_rows_) {
      go_on_from(row.name);
      return false;
    }
    batch_.add(row);
    if (batch_.rows.size() < batch_rows_) return true;
    const std::optional<std::string> end_of_run = filter_batch();
    batch_.clear();
    batch_rows_ = end_of_run ? kRowsAfterAJump : kBatchRows;
    if (end_of_run) go_on_from(*end_of_run);
    return !end_of_run && !is_over_;
  }

  /// Returns the end of the run that holds the whole batch, if nothing in it can pass.
  std::optional<std::string> filter_batch() {
    const size_t count = batch_.rows.size();
    std::vector<KeyColumn> columns = key_columns(table_.keys, batch_.names);
    const RowSet passed = filter_.select(columns, count);
    for (size_t row = 0; row < count && !is_over_; ++row)
      is_over_ = passed[row] && !visit_(batch_.rows[row]);
    reads_rows_ = wants_rows_ && passed.count() * kRowsPerLookUp >= count;
    if (passed.any()) return std::nullopt;

    std::vector<KeyColumn> leading;
    size_t length = 0;
    for (size_t key = 0; key + 1 < columns.size() && columns[key].size() == 1; ++key) {
      leading.push_back(std::move(columns[key]));
      const std::string_view name = batch_.names.front();
      length = name.find('/', length + 1);
      // `0` is the character after `/`.
      if (filter_.select(leading, count).none()) return std::string(name.substr(0, length)) + '0';
    }
    return std::nullopt;
  }

  const TableOutline& table_;
  const Filter& filter_;
  const PartitionRowVisitor& visit_;
  std::span<const NameSpan> spans_;
  size_t span_ = 0;
  std::optional<std::string> jump_;
  bool is_before_span_ = false;
  bool wants_rows_;
  bool reads_rows_;
  Batch batch_;
  size_t batch_rows_ = kBatchRows;
  bool is_over_ = false;
};

/// Whether any partition lies in some spans. The question travels with the next query.
class Occupancy {
 public:
  Occupancy(const Snapshot& snapshot, const TableOutline& table, std::span<const NameSpan> spans) {
    ends_.reserve(spans.size());
    for (const NameSpan& span : spans) {
      probes_.push_back(ask_for_any_partition(snapshot, table.id, span.first,
                                              ends_.emplace_back(span.text_after())));
    }
  }

  bool any() {
    for (; !probes_.empty(); probes_.pop_back()) any_ = any_ || probes_.back()->next();
    return any_;
  }

 private:
  std::vector<std::string> ends_;
  std::vector<sql::Rows> probes_;
  bool any_ = false;
};

/// It bets that the filter's rare spans are empty, so that they cost no round trips of their own.
void search(const Snapshot& snapshot, const TableOutline& table, const Filter& filter,
            bool wants_rows, const PartitionRowVisitor& visit) {
  // With more, jumping from name to name passes over most of them.
  constexpr size_t kMostProbes = 16;
  const std::vector<NameSpan> spans = filter.name_spans(table.keys);
  std::vector<NameSpan> rare;
  std::vector<NameSpan> usual;
  std::ranges::partition_copy(spans, std::back_inserter(rare), std::back_inserter(usual),
                              &NameSpan::is_rare);
  if (rare.size() <= kMostProbes) {
    Occupancy in_rare_spans(snapshot, table, rare);
    const PartitionRowVisitor unless_lost = [&](const PartitionRow& row) {
      return !in_rare_spans.any() && visit(row);
    };
    Search(table, filter, usual, wants_rows, unless_lost).run(snapshot);
    if (!in_rare_spans.any()) return;
  }
  Search(table, filter, spans, wants_rows, visit).run(snapshot);
}

/// Offers each partition that passes the filter, up to the limit. Not all need be whole.
void offer_rows(const Snapshot& snapshot, const TableOutline& table, const Selection& selection,
                bool wants_rows, const std::function<void(const PartitionRow&)>& take) {
  size_t taken = 0;
  const PartitionRowVisitor offer = [&](const PartitionRow& row) {
    if (taken < selection.limit) take(row);
    return ++taken < selection.limit;
  };
  if (!selection.filter.selects_all()) {
    search(snapshot, table, selection.filter, wants_rows, offer);
  } else if (wants_rows) {
    scan_partition_rows(snapshot, table.id, "", offer);
  } else {
    scan_partition_names(snapshot, table.id, "",
                         [&](std::string_view name) { return offer({.name = name}); });
  }
}

}  // namespace

void select_partition_rows(const Snapshot& snapshot, const TableOutline& table,
                           const Selection& selection,
                           const std::function<void(const PartitionRow&)>& visit) {
  if (selection.names) {
    size_t found = 0;
    find_partition_rows(snapshot, table.id, *selection.names, [&](const PartitionRow& row) {
      if (found++ < selection.limit) visit(row);
    });
    selection.check_found(found);
    return;
  }
  std::vector<std::string> unread;
  const auto look_up_unread = [&] {
    if (!unread.empty()) find_partition_rows(snapshot, table.id, unread, visit);
    unread.clear();
  };
  offer_rows(snapshot, table, selection, /*wants_rows=*/true, [&](const PartitionRow& row) {
    if (!is_whole(row)) unread.emplace_back(row.name);
    if (is_whole(row) || unread.size() == kBatchRows) look_up_unread();
    if (is_whole(row)) visit(row);
  });
  look_up_unread();
}

void select_partitions(const Snapshot& snapshot, const TableOutline& table,
                       const Selection& selection,
                       const std::function<void(PartitionRecord&)>& visit) {
  select_partition_rows(snapshot, table, selection, [&](const PartitionRow& row) {
    PartitionRecord partition = row.record();
    visit(partition);
  });
}

void select_partition_names(const Snapshot& snapshot, const TableOutline& table,
                            const Selection& selection,
                            const std::function<void(std::string_view)>& visit) {
  if (!selection.names) {
    offer_rows(snapshot, table, selection, /*wants_rows=*/false,
               [&](const PartitionRow& row) { visit(row.name); });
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
  select_partition_rows(snapshot, table, selector.resolve(table.keys),
                        [&](const PartitionRow& row) { partitions.push_back(row.record()); });
  return partitions;
}

}  // namespace skep::store
