#include <parquet/metadata.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "query/formats/binary_format.h"
#include "query/formats/parquet/assembler.h"
#include "query/formats/parquet/parquet.h"

namespace skep::query {
namespace {

std::string reading(const DataFile& file) {
  return absl::StrCat("Cannot read ", file.location, " as Parquet");
}

bool matches_by_position(const Layout& layout) {
  const std::string own = columnar::property(layout, "parquet.column.index.access");
  return own.empty() ? layout.settings.parquet_by_position : own == "true";
}

/// Kept within the file, so that the group belongs to exactly one split whatever its footer says.
std::int64_t start_of(const parquet::RowGroupMetaData& group, const DataFile& file) {
  if (group.num_columns() == 0) return 0;
  return std::clamp<std::int64_t>(group.ColumnChunk(0)->data_page_offset(), 0, file.size - 1);
}

class ParquetReader final : public RowReader {
 public:
  ParquetReader(const Layout& layout, Split split, std::shared_ptr<InputFile> input,
                const std::vector<size_t>& wanted)
      : context_(reading(split.file)),
        split_(std::move(split)),
        file_(open_parquet(split_.file, std::move(input))),
        footer_(file_->metadata()),
        clock_(clock_of(*footer_, layout)) {
    const parquet::schema::GroupNode& root = *footer_->schema()->group_node();
    const std::vector<std::string> names = field_names(root);
    const bool by_position = matches_by_position(layout);
    for (const size_t index : wanted) {
      const Field& column = layout.columns[index];
      const auto found = columnar::find_member(names, column.name, index, by_position);
      columns_.emplace_back(*footer_->schema(),
                            found ? root.field(static_cast<int>(*found)).get() : nullptr, column,
                            clock_, by_position);
    }
  }

  size_t read(std::span<Column> columns) override {
    return columnar::explained(context_, [&] {
      while (left_ == 0 && next_group_ < footer_->num_row_groups()) start(next_group_++);
      const size_t count = std::min(left_, kBatchRows);
      for (size_t i = 0; i < columns.size(); ++i) columns_[i].read(columns[i], count);
      left_ -= count;
      return count;
    });
  }

 private:
  void start(int index) {
    const auto group = footer_->RowGroup(index);
    const std::int64_t offset = start_of(*group, split_.file);
    if (offset < split_.begin || offset >= split_.end || group->num_rows() <= 0) return;
    left_ = static_cast<size_t>(group->num_rows());
    group_ = file_->RowGroup(index);
    for (ParquetAssembler& column : columns_) column.start(*group_);
  }

  std::string context_;
  Split split_;
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::FileMetaData> footer_;
  ParquetClock clock_;
  std::shared_ptr<parquet::RowGroupReader> group_;
  std::vector<ParquetAssembler> columns_;
  int next_group_ = 0;
  size_t left_ = 0;
};

bool is_plain(const parquet::ColumnDescriptor& column, const Type& wanted,
              const ParquetClock& clock) {
  if (stored_type(column, wanted) != wanted) return false;
  // Without an order, the least and greatest values in the footer were chosen by signed bytes.
  const bool is_ordered = column.column_order().get_order() != parquet::ColumnOrder::UNDEFINED;
  const parquet::LogicalType& logical = *column.logical_type();
  switch (wanted.kind) {
    case Kind::kString:
      return logical.is_string() && is_ordered;
    case Kind::kDecimal:
      return is_ordered;
    case Kind::kDate:
      return !clock.has_hybrid_dates;
    default:
      return (wanted.is_number() || wanted.kind == Kind::kBoolean) &&
             (logical.is_none() || logical.sort_order() == parquet::SortOrder::SIGNED) &&
             !logical.is_time() && !logical.is_timestamp();
  }
}

std::optional<std::vector<std::string>> plain_columns(const parquet::FileMetaData& footer,
                                                      const Layout& layout,
                                                      const std::vector<size_t>& wanted) {
  const parquet::SchemaDescriptor& schema = *footer.schema();
  const std::vector<std::string> names = field_names(*schema.group_node());
  std::set<std::string> distinct = {"file_index"};  // DuckDB's name for a column of its own.
  for (const std::string& name : names) {
    if (name.empty() || printable(name) != name || !is_utf8(name) ||
        !distinct.insert(lower_case(name)).second) {
      return std::nullopt;
    }
  }
  const ParquetClock clock = clock_of(footer, layout);
  std::vector<std::string> columns;
  for (const size_t index : wanted) {
    const Field& field = layout.columns[index];
    const auto found = columnar::find_member(names, field.name, index, matches_by_position(layout));
    if (!found) return std::nullopt;
    const auto& node = *schema.group_node()->field(static_cast<int>(*found));
    if (node.is_group() || node.is_repeated() ||
        !is_plain(*schema.Column(schema.ColumnIndex(node)), field.type, clock)) {
      return std::nullopt;
    }
    columns.push_back(node.name());
  }
  return columns;
}

}  // namespace

const Format& parquet_format() {
  static const BinaryFormat kFormat("Parquet", BinaryFormat::Splitting::kAnywhere, read_parquet,
                                    write_parquet);
  return kFormat;
}

std::int64_t count_parquet_rows(const DataFile& file, std::shared_ptr<InputFile> input) {
  return columnar::explained(
      reading(file), [&] { return open_parquet(file, std::move(input))->metadata()->num_rows(); });
}

std::optional<std::vector<std::string>> plain_parquet_columns(const Layout& layout,
                                                              const DataFile& file,
                                                              std::shared_ptr<InputFile> input,
                                                              const std::vector<size_t>& wanted) {
  // The way out for files whose strings are not UTF-8, which DuckDB's reader refuses.
  if (columnar::property(layout, "skep.parquet.direct") == "false") return std::nullopt;
  return columnar::explained(reading(file), [&] {
    return plain_columns(*open_parquet(file, std::move(input))->metadata(), layout, wanted);
  });
}

std::unique_ptr<RowReader> read_parquet(const Layout& layout, const Split& split,
                                        std::shared_ptr<InputFile> input,
                                        const std::vector<size_t>& wanted) {
  return columnar::explained(reading(split.file), [&] {
    return std::make_unique<ParquetReader>(layout, split, std::move(input), wanted);
  });
}

}  // namespace skep::query
