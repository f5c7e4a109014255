#include "rpc/handlers.h"

namespace skep::rpc {

void add_function_methods(MethodTable& table) {
  table.insert({
      cached(SKEP_RPC(get_function), kDatabaseScope,
             [](Call& call, auto& args) {
               return call.catalog.functions.get(DatabaseName(args.db), args.name);
             }),
      cached(SKEP_RPC(get_functions), kDatabaseScope,
             [](Call& call, auto& args) {
               return call.catalog.functions.names(DatabaseName(args.db), args.pattern);
             }),
      reads(SKEP_RPC(get_all_functions),
            [](Call& call, auto& /*args*/) {
              hms::GetAllFunctionsResponse response;
              response.__set_functions(call.catalog.functions.all(kDefaultCatalog));
              return response;
            }),
      writes(SKEP_RPC(create_function),
             [](Call& call, auto& args) {
               call.catalog.functions.create(call.caller, std::move(args.definition));
             }),
      writes(SKEP_RPC(alter_function),
             [](Call& call, auto& args) {
               call.catalog.functions.alter(call.caller, DatabaseName(args.db), args.name,
                                            std::move(args.definition));
             }),
      writes(SKEP_RPC(drop_function),
             [](Call& call, auto& args) {
               call.catalog.functions.drop(call.caller, DatabaseName(args.db), args.name);
             }),
  });
}

}  // namespace skep::rpc
