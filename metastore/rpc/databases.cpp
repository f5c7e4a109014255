#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

/// Every database of the default catalog, for the variant without a pattern.
DatabaseName pattern_in(const auto& args) {
  if constexpr (requires { args.pattern; }) {
    return DatabaseName(args.pattern);
  } else {
    return DatabaseName("*");
  }
}

constexpr auto kCatalogScope = [](const auto& args) {
  return store::Scope::catalog_of(pattern_in(args));
};
constexpr auto kNames = [](Call& call, auto& args) {
  return call.catalog.databases.names(pattern_in(args));
};

}  // namespace

void add_database_methods(MethodTable& table) {
  table.insert({
      cached(
          SKEP_RPC(get_database), kDatabaseScope,
          [](Call& call, auto& args) { return call.catalog.databases.get(DatabaseName(args.db)); }),
      cached(SKEP_RPC(get_databases), kCatalogScope, kNames),
      cached(SKEP_RPC(get_all_databases), kCatalogScope, kNames),
      writes(SKEP_RPC(create_database),
             [](Call& call, auto& args) {
               call.catalog.databases.create(call.caller, std::move(args.definition));
             }),
      writes(SKEP_RPC(alter_database),
             [](Call& call, auto& args) {
               call.catalog.databases.alter(call.caller, DatabaseName(args.db), args.definition);
             }),
      writes(SKEP_RPC(drop_database),
             [](Call& call, auto& args) {
               call.catalog.databases.drop(call.caller, DatabaseName(args.db), args.delete_data,
                                           args.cascade);
             }),
  });
}

}  // namespace skep::rpc
