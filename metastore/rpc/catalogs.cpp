#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

Demands on_catalog(const std::string& name) { return {demand::Admin{"catalog " + name}}; }

}  // namespace

void add_catalog_methods(MethodTable& table) {
  table.insert({
      reads(SKEP_RPC(get_catalog),
            [](Call& call, auto& args) {
              hms::CatalogDefinition response;
              response.catalog = call.catalog.catalogs.get(args.request.name);
              return response;
            }),
      reads(SKEP_RPC(get_catalogs),
            [](Call& call, auto& /*args*/) {
              hms::GetCatalogsResponse response;
              response.names = call.catalog.catalogs.names();
              return response;
            }),
      writes(
          SKEP_RPC(create_catalog),
          [](const auto& args) { return on_catalog(args.request.catalog.name); },
          [](Call& call, auto& args) {
            call.catalog.catalogs.create(call.caller, args.request.catalog);
          }),
      writes(
          SKEP_RPC(alter_catalog), [](const auto& args) { return on_catalog(args.request.name); },
          [](Call& call, auto& args) {
            call.catalog.catalogs.alter(call.caller, args.request.name, args.request.catalog);
          }),
      writes(
          SKEP_RPC(drop_catalog), [](const auto& args) { return on_catalog(args.request.name); },
          [](Call& call, auto& args) {
            unless_missing(args.request.ifExists,
                           [&] { call.catalog.catalogs.drop(call.caller, args.request.name); });
          }),
  });
}

}  // namespace skep::rpc
