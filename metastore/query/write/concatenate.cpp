#include <skep/partition_name.h>

#include <algorithm>

#include "base/error.h"
#include "query/context/storage.h"
#include "query/engine/sql_text.h"
#include "query/formats/table_words.h"
#include "query/scan/scan.h"
#include "query/write/file_series.h"
#include "query/write/table_write.h"
#include "query/write/write.h"

namespace skep::query {
namespace {

bool can_be_fewer(const std::vector<DataFile>& files, std::int64_t size) {
  return std::ranges::count_if(files, [&](const DataFile& file) { return file.size < size; }) > 1;
}

/// A table of just those files, through which nothing that they hold is lost. Lines of text are one
/// column, since fields that a table does not declare, or cannot parse, must stay as they are.
hms::Table lossless_table(Context& context, const hms::Table& table,
                          const hms::StorageDescriptor& storage) {
  const auto refuse = [&](std::string_view cause) {
    fail(ErrorKind::kUnsupported, "CONCATENATE is not supported for ", storage.location, ", ",
         cause, "; use INSERT OVERWRITE");
  };
  hms::Table own = table;
  own.sd = storage;
  own.partitionKeys.clear();
  if (!storage.inputFormat.ends_with("TextInputFormat") &&
      !storage.inputFormat.ends_with("SequenceFileInputFormat")) {
    // Its files may have the columns of either.
    if (columns_of(table, storage, context.files) != columns_of(table, table.sd, context.files))
      refuse("whose columns are not its table's");
    return own;
  }
  for (const auto& [key, value] : writable_layout(context, table, storage).properties) {
    if ((key == kHeaderLines || key == kFooterLines) && value != "0")
      refuse("whose files have header or footer lines");
  }
  // No line holds a newline, so none is split or taken for null.
  const hms::StorageDescriptor lines = new_storage(
      {.format = "textfile",
       .serde_properties = {{"field.delim", "\n"}, {"serialization.null.format", "\n"}}},
      {{"line", Kind::kString}}, context.settings);
  own.sd.cols = lines.cols;
  own.sd.serdeInfo = lines.serdeInfo;
  own.parameters.clear();
  return own;
}

std::unique_ptr<Rows> all_rows(Context& context, const hms::Table& table, const Layout& layout) {
  ScanRequest request{table};
  for (size_t i = 0; i < layout.columns.size(); ++i) request.outputs.push_back({i, sql_field(i)});
  return context.environment.execution.run(scan_table(context, request), layout.columns);
}

}  // namespace

void concatenate(Context& context, const hms::Table& table,
                 const std::vector<hms::Partition>& partitions) {
  std::vector<Target> targets;
  std::vector<std::vector<std::string>> all_values;
  for (const hms::Partition& partition : partitions) {
    targets.push_back(
        {table.dbName, table.tableName, partition_name(table.partitionKeys, partition.values)});
    all_values.push_back(partition.values);
  }
  if (table.partitionKeys.empty()) {
    if (!is_temporary(table)) targets.push_back({table.dbName, table.tableName});
    all_values.emplace_back();
  }
  const WriteLocks locks(context, std::move(targets));
  Publication publication(context);
  std::deque<TableWrite> writes;
  TableWrite& write = writes.emplace_back(context, publication, table, WriteMode::kRewrite);
  if (partitions.size() > 1) write.expect_many_parts();
  FilePolicy policy(context.settings);
  policy.size = FilePolicy::merged_size(context.settings);

  std::map<std::string, std::vector<DataFile>> merged;
  for (const std::vector<std::string>& values : all_values) {
    const auto stored = write.find(values);
    if (!stored && !values.empty()) continue;
    const hms::StorageDescriptor& storage = stored ? stored->sd : table.sd;
    std::vector<DataFile> files = context.files.data_files(storage.location);
    if (!can_be_fewer(files, policy.size)) continue;
    merged[storage.location] = std::move(files);
    TableWrite::Part& part = write.part(values);
    const hms::Table own = lossless_table(context, table, storage);
    const Layout layout = writable_layout(context, own, own.sd);
    part.rows = FileSeries(context.files, policy, layout, part.delivery, policy.tag)
                    .write_all(*all_rows(context, own, layout));
    // Blank lines are not rows of JSON.
    if (own.sd.serdeInfo.serializationLib != storage.serdeInfo.serializationLib) part.rows.reset();
  }
  // Other engines add files without taking the lock.
  for (const auto& [location, files] : merged) {
    if (files != context.files.data_files(location))
      fail(ErrorKind::kFailed, "Nothing was merged, because the files in ", location, " changed");
  }
  commit(context, publication, locks, writes);
}

}  // namespace skep::query
