#include "model/pattern.h"
#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

constexpr auto kListScope = [](const auto& args) {
  return store::Scope::tables_of(DatabaseName(args.db));
};

constexpr auto kFields = [](Call& call, auto& args) {
  return call.catalog.tables.columns(table_in(args), /*with_keys=*/false);
};
constexpr auto kSchema = [](Call& call, auto& args) {
  return call.catalog.tables.columns(table_in(args), /*with_keys=*/true);
};

constexpr auto kCreate = [](Call& call, auto& args) {
  call.catalog.tables.create(call.caller, std::move(args.definition), context_in(args));
};

constexpr auto kAlter = [](Call& call, auto& args) {
  Parameters call_context = context_in(args);
  if constexpr (requires { args.cascade; })
    call_context["CASCADE"] = args.cascade ? "true" : "false";
  call.catalog.tables.alter(call.caller, table_in(args), std::move(args.definition), call_context);
};

constexpr auto kDrop = [](Call& call, auto& args) {
  call.catalog.tables.drop(call.caller, table_in(args),
                           drop_options(args.delete_data, context_in(args)));
};

hms::GetTableResult table_result(Call& call, const hms::Metastore_get_table_req_args& args) {
  hms::GetTableResult result;
  result.table = call.catalog.tables.get(table_in(args));
  return result;
}

hms::GetTablesResult tables_result(Call& call,
                                   const hms::Metastore_get_table_objects_by_name_req_args& args) {
  const hms::GetTablesRequest& request = args.request;
  const DatabaseName database(request.dbName, request.catName);
  if (!request.__isset.tblNames && !request.__isset.tablesPattern) {
    fail(ErrorKind::kInvalidOperation, request.dbName, " cannot find null tables");
  }
  hms::GetTablesResult result;
  result.tables = call.catalog.tables.get_several(
      database, request.__isset.tblNames
                    ? Pattern::for_names(request.tablesPattern).keep_matching(request.tblNames)
                    : call.catalog.tables.names(database, request.tablesPattern));
  return result;
}

}  // namespace

void add_table_methods(MethodTable& table) {
  table.insert({
      cached(SKEP_RPC(get_table), kTableScope,
             [](Call& call, auto& args) { return call.catalog.tables.get(table_in(args)); }),
      cached(SKEP_RPC(get_table_req), kTableScope, table_result),
      cached(SKEP_RPC(get_fields), kTableScope, kFields),
      cached(SKEP_RPC(get_fields_with_environment_context), kTableScope, kFields),
      cached(SKEP_RPC(get_schema), kTableScope, kSchema),
      cached(SKEP_RPC(get_schema_with_environment_context), kTableScope, kSchema),
      reads(SKEP_RPC(get_table_objects_by_name),
            [](Call& call, auto& args) {
              return call.catalog.tables.get_several(DatabaseName(args.db), std::move(args.names));
            }),
      reads(SKEP_RPC(get_table_objects_by_name_req), tables_result),

      cached(SKEP_RPC(get_all_tables), kListScope,
             [](Call& call, auto& args) {
               return call.catalog.tables.names(DatabaseName(args.db), "*");
             }),
      cached(SKEP_RPC(get_tables), kListScope,
             [](Call& call, auto& args) {
               return call.catalog.tables.names(DatabaseName(args.db), args.pattern);
             }),
      cached(SKEP_RPC(get_tables_by_type), kListScope,
             [](Call& call, auto& args) {
               return call.catalog.tables.names(DatabaseName(args.db), args.pattern, args.type);
             }),
      reads(SKEP_RPC(get_table_meta),
            [](Call& call, auto& args) {
              return call.catalog.tables.summaries(DatabaseName(args.db_pattern),
                                                   args.table_pattern, args.types);
            }),
      reads(SKEP_RPC(get_table_names_by_filter),
            [](Call& call, auto& args) {
              return call.catalog.tables.names_by_filter(DatabaseName(args.db), args.filter,
                                                         args.limit);
            }),

      writes(SKEP_RPC(create_table), kCreate),
      writes(SKEP_RPC(create_table_with_environment_context), kCreate),
      writes(SKEP_RPC(alter_table), kAlter),
      writes(SKEP_RPC(alter_table_with_cascade), kAlter),
      writes(SKEP_RPC(alter_table_with_environment_context), kAlter),
      writes(SKEP_RPC(drop_table), kDrop),
      writes(SKEP_RPC(drop_table_with_environment_context), kDrop),
  });
}

}  // namespace skep::rpc
