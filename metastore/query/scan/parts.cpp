#include "query/scan/parts.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "query/context/partitions.h"
#include "query/formats/orc/orc.h"
#include "query/formats/parquet/parquet.h"

namespace skep::query {
namespace {

/// Makes one layout for each way in which a table's partitions are stored.
class Layouts {
 public:
  Layouts(Context& context, const hms::Table& table) : context_(context), table_(table) {
    of(table.sd);
  }

  [[nodiscard]] const std::vector<Field>& columns() const { return known_.front().layout->columns; }

  /// `storage` must outlive this.
  std::shared_ptr<const Layout> of(const hms::StorageDescriptor& storage) {
    const auto found = std::ranges::find_if(known_, [&](const Known& known) {
      return known.storage->inputFormat == storage.inputFormat &&
             known.storage->serdeInfo == storage.serdeInfo && known.storage->cols == storage.cols;
    });
    if (found != known_.end()) return found->layout;

    Layout layout =
        layout_of(table_, storage, context_.settings, context_.environment.zone, context_.files);
    // Files that name their columns are matched with the table's, not with their partition's.
    if (!known_.empty() && (layout.format == &orc_format() || layout.format == &parquet_format())) {
      layout.columns = columns();
    }
    known_.push_back({&storage, std::make_shared<const Layout>(std::move(layout))});
    return known_.back().layout;
  }

 private:
  struct Known {
    const hms::StorageDescriptor* storage;
    std::shared_ptr<const Layout> layout;
  };

  Context& context_;
  const hms::Table& table_;
  std::vector<Known> known_;
};

bool is_acid_directory(std::string_view name) {
  absl::ConsumePrefix(&name, "delete_");
  return (absl::ConsumePrefix(&name, "base_") || absl::ConsumePrefix(&name, "delta_")) &&
         !name.empty() && absl::ascii_isdigit(static_cast<unsigned char>(name.front()));
}

std::vector<DataFile> list_files(const Context& context, const std::string& location) {
  if (location.empty()) fail(ErrorKind::kInvalidObject, "The table or partition has no location");
  std::vector<DataFile> files = context.files.data_files(location);
  const size_t root = absl::StripSuffix(location, "/").size() + 1;
  for (const DataFile& file : files) {
    const size_t name = file.location.rfind('/');
    if (name == std::string::npos || name < root) continue;
    const std::string_view directories = std::string_view(file.location).substr(root, name - root);
    for (const std::string_view directory : absl::StrSplit(directories, '/')) {
      if (!is_acid_directory(directory)) continue;
      fail(ErrorKind::kUnsupported, "ACID directories are not supported: ", location, " holds ",
           directory);
    }
    if (!context.settings.reads_subdirectories) {
      fail(ErrorKind::kInvalidOperation, "Not a file: ", file.location.substr(0, name),
           ". To read subdirectories, set mapreduce.input.fileinputformat.input.dir.recursive");
    }
  }
  std::erase_if(files, [](const DataFile& file) { return file.size == 0; });
  return files;
}

Value::List keys_of(const hms::Partition& partition, std::span<const Field> keys) {
  if (partition.values.size() != keys.size()) {
    fail(ErrorKind::kInvalidObject, "The partition at ", partition.sd.location,
         " does not have a value for each key");
  }
  Value::List values;
  values.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    values.push_back(partition_value(partition.values[i], keys[i].type));
  }
  return values;
}

void refuse_opaque(const Field& column) {
  if (!column.type.holds(Kind::kOpaque)) return;
  fail(ErrorKind::kUnsupported, "The column ", column.name, " has the type ", column.type.name(),
       ", which is not supported");
}

std::vector<Field> with_keys(std::vector<Field> columns, const hms::Table& table) {
  for (const hms::FieldSchema& key : table.partitionKeys) {
    columns.push_back({key.name, stored_type(key.type)});
  }
  return columns;
}

}  // namespace

std::vector<Field> table_columns(Context& context, const hms::Table& table) {
  return with_keys(columns_of(table, table.sd, context.files), table);
}

Value TableScan::constant(size_t output, const TablePart& part, const DataFile& file) const {
  if (indexes[output] == kNoColumn) return {};
  const size_t key = indexes[output] - stored_columns;
  return key < part.keys.size() ? part.keys[key] : Value{file.location};
}

TableScan prepare_scan(Context& context, const ScanRequest& request) {
  const hms::Table& table = request.table;
  Layouts layouts(context, table);
  TableScan scan{.stored_columns = layouts.columns().size()};
  const std::vector<Field> columns = with_keys(layouts.columns(), table);
  for (const ScanRequest::Output& output : request.outputs) {
    scan.indexes.push_back(output.index);
    scan.outputs.push_back(output.index < columns.size()
                               ? columns[output.index]
                               : Field{"input__file__name", Kind::kString});
    refuse_opaque(scan.outputs.back());
  }

  if (table.partitionKeys.empty()) {
    scan.parts.push_back({layouts.of(table.sd), {}, list_files(context, table.sd.location)});
    return scan;
  }
  for (const hms::Partition& partition : request.partitions) {
    auto layout = layouts.of(partition.sd);
    for (const size_t index : scan.indexes) {
      if (index < std::min(scan.stored_columns, layout->columns.size())) {
        refuse_opaque(layout->columns[index]);
      }
    }
    scan.parts.push_back(
        {std::move(layout), keys_of(partition, std::span(columns).subspan(scan.stored_columns))});
  }
  for_ranges_in_parallel(scan.parts.size(), [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      context.environment.execution.check_cancelled();
      scan.parts[i].files = list_files(context, request.partitions[i].sd.location);
    }
  });
  return scan;
}

}  // namespace skep::query
