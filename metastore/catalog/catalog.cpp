#include "catalog/catalog.h"

namespace skep::catalog {
namespace {

Context make_context(const Settings& settings, store::Store& store, const Warehouse& warehouse) {
  Context context{settings, store, warehouse};
  DirectoryResolver resolver(warehouse);
  context.reserved_places.emplace_back("the warehouse", resolver.resolve(warehouse.root()));
  if (const std::string file = store.driver().file(); !file.empty()) {
    context.reserved_places.emplace_back("the store", resolver.resolve("file:" + file));
  }
  return context;
}

}  // namespace

Catalog::Catalog(const Settings& settings, store::Store& store, const Warehouse& warehouse)
    : context(make_context(settings, store, warehouse)) {
  catalogs.create_defaults();
}

}  // namespace skep::catalog
