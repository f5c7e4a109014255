#include "rpc/handlers.h"

namespace skep::rpc {

namespace {

const std::string& name_in(const auto& args) {
  require_field(args.__isset.name, "function name");
  return args.name;
}

hms::GetFunctionsResponse find_functions(Call& call,
                                         const hms::Metastore_get_functions_req_args& args) {
  hms::GetFunctionsResponse response;
  if (args.request.returnNames) {
    response.__set_names(call.catalog.functions.names(database_in(args), pattern_in(args)));
  } else {
    response.__set_functions(call.catalog.functions.matching(database_in(args), pattern_in(args)));
  }
  return response;
}

demand::OnFunction to_create(const hms::Function& function, std::string_view default_catalog = {}) {
  return {
      DatabaseName(function.dbName, function.__isset.catName ? function.catName : default_catalog),
      normalize_name(function.functionName), /*is_new=*/true};
}

Demands to_alter(const hms::Metastore_alter_function_args& args) {
  const DatabaseName database = database_in(args);
  Demands demands{demand::OnFunction{database, normalize_name(name_in(args))}};
  if (auto after = to_create(args.definition, database.catalog); after.database != database)
    demands.emplace_back(std::move(after));
  return demands;
}

}  // namespace

void add_function_methods(MethodTable& table) {
  table.insert({
      cached(SKEP_RPC(get_function), kDatabaseScope,
             [](Call& call, auto& args) {
               return call.catalog.functions.get(database_in(args), name_in(args));
             }),
      cached(SKEP_RPC(get_functions), kDatabaseScope,
             [](Call& call, auto& args) {
               return call.catalog.functions.names(database_in(args), pattern_in(args));
             }),
      cached(
          SKEP_RPC(get_all_functions),
          [](const auto& /*args*/) {
            return store::Scope::catalog_of(DatabaseName(kDefaultDatabase));
          },
          [](Call& call, auto& /*args*/) {
            hms::GetAllFunctionsResponse response;
            response.__set_functions(call.catalog.functions.all(kDefaultCatalog));
            return response;
          }),
      cached(SKEP_RPC(get_functions_req), kDatabaseScope, find_functions),
      writes(
          SKEP_RPC(create_function),
          [](const auto& args) { return Demands{to_create(args.definition)}; },
          [](Call& call, auto& args) {
            vouch_for_owner(call, args.definition);
            call.catalog.functions.create(call.caller, std::move(args.definition));
          }),
      writes(SKEP_RPC(alter_function), to_alter,
             [](Call& call, auto& args) {
               failing_as(ErrorKind::kFailed, [&] {
                 call.catalog.functions.alter(call.caller, database_in(args), name_in(args),
                                              std::move(args.definition));
               });
             }),
      writes(
          SKEP_RPC(drop_function),
          [](const auto& args) {
            return Demands{demand::OnFunction{database_in(args), normalize_name(name_in(args))}};
          },
          [](Call& call, auto& args) {
            call.catalog.functions.drop(call.caller, database_in(args), name_in(args));
          }),
  });
}

}  // namespace skep::rpc
