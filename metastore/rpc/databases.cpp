#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

/// Every database of the default catalog, for the variant without a pattern.
DatabaseName databases_in(const auto& args) {
  if constexpr (requires { fields_of(args).pattern; }) {
    return database_pattern(fields_of(args).__isset.pattern, fields_of(args).pattern,
                            catalog_in(args));
  } else {
    return DatabaseName("*");
  }
}

constexpr auto kCatalogScope = [](const auto& args) {
  return store::Scope::catalog_of(databases_in(args));
};

constexpr auto kNames = [](Call& call, auto& args) {
  return call.catalog.databases.names(databases_in(args));
};

constexpr auto kGet = [](Call& call, auto& args) {
  return call.catalog.databases.get(database_in(args));
};

constexpr auto kCreate = [](Call& call, auto& args) {
  vouch_for_owner(call, args.definition);
  call.catalog.databases.create(call.caller, std::move(args.definition));
};

constexpr auto kAlter = [](Call& call, auto& args) {
  call.catalog.databases.alter(call.caller, database_in(args), fields_of(args).definition);
};

constexpr auto kDrop = [](Call& call, auto& args) {
  call.catalog.databases.drop(call.caller, database_in(args), fields_of(args).delete_data,
                              fields_of(args).cascade);
};

constexpr auto kToCreate = [](const auto& args) {
  return Demands{demand::DatabaseDefinition{std::nullopt, args.definition}};
};

constexpr auto kToAlter = [](const auto& args) {
  return Demands{demand::DatabaseDefinition{database_in(args), fields_of(args).definition}};
};

constexpr auto kToDrop = [](const auto& args) {
  return Demands{demand::DatabaseDrop{database_in(args)}};
};

}  // namespace

void add_database_methods(MethodTable& table) {
  table.insert({
      cached(SKEP_RPC(get_database), kDatabaseScope, kGet),
      since_hive_4(cached(SKEP_RPC(get_database_req), kDatabaseScope, kGet)),
      cached(SKEP_RPC(get_databases), kCatalogScope, kNames),
      cached(SKEP_RPC(get_all_databases), kCatalogScope, kNames),
      reads(SKEP_RPC(get_databases_req),
            [](Call& call, auto& args) {
              hms::GetDatabaseObjectsResponse response;
              response.databases = call.catalog.databases.get_matching(databases_in(args));
              return response;
            }),
      writes(SKEP_RPC(create_database), kToCreate, kCreate),
      writes(SKEP_RPC(create_database_req), kToCreate, kCreate),
      writes(SKEP_RPC(alter_database), kToAlter, kAlter),
      writes(SKEP_RPC(alter_database_req), kToAlter, kAlter),
      writes(SKEP_RPC(drop_database), kToDrop, kDrop),
      writes(SKEP_RPC(drop_database_req), kToDrop,
             [](Call& call, auto& args) {
               unless_missing(args.request.ignoreUnknownDb, [&] { kDrop(call, args); });
             }),
  });
}

}  // namespace skep::rpc
