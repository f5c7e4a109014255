#include <skep/partition_name.h>

#include <algorithm>
#include <array>

#include "base/masking.h"
#include "query/context/partitions.h"
#include "query/context/reach.h"
#include "query/context/storage.h"
#include "query/ddl/constraints.h"
#include "query/ddl/definitions.h"
#include "query/ddl/statements.h"
#include "query/write/handler_write.h"
#include "query/write/write.h"

namespace skep::query::ddl {
namespace {

/// The starts of the properties that say how rows are kept, and so pass to a table made LIKE
/// another.
constexpr std::array<std::string_view, 15> kFormatProperties = {
    "avro.schema.",      "bucketing_version", "collection.delim",    "escape.delim",
    "escapeChar",        "field.delim",       "mapkey.delim",        "orc.compress",
    "quoteChar",         "separatorChar",     "parquet.compression", "serialization.",
    "timestamp.formats", kStorageHandler,     kSortedByBuckets};

bool has_avro_schema(const hms::Table& table) {
  const auto has = [&](const char* key) {
    return table.parameters.contains(key) || table.sd.serdeInfo.parameters.contains(key);
  };
  return is_avro(table.sd) && (has("avro.schema.literal") || has("avro.schema.url"));
}

bool is_sorted_by_buckets(const hms::StorageDescriptor& storage) {
  const size_t count = storage.bucketCols.size();
  if (count == 0 || storage.sortCols.size() < count) return false;
  return std::ranges::is_permutation(storage.bucketCols, std::span(storage.sortCols).first(count),
                                     {}, {}, &hms::Order::col);
}

bool names_storage(const ast::Storage& clauses) {
  return clauses.is_delimited || !clauses.format.empty() || !clauses.input_format.empty() ||
         !clauses.serde.empty() || !clauses.handler.empty();
}

void copy_shape(Context& context, const ast::TableName& name, bool keeps_format,
                hms::Table& table) {
  const hms::Table model = context.catalog.table(name);
  table.partitionKeys = model.partitionKeys;
  hms::StorageDescriptor storage = is_view(model) ? table.sd : model.sd;
  storage.cols = visible_columns(context.files, model, model.sd);
  storage.location.clear();
  storage.__isset.location = false;
  storage.skewedInfo.skewedColValueLocationMaps.clear();
  if (keeps_format) {
    // Spark's tables name their files here too, and the new table must not share them.
    storage.serdeInfo.parameters.erase("path");
    // Or a client of HiveServer2 could use a password that it may not see.
    std::erase_if(storage.serdeInfo.parameters, [&](const auto& entry) {
      return context.files.is_confined() && masked_text(entry.second) != entry.second;
    });
    for (const auto& [key, value] : model.parameters) {
      const auto starts = [&key](std::string_view start) { return key.starts_with(start); };
      if (std::ranges::any_of(kFormatProperties, starts)) table.parameters[key] = value;
    }
  } else {
    storage.serdeInfo = table.sd.serdeInfo;
    storage.inputFormat = table.sd.inputFormat;
    storage.outputFormat = table.sd.outputFormat;
    storage.__isset.inputFormat = storage.__isset.outputFormat = table.sd.__isset.inputFormat;
  }
  table.sd = std::move(storage);
}

void check_shape(const hms::Table& table) {
  if (table.sd.cols.empty()) {
    fail(ErrorKind::kInvalidInput, "Table ", full_name(table),
         " needs a list of columns, or an Avro schema");
  }
  check_names(table.sd.cols, table.partitionKeys);
  std::ranges::for_each(table.partitionKeys, check_key);
  if (is_temporary(table) && !table.partitionKeys.empty())
    fail(ErrorKind::kUnsupported, "Partition columns on a temporary table are not supported");
}

hms::Table define_table(Context& context, const ast::CreateTable& create,
                        const std::vector<Field>& selected) {
  hms::Table table = new_table(context, create.name);
  if (create.is_temporary) make_temporary(table);
  table.__set_sd(new_storage(create.storage, selected, context.settings));
  if (!create.query) table.sd.cols = stored_definitions(create.columns);
  table.partitionKeys = stored_definitions(create.keys);
  if (create.like) copy_shape(context, *create.like, !names_storage(create.storage), table);

  ast::Properties properties = create.properties;
  if (create.comment) properties[kComment] = *create.comment;
  if (create.is_external) properties[kExternal] = "TRUE";
  if (!create.storage.handler.empty()) properties[kStorageHandler] = create.storage.handler;
  set_properties(table, properties);

  if (has_avro_schema(table) && !create.query)
    table.sd.cols = visible_columns(context.files, table, table.sd);
  check_shape(table);
  if (!create.like) {
    set_buckets(table.sd, create.buckets);
    set_skew(table.sd, create.skew);
    if (is_sorted_by_buckets(table.sd)) table.parameters[kSortedByBuckets] = "TRUE";
  }
  if (create.location) {
    table.sd.__set_location(context.files.admit(*create.location));
  } else if (create.is_temporary) {
    table.sd.__set_location(context.catalog.new_temporary_location());
  }
  check_new_directory(context, table);
  return table;
}

void create_from_query(Context& context, const ast::CreateTable& create) {
  if (!create.columns.empty() || !create.keys.empty() || !create.constraints.empty()) {
    fail_at(create.name.place, ErrorKind::kInvalidInput,
            "CREATE TABLE AS takes its columns from the query: it can have neither a list of "
            "columns nor PARTITIONED BY");
  }
  const Plan plan = plan_query(context, *create.query);
  for (const Field& column : plan.columns) {
    if (column.type.holds(Kind::kVoid)) {
      fail(ErrorKind::kInvalidInput, "Column ", column.name,
           " would be of type void; use CAST to give it a type");
    }
  }
  hms::Table table = define_table(context, create, plan.columns);
  if (has_handler(table)) {
    create_with_handler_as(context, std::move(table), plan);
  } else {
    create_table_as(context, std::move(table), plan);
  }
}

/// A temporary table and a lasting one may have the same name.
bool is_taken(Context& context, const ast::CreateTable& create) {
  Catalog& catalog = context.catalog;
  if (!create.is_temporary)
    return catalog.client().table_exists(catalog.database_of(create.name), create.name.table);
  const std::optional<hms::Table> found = catalog.find_table(create.name);
  return found && is_temporary(*found);
}

void create_table(Context& context, const ast::CreateTable& create) {
  if (is_taken(context, create)) {
    fail(ErrorKind::kAlreadyExists, "Table ", context.catalog.database_of(create.name), ".",
         create.name.table, " already exists");
  }
  if (create.query) {
    create_from_query(context, create);
    return;
  }
  const auto store = [&](const hms::Table& table) {
    if (create.constraints.empty()) {
      context.catalog.create_table(table);
    } else {
      context.catalog.client().create_table(table,
                                            stored_constraints(context, table, create.constraints));
    }
  };
  hms::Table table = define_table(context, create, {});
  if (has_handler(table)) {
    create_with_handler(context, std::move(table), store);
  } else {
    store(table);
  }
}

}  // namespace

void run(Context& context, const ast::CreateTable& create) {
  try {
    create_table(context, create);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kAlreadyExists || !create.if_not_exists) throw;
  }
}

