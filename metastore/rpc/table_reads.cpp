#include "model/column_type.h"
#include "rpc/handlers.h"
#include "rpc/projection.h"

namespace skep::rpc {
namespace {

/// Refuses a table that the client could misread, and tells a Hive 4 client what it may do with it.
void negotiate(const Call& call, const auto& args, hms::Table& table) {
  bool reads_insert_only = !call.caller.settings->check_capabilities;
  if constexpr (requires { args.request.capabilities; }) {
    const auto& declared = args.request.capabilities.values;
    reads_insert_only = reads_insert_only ||
                        std::ranges::count(declared, hms::ClientCapability::INSERT_ONLY_TABLES) > 0;
    ProcessorCapabilities(args.request.processorCapabilities).judge(table);
  }
  if (!reads_insert_only) refuse_insert_only(table);
}

constexpr auto kGet = [](Call& call, auto& args) {
  hms::Table table = call.catalog.tables.get(table_in(args));
  if (table.__isset.creationMetadata) call.forgo_cache();  // It holds its source tables.
  negotiate(call, args, table);
  return table;
};

hms::GetTableResult get_by_request(Call& call, const hms::Metastore_get_table_req_args& args) {
  hms::GetTableResult result;
  hms::Table& table = result.table = kGet(call, args);
  if (args.request.getColumnStats) {
    table.colStats = call.catalog.statistics.get(
        {table_in(args), column_names(table.sd.cols), args.request.engine});
    table.__isset.colStats = !table.colStats.statsObj.empty();
  }
  return result;
}

std::vector<hms::Table> get_several(Call& call, const auto& args, std::vector<std::string> names) {
  std::vector<hms::Table> tables =
      call.catalog.tables.get_several(database_in(args), std::move(names));
  for (hms::Table& table : tables) negotiate(call, args, table);
  return tables;
}

using SeveralResult = hms::Metastore_get_table_objects_by_name_req_result;

SeveralResult several(std::vector<hms::Table> tables) {
  SeveralResult result;
  result.success.tables = std::move(tables);
  result.__isset.success = true;
  return result;
}

/// Hive 4.0 lists tables by asking for a few of their fields, in one database or by a pattern.
void list_tables(Call& call, const DatabaseName& database, std::string_view pattern,
                 const FieldProjection& projection) {
  const auto encode_listing = [&] {
    std::vector<hms::Table> tables;
    if (database.name.find_first_of("*|") == std::string::npos) {
      tables = call.catalog.tables.listing(database, pattern);
    } else {
      call.forgo_cache();
      for (const std::string& name : call.catalog.databases.names(database)) {
        std::ranges::move(
            call.catalog.tables.listing(DatabaseName(name, database.catalog), pattern),
            std::back_inserter(tables));
      }
    }
    return projection.encode(several(std::move(tables)));
  };
  call.reply_cached(store::Scope::tables_of(database), encode_listing);
}

bool asks_only_for_listing(const std::vector<std::string>& fields) {
  static const std::set<std::string> kListed = {"catName",   "dbName", "tableName",
                                                "tableType", "owner",  "ownerType"};
  return !fields.empty() && std::ranges::all_of(fields, [](const std::string& field) {
    return kListed.contains(field);
  });
}

void get_several_by_request(Call& call,
                            const hms::Metastore_get_table_objects_by_name_req_args& args) {
  const hms::GetTablesRequest& request = args.request;
  const hms::GetProjectionsSpec& spec = request.projectionSpec;
  if (!request.__isset.tblNames && !request.__isset.tablesPattern) {
    fail(ErrorKind::kInvalidOperation, request.dbName, " cannot find null tables");
  }
  if (!spec.includeParamKeyPattern.empty() || !spec.excludeParamKeyPattern.empty()) {
    fail(ErrorKind::kInvalidOperation,
         "Patterns for the keys of a table's parameters are not supported");
  }
  const auto projection = FieldProjection::of_tables(spec.fieldList);
  const std::string_view pattern = or_any(request.__isset.tablesPattern, request.tablesPattern);
  if (!request.__isset.tblNames && asks_only_for_listing(spec.fieldList)) {
    list_tables(call, database_in(args), pattern, projection);
    return;
  }
  const SeveralResult result = several(get_several(
      call, args,
      request.__isset.tblNames ? Pattern::for_names(pattern).keep_matching(request.tblNames)
                               : call.catalog.tables.names(database_in(args), pattern)));
  spec.fieldList.empty() ? call.reply(result) : call.reply_encoded(projection.encode(result));
}

/// Hive 4.1 lists tables this way.
std::vector<std::string> names_by_filter(
    Call& call, const hms::Metastore_get_table_names_by_filter_args& args) {
  const DatabaseName database(args.db);
  if (database.name.empty() || args.db.starts_with("@#"))
    fail(ErrorKind::kNoSuchObject, "DB name is null or empty");
  if (!args.__isset.filter) fail(ErrorKind::kInvalidOperation, "The filter cannot be null");
  catalog::Tables::Filtered found =
      call.catalog.tables.names_by_filter(database, args.filter, args.limit);
  if (!found.is_by_listing_alone) call.forgo_cache();
  return std::move(found.names);
}

std::vector<hms::ExtendedTableInfo> access_to_tables(
    Call& call, const hms::Metastore_get_tables_ext_args& args) {
  constexpr unsigned kAccessType = 1;
  constexpr unsigned kCapabilities = 2;
  const hms::GetTablesExtRequest& request = args.request;
  const auto wanted = static_cast<unsigned>(request.requestedFields);
  std::vector<std::string> names = call.catalog.tables.names(database_in(args), pattern_in(args));
  if (request.limit > 0 && request.limit < std::ssize(names))
    names.resize(static_cast<size_t>(request.limit));
  const ProcessorCapabilities client(request.processorCapabilities);
  std::vector<hms::ExtendedTableInfo> infos;
  if (names.empty()) return infos;
  for (hms::Table& table : call.catalog.tables.get_several(database_in(args), std::move(names))) {
    client.judge(table);
    hms::ExtendedTableInfo& info = infos.emplace_back();
    info.tblName = table.tableName;
    if ((wanted & kAccessType) != 0 && table.__isset.accessType)
      info.__set_accessType(table.accessType);
    if ((wanted & kCapabilities) != 0) {
      info.__set_requiredReadCapabilities(table.requiredReadCapabilities);
      info.__set_requiredWriteCapabilities(table.requiredWriteCapabilities);
    }
  }
  return infos;
}

DatabaseName databases_in(const hms::Metastore_get_table_meta_args& args) {
  return database_pattern(args.__isset.db_pattern, args.db_pattern);
}

std::vector<hms::TableMeta> summaries(Call& call, const hms::Metastore_get_table_meta_args& args) {
  const DatabaseName databases = databases_in(args);
  // Any other pattern may match databases outside the scope.
  if (!is_valid_name(databases.name, /*allow_special_characters=*/false)) call.forgo_cache();
  return call.catalog.tables.summaries(
      databases, or_any(args.__isset.table_pattern, args.table_pattern), args.types);
}

auto columns(bool with_keys) {
  return [with_keys](Call& call, auto& args) {
    catalog::Tables::Columns found = call.catalog.tables.columns(table_in(args), with_keys);
    if (found.are_from_storage) call.forgo_cache();
    if constexpr (requires { args.request; }) {
      hms::GetFieldsResponse response;
      response.fields = std::move(found.fields);
      return response;
    } else {
      return std::move(found.fields);
    }
  };
}

constexpr auto kListScope = [](const auto& args) {
  return store::Scope::tables_of(database_in(args));
};

}  // namespace

void add_table_read_methods(MethodTable& table) {
  const auto fields = columns(/*with_keys=*/false);
  const auto schema = columns(/*with_keys=*/true);
  table.insert({
      cached(SKEP_RPC(get_table), kTableScope, kGet),
      cached(SKEP_RPC(get_table_req), kTableScope, get_by_request),
      cached(SKEP_RPC(get_fields), kTableScope, fields),
      cached(SKEP_RPC(get_fields_with_environment_context), kTableScope, fields),
      cached(SKEP_RPC(get_fields_req), kTableScope, fields),
      cached(SKEP_RPC(get_schema), kTableScope, schema),
      cached(SKEP_RPC(get_schema_with_environment_context), kTableScope, schema),
      cached(SKEP_RPC(get_schema_req), kTableScope, schema),
      reads(SKEP_RPC(get_table_objects_by_name),
            [](Call& call, auto& args) { return get_several(call, args, std::move(args.names)); }),
      method(SKEP_RPC(get_table_objects_by_name_req), Method::Effect::kReads,
             get_several_by_request),
      reads(SKEP_RPC(get_tables_ext), access_to_tables),

      cached(
          SKEP_RPC(get_all_tables), kListScope,
          [](Call& call, auto& args) { return call.catalog.tables.names(database_in(args), "*"); }),
      cached(SKEP_RPC(get_tables), kListScope,
             [](Call& call, auto& args) {
               return call.catalog.tables.names(database_in(args), pattern_in(args));
             }),
      cached(SKEP_RPC(get_tables_by_type), kListScope,
             [](Call& call, auto& args) {
               return call.catalog.tables.names(database_in(args), pattern_in(args), args.type);
             }),
      cached(
          SKEP_RPC(get_table_meta),
          [](const auto& args) { return store::Scope::tables_of(databases_in(args)); }, summaries),
      cached(
          SKEP_RPC(get_table_names_by_filter),
          [](const auto& args) { return store::Scope::tables_of(DatabaseName(args.db)); },
          names_by_filter),
  });
}

}  // namespace skep::rpc
