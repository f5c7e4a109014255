#include "query/write/table_write.h"

#include <skep/partition_name.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "model/location.h"
#include "query/context/partitions.h"
#include "query/write/disk.h"
#include "query/write/statistics.h"

namespace skep::query {
namespace {

void take_format(hms::StorageDescriptor& storage, const hms::StorageDescriptor& from) {
  hms::StorageDescriptor taken = from;
  taken.cols = std::move(storage.cols);
  taken.__set_location(storage.location);
  storage = std::move(taken);
}

}  // namespace

Layout writable_layout(Context& context, const hms::Table& table,
                       const hms::StorageDescriptor& storage) {
  const std::string name = full_name(table);
  if (is_view(table)) fail(ErrorKind::kInvalidOperation, name, " is a view, and cannot be written");
  Layout layout =
      layout_of(table, storage, context.settings, context.environment.zone, context.files);
  if (storage.numBuckets > 0 || table.parameters.contains("spark.sql.sources.schema.numBuckets"))
    fail(ErrorKind::kUnsupported, "Writing to the bucketed table ", name, " is not supported");
  if (!storage.skewedInfo.skewedColNames.empty() && storage.storedAsSubDirectories) {
    fail(ErrorKind::kUnsupported, "Writing to ", name,
         ", which is STORED AS DIRECTORIES, is not supported");
  }
  if (is_transactional(table.parameters))
    fail(ErrorKind::kUnsupported, "Writing to the transactional table ", name, " is not supported");
  return layout;
}

TableWrite::TableWrite(Context& context, Publication& publication, hms::Table table, WriteMode mode)
    : context_(context),
      publication_(publication),
      table_(std::move(table)),
      mode_(mode),
      layout_(writable_layout(context, table_, table_.sd)) {}

std::string TableWrite::name_of(const std::vector<std::string>& values) const {
  return values.empty() ? "" : partition_name(table_.partitionKeys, values);
}

void TableWrite::expect_many_parts() {
  stored_names_ = context_.catalog.client().partition_names(table_.dbName, table_.tableName);
  std::ranges::sort(*stored_names_);
}

std::optional<hms::Partition> TableWrite::find(const std::vector<std::string>& values) {
  constexpr std::ptrdiff_t kBatch = 300;
  if (values.empty()) return std::nullopt;
  const std::string name = name_of(values);
  if (!read_ahead_.contains(name)) {
    std::vector<std::string> names = {name};
    if (stored_names_) {
      const auto first = std::ranges::lower_bound(*stored_names_, name);
      if (first == stored_names_->end() || *first != name) return std::nullopt;
      names.assign(first, first + std::min(kBatch, stored_names_->end() - first));
      std::erase_if(names, [&](const std::string& other) { return read_ahead_.contains(other); });
    }
    for (hms::Partition& partition :
         context_.catalog.client().get_partitions_by_names(table_.dbName, table_.tableName, names))
      read_ahead_[name_of(partition.values)] = partition;
  }
  const auto found = read_ahead_.find(name);
  return found == read_ahead_.end() ? std::nullopt : std::optional(found->second);
}

TableWrite::Part& TableWrite::part(const std::vector<std::string>& values) {
  const std::string name = name_of(values);
  if (const auto found = parts_.find(name); found != parts_.end()) return found->second;
  Part part{values, find(values)};
  std::string target = table_.sd.location;
  if (!values.empty())
    target = part.stored ? part.stored->sd.location : child_location(target, name);
  part.delivery = publication_.stage(target, table_.sd.location, {table_.dbName, table_.tableName});
  part.delivery.replaces = mode_ != WriteMode::kAppend;
  return parts_.emplace(name, std::move(part)).first->second;
}

void TableWrite::adopt(Delivery delivery, std::int64_t rows) {
  delivery.replaces = mode_ != WriteMode::kAppend;
  parts_[""] = {.delivery = std::move(delivery), .rows = rows};
}

Layout TableWrite::layout(const Part& part) const {
  if (!part.stored || mode_ == WriteMode::kOverwrite) return layout_;
  hms::StorageDescriptor storage = part.stored->sd;
  if (mode_ == WriteMode::kAppend) storage.cols = table_.sd.cols;
  return writable_layout(context_, table_, storage);
}

/// Other engines alter without a lock, and may have done so since the write began.
void TableWrite::read_again() {
  const auto refuse = [&] {
    fail(ErrorKind::kFailed, "Nothing was written, because ", full_name(table_),
         " was altered meanwhile");
  };
  hms::Table table = context_.catalog.table({table_.dbName, table_.tableName});
  if (table.sd != table_.sd || table.partitionKeys != table_.partitionKeys) refuse();
  table_ = std::move(table);
  if (table_.partitionKeys.empty() || parts_.empty()) return;
  std::vector<std::string> names;
  std::ptrdiff_t missing = 0;
  for (const auto& [name, part] : parts_) {
    names.push_back(name);
    if (part.stored) ++missing;
  }
  for (hms::Partition& partition :
       context_.catalog.client().get_partitions_by_names(table_.dbName, table_.tableName, names)) {
    std::optional<hms::Partition>& stored = parts_.at(name_of(partition.values)).stored;
    if (!stored || stored->sd != partition.sd) refuse();
    stored = std::move(partition);
    --missing;
  }
  if (missing != 0) refuse();
}

void TableWrite::check(std::vector<Clearing>& clearings, std::vector<const Delivery*>& deliveries) {
  const Files& files = context_.files;
  read_again();
  // The catalog lets anyone who can read a table put an external one at its location.
  if (is_temporary(table_) || !owns_files(table_.parameters)) {
    std::vector<std::string> targets;
    targets.reserve(parts_.size());
    for (const auto& [name, part] : parts_) targets.push_back(part.delivery.target);
    check_may_change(context_, targets,
                     is_temporary(table_) ? Target() : Target{table_.dbName, table_.tableName});
  }
  for (auto& [name, part] : parts_) {
    Delivery& delivery = part.delivery;
    deliveries.push_back(&delivery);
    if (!delivery.replaces && !name.empty() && !part.stored && disk::holds(delivery.target)) {
      // A killed write may have left its files there, and running it again must not double them.
      delivery.replaces = files.type_of(child_location(delivery.target, kUnregisteredMark)) ==
                          FileSystem::Type::kFile;
      files.create(child_location(delivery.staged, kUnregisteredMark))->close();
    }
    if (delivery.replaces) {
      clearings.push_back({delivery.target, {table_.dbName, table_.tableName, name}});
    } else if (is_true(table_.parameters, "immutable") &&
               !files.data_files(delivery.target).empty()) {
      fail(ErrorKind::kInvalidOperation,
           "Inserting into a non-empty immutable table is not allowed: ", full_name(table_),
           name.empty() ? "" : " ", name);
    }
  }
}

void TableWrite::alter_table(hms::Table after) {
  context_.catalog.alter_table(table_, after, kAsGiven);
  table_ = std::move(after);
}

void TableWrite::forget_statistics() {
  if (parts_.empty()) return;
  std::vector<std::string> names;
  std::vector<hms::Partition> changed;
  for (auto& [name, part] : parts_) {
    if (!part.delivery.replaces && part.rows) {
      const Parameters none;
      const Parameters& own = part.stored ? part.stored->parameters : none;
      const auto before = known_rows(name.empty() ? table_.parameters : own,
                                     context_.files.data_files(part.delivery.target));
      part.rows = before ? std::optional(*before + *part.rows) : std::nullopt;
    }
    if (!part.stored) continue;
    names.push_back(name);
    if (forget_counts(part.stored->parameters)) changed.push_back(*part.stored);
  }
  Client& client = context_.catalog.client();
  if (hms::Table after = table_; forget_counts(after.parameters)) alter_table(std::move(after));
  if (!changed.empty()) client.alter_partitions(std::move(changed), kAsGiven);
  if (!is_temporary(table_) && mode_ != WriteMode::kRewrite)
    forget_column_statistics(client, table_, names);
}

void TableWrite::count(const Part& part, Parameters& parameters) const {
  const Delivery& delivery = part.delivery;
  set_counts(parameters,
             delivery.replaces ? delivery.files : context_.files.data_files(delivery.target),
             part.rows);
}

void TableWrite::record() {
  if (parts_.empty()) return;
  if (table_.partitionKeys.empty()) {
    hms::Table after = table_;
    count(parts_.begin()->second, after.parameters);
    alter_table(std::move(after));
    publication_.keep();
    return;
  }
  std::vector<hms::Partition> added;
  std::vector<hms::Partition> altered;
  for (const auto& [name, part] : parts_) {
    hms::Partition& partition = part.stored
                                    ? altered.emplace_back(*part.stored)
                                    : added.emplace_back(new_partition(table_, part.values));
    if (part.stored && mode_ == WriteMode::kOverwrite) take_format(partition.sd, table_.sd);
    count(part, partition.parameters);
  }
  Client& client = context_.catalog.client();
  if (!added.empty()) {
    client.add_partitions(std::move(added));
    publication_.keep();
  }
  if (!altered.empty()) client.alter_partitions(std::move(altered), kAsGiven);
  publication_.keep();
  for (const auto& [name, part] : parts_) {
    if (!part.stored && mode_ == WriteMode::kAppend && disk::holds(part.delivery.target))
      context_.files.remove(child_location(part.delivery.target, kUnregisteredMark));
  }
}

void commit(Context& context, Publication& publication, const WriteLocks& locks,
            std::deque<TableWrite>& writes, const std::deque<Delivery>& directories) {
  std::vector<Clearing> clearings;
  std::vector<const Delivery*> deliveries;
  for (const Delivery& directory : directories) {
    clearings.push_back({directory.target});
    deliveries.push_back(&directory);
  }
  for (const Delivery& directory : directories) check_may_change(context, {directory.target});
  for (TableWrite& write : writes) write.check(clearings, deliveries);
  std::set<std::string> targets;
  for (const Delivery* delivery : deliveries) {
    if (!targets.insert(canonical_location(delivery->target)).second)
      fail(ErrorKind::kInvalidInput, "The statement would write twice to ", delivery->target);
  }
  check_may_clear(context, clearings);
  locks.confirm();
  for (TableWrite& write : writes) write.forget_statistics();
  publication.publish(deliveries);
  try {
    for (TableWrite& write : writes) write.record();
  } catch (const Error& error) {
    // The catalog may now tell of the new files.
    if (error.kind() == ErrorKind::kOutcomeUnknown) publication.keep();
    throw;
  }
  publication.keep();
}

std::vector<Target> lock_targets(Context& context, const ast::Destination& destination) {
  if (!destination.table) return {};
  const hms::Table table = context.catalog.table(*destination.table);
  if (is_temporary(table)) return {};
  std::vector<hms::FieldSchema> keys;
  std::vector<std::string> values;
  for (const auto& value : partition_values(context, table, destination.partition)) {
    if (!value) break;
    keys.push_back(table.partitionKeys[keys.size()]);
    values.push_back(*value);
  }
  const bool is_one_partition = !keys.empty() && keys.size() == table.partitionKeys.size();
  return {{table.dbName, table.tableName, is_one_partition ? partition_name(keys, values) : ""}};
}

}  // namespace skep::query