void run(Context& context, const ast::DropTable& drop) {
  const WriteLocks locks = lock_table(context, drop.name);
  const std::optional<hms::Table> table = context.catalog.find_table(drop.name);
  if (!table) return;
  if (table->tableType == table_type::kMaterializedView)
    fail(ErrorKind::kUnsupported, "Dropping a materialized view is not supported");
  if (is_view(*table) != drop.is_view) {
    if (drop.if_exists) return;
    fail_at(drop.name.place, ErrorKind::kInvalidOperation,
            drop.is_view ? "Cannot drop a base table with DROP VIEW"
                         : "Cannot drop a view with DROP TABLE");
  }
  check_own_directories(context, *table);
  context.catalog.drop_table(*table, {.purge = drop.purges});
  drop_with_handler(context, *table);
}

void run(Context& context, const ast::Truncate& truncate) {
  const WriteLocks locks = lock_table(context, truncate.subject.table);
  const ast::PartitionSpec& spec = truncate.subject.partition;
  const hms::Table table = require_table(context, truncate.subject.table, "TRUNCATE");
  if (!owns_files(table.parameters)) {
    fail(ErrorKind::kInvalidOperation, "Cannot truncate non-managed table ", full_name(table),
         "; set external.table.purge=true to allow it");
  }
  if (table.parameters.contains(kStorageHandler) || is_transactional(table.parameters)) {
    fail(ErrorKind::kUnsupported,
         "Truncating a transactional table, or one with a storage handler, is not supported");
  }
  std::vector<std::string> names;
  if (!spec.empty()) {
    for (const hms::Partition& partition : require_partitions(context, table, spec))
      names.push_back(partition_name(table.partitionKeys, partition.values));
    if (names.empty()) return;
  }
  names.empty() ? check_own_directories(context, table)
                : check_partition_directories(context, table, names);
  context.catalog.truncate_table(table, names);
}

}  // namespace skep::query::ddl
