#include "query/scan/source.h"

#include <algorithm>
#include <map>

#include "query/formats/orc/orc.h"
#include "query/formats/parquet/parquet.h"
#include "query/value/convert.h"

namespace skep::query {
namespace {

constexpr std::int64_t kSplitBytes = 16 << 20;

struct PartSplit {
  const TablePart* part;
  const DataFile* file;
  std::int64_t begin;
  std::int64_t end;
};

std::vector<PartSplit> cut_splits(const TableScan& scan) {
  std::vector<PartSplit> splits;
  for (const TablePart& part : scan.parts) {
    for (const DataFile& file : part.files) {
      const bool is_cut =
          file.size > kSplitBytes && part.layout->format->can_split(*part.layout, file);
      const std::int64_t step = is_cut ? kSplitBytes : file.size;
      for (std::int64_t begin = 0; begin < file.size; begin += step) {
        splits.push_back({&part, &file, begin, std::min(begin + step, file.size)});
      }
    }
  }
  return splits;
}

double rows_per_byte(const Layout& layout, const DataFile& file, const Files& files) {
  const auto share = [](auto rows, auto bytes) {
    return static_cast<double>(rows) / static_cast<double>(bytes);
  };
  if (layout.format == &orc_format()) {
    return share(count_orc_rows(file, files.open(file)), file.size);
  }
  if (layout.format == &parquet_format()) {
    return share(count_parquet_rows(file, files.open(file)), file.size);
  }
  std::string sample(static_cast<size_t>(std::min<std::int64_t>(file.size, 64 << 10)), '\0');
  sample.resize(files.open(file)->read_at(0, sample));
  // Compressed or binary rows cannot be counted by their lines; a column takes about three bytes.
  if (sample.find('\0') != std::string::npos) return share(1, 3 * layout.columns.size() + 1);
  return share(std::ranges::count(sample, '\n') + 1, sample.size() + 1);
}

/// From a look at the largest file in each format. The catalog's counts are often missing or old.
std::int64_t estimate_rows(const TableScan& scan, const Files& files) {
  struct Share {
    const Layout* layout = nullptr;
    const DataFile* largest = nullptr;
    std::int64_t bytes = 0;
  };
  std::map<const Format*, Share> shares;
  for (const TablePart& part : scan.parts) {
    for (const DataFile& file : part.files) {
      Share& share = shares[part.layout->format];
      if (share.largest == nullptr || file.size > share.largest->size) {
        share = {part.layout.get(), &file, share.bytes};
      }
      share.bytes += file.size;
    }
  }
  double rows = 0;
  for (const auto& [format, share] : shares) {
    rows += static_cast<double>(share.bytes) * rows_per_byte(*share.layout, *share.largest, files);
  }
  return static_cast<std::int64_t>(std::clamp(rows, 1.0, 1e18));
}

/// Gives a file's rows as the table's: in its types, and with the values that no file holds.
class SplitReader final : public RowReader {
 public:
  SplitReader(const TableScan& scan, const PartSplit& split, const std::vector<size_t>& wanted,
              const Files& files) {
    const Layout& layout = *split.part->layout;
    std::vector<size_t> stored;
    for (size_t target = 0; target < wanted.size(); ++target) {
      const size_t output = wanted[target];
      const size_t index = scan.indexes[output];
      if (!scan.is_stored(output)) {
        constants_.emplace_back(target, scan.constant(output, *split.part, *split.file));
      } else if (index >= layout.columns.size()) {
        constants_.emplace_back(target, Value{});
      } else {
        const bool is_converted = layout.columns[index].type != scan.outputs[output].type;
        stored.push_back(index);
        targets_.push_back({target, is_converted});
        if (is_converted) unconverted_.push_back(layout.columns[index]);
      }
    }
    reader_ = layout.format->read(layout, {*split.file, split.begin, split.end},
                                  files.open(*split.file), std::move(stored));
  }

  size_t read(std::span<Column> columns) override {
    const Batch scratch = unconverted_.empty() ? Batch() : Batch(unconverted_);
    auto spare = scratch.columns.begin();
    std::vector<Column> stored;
    stored.reserve(targets_.size());
    for (const Target& target : targets_) {
      stored.push_back(target.is_converted ? *spare++ : columns[target.column]);
    }
    const size_t rows = reader_->read(stored);

    for (size_t i = 0; i < targets_.size(); ++i) {
      Column& column = columns[targets_[i].column];
      if (targets_[i].is_converted) {
        convert_rows(stored[i], column, rows);
      } else {
        column = stored[i];  // The view may have gained nulls.
      }
    }
    for (const auto& [target, value] : constants_) {
      for (size_t row = 0; row < rows; ++row) columns[target].set_value(row, value);
    }
    return rows;
  }

 private:
  /// Where one of the file's columns goes.
  struct Target {
    size_t column;
    bool is_converted;
  };

  static void convert_rows(const Column& from, Column& to, size_t rows) {
    // Here Hive lets the seconds wrap round, where a cast would give null.
    const bool wraps = from.type().kind == Kind::kTimestamp && to.type().is_integer();
    const Type between = wraps ? Type(Kind::kBigint) : to.type();
    for (size_t row = 0; row < rows; ++row) {
      const Value value = convert(from.value(row), from.type(), between);
      to.set_value(row, wraps ? convert(value, between, to.type()) : value);
    }
  }

  std::vector<Target> targets_;
  std::vector<Field> unconverted_;
  std::vector<std::pair<size_t, Value>> constants_;
  std::unique_ptr<RowReader> reader_;
};

}  // namespace

Source table_source(TableScan scan, const Files& files) {
  const auto shared = std::make_shared<const TableScan>(std::move(scan));
  const auto splits = std::make_shared<const std::vector<PartSplit>>(cut_splits(*shared));
  return {.fields = shared->outputs,
          .splits = splits->size(),
          .estimated_rows = estimate_rows(*shared, files),
          .open = [shared, splits, &files](size_t split, const std::vector<size_t>& wanted) {
            return std::make_unique<SplitReader>(*shared, (*splits)[split], wanted, files);
          }};
}

}  // namespace skep::query
