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
      reads(SKEP_RPC(get_all_functions),
            [](Call& call, auto& /*args*/) {
              hms::GetAllFunctionsResponse response;
              response.__set_functions(call.catalog.functions.all(kDefaultCatalog));
              return response;
            }),
      cached(SKEP_RPC(get_functions_req), kDatabaseScope, find_functions),
      writes(SKEP_RPC(create_function),
             [](Call& call, auto& args) {
               call.catalog.functions.create(call.caller, std::move(args.definition));
             }),
      writes(SKEP_RPC(alter_function),
             [](Call& call, auto& args) {
               failing_as(ErrorKind::kFailed, [&] {
                 call.catalog.functions.alter(call.caller, database_in(args), name_in(args),
                                              std::move(args.definition));
               });
             }),
      writes(SKEP_RPC(drop_function),
             [](Call& call, auto& args) {
               call.catalog.functions.drop(call.caller, database_in(args), name_in(args));
             }),
  });
}

}  // namespace skep::rpc
