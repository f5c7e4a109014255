#include "cache/partition_index.h"

#include <algorithm>

#include "cache/partition_page.h"

namespace skep::cache {
namespace {

class IndexedList final : public PartitionList {
 public:
  IndexedList(std::shared_ptr<const PartitionIndex> index, Projection projection, size_t limit)
      : index_(std::move(index)), projection_(projection), limit_(limit) {}

  /// Pages must come in order. Rows beyond the limit are left out.
  void add(const PartitionPage& page, RowSet rows) {
    size_t count = rows.count();
    for (size_t row = page.size(); count > limit_ - size_;) {
      if (rows[--row]) --count;
      rows.reset(row);
    }
    if (count == 0) return;
    if (runs_.empty() || runs_.back().first != &page) runs_.emplace_back(&page, RowSet());
    runs_.back().second |= rows;
    size_ += count;
  }

  [[nodiscard]] bool has_grants() const override {
    return has_partition_grants(index_->table().parameters);
  }
  [[nodiscard]] size_t size() const override { return size_; }

  void write_to(Output& output) override {
    for (const auto& [page, rows] : runs_) page->write_to(output, rows, projection_);
  }

 private:
  std::shared_ptr<const PartitionIndex> index_;  ///< Keeps the pages alive.
  Projection projection_;
  size_t limit_;
  std::vector<std::pair<const PartitionPage*, RowSet>> runs_;
  size_t size_ = 0;
};

}  // namespace

class PartitionIndex::Builder {
 public:
  Builder(const store::Snapshot& snapshot, PartitionIndex& index, size_t most_bytes)
      : snapshot_(snapshot),
        index_(index),
        most_bytes_(most_bytes),
        encoder_(snapshot, index.table_) {}

  [[nodiscard]] bool fits() const { return index_.bytes_ + page_.bytes() <= most_bytes_; }

  /// Reads the names from `first` up to `end`, or with none to the last.
  void load(std::string_view first, std::optional<std::string_view> end) {
    const auto add = [&](const store::PartitionRow& row) {
      if (end && row.name >= *end) return false;
      page_.add(row.name, encoder_.encode(row));
      if (page_.size() == kBatchRows) close_page();
      return fits();
    };
    store::scan_partition_rows(snapshot_, index_.table_.id, first, add);
    if (page_.size() > 0) close_page();
  }

  /// Reloads each run of touched pages, and keeps the others.
  void patch(const PartitionIndex& stale, const std::vector<bool>& is_touched) {
    const auto& pages = stale.pages_;
    for (size_t first = 0, end = 1; first < pages.size(); first = end++) {
      if (!is_touched[first]) {
        keep(pages[first]);
        continue;
      }
      // A small neighbour is taken in, or every insert into a full page would leave one behind.
      while (end < pages.size() && (is_touched[end] || pages[end]->size() < kBatchRows / 2)) ++end;
      load(first == 0 ? "" : pages[first]->first_name(),
           end == pages.size() ? std::nullopt : std::optional(pages[end]->first_name()));
    }
  }

 private:
  void keep(std::shared_ptr<const PartitionPage> page) {
    index_.bytes_ += page->bytes();
    index_.pages_.push_back(std::move(page));
  }

  void close_page() {
    page_.seal(index_.table_.keys);
    keep(std::make_shared<const PartitionPage>(std::exchange(page_, {})));
  }

  const store::Snapshot& snapshot_;
  PartitionIndex& index_;
  size_t most_bytes_;
  PartitionEncoder encoder_;
  PartitionPage page_;
};

std::shared_ptr<const PartitionIndex> PartitionIndex::build(const store::Snapshot& snapshot,
                                                            const store::TableOutline& table,
                                                            const PartitionIndex* stale,
                                                            size_t most_bytes) {
  auto index = std::make_shared<PartitionIndex>(table);
  index->change_id_ = store::last_change_id(snapshot.sql);
  index->bytes_ = bytes_of(table.parameters);
  // The log is read in the same snapshot as the rows, so kept and reloaded pages show one moment.
  std::optional<std::vector<store::NameRange>> changed;
  if (stale != nullptr && !stale->pages_.empty()) {
    changed = store::changed_partitions(snapshot.sql, store::Scope::partitions_of(table.name),
                                        stale->change_id_);
  }
  Builder builder(snapshot, *index, most_bytes);
  if (changed) {
    builder.patch(*stale, stale->pages_touched_by(*changed));
  } else {
    builder.load("", std::nullopt);
  }
  return builder.fits() ? index : nullptr;
}

size_t PartitionIndex::page_of(std::string_view name) const {
  const auto after = std::ranges::upper_bound(pages_, name, {}, &PartitionPage::first_name);
  return after == pages_.begin() ? 0 : static_cast<size_t>(after - pages_.begin()) - 1;
}

std::vector<bool> PartitionIndex::pages_touched_by(
    const std::vector<store::NameRange>& ranges) const {
  std::vector<bool> is_touched(pages_.size());
  for (const store::NameRange& range : ranges) {
    for (size_t page = page_of(range.first), last = page_of(range.last); page <= last; ++page)
      is_touched[page] = true;
  }
  return is_touched;
}

std::unique_ptr<PartitionList> PartitionIndex::select(std::shared_ptr<const PartitionIndex> index,
                                                      const Selection& selection,
                                                      Projection projection) {
  const PartitionIndex& self = *index;
  auto list = std::make_unique<IndexedList>(std::move(index), projection, selection.limit);
  if (selection.names && !self.pages_.empty()) {
    for (const std::string& name : *selection.names) {
      const PartitionPage& page = *self.pages_[self.page_of(name)];
      if (const auto row = page.find(name)) list->add(page, RowSet().set(*row));
    }
  } else {
    size_t at = 0;
    for (const NameSpan& span : selection.filter.name_spans(self.table_.keys)) {
      for (at = std::max(at, self.page_of(span.first));
           at < self.pages_.size() && list->size() < selection.limit; ++at) {
        const PartitionPage& page = *self.pages_[at];
        if (page.first_name() >= span.end) break;
        list->add(page, selection.filter.select(page.columns(), page.size()));
      }
    }
  }
  selection.check_found(list->size());
  return list;
}

}  // namespace skep::cache
