#include "transfer/transfer.h"

#include "server/local_transport.h"
#include "store/transfer.h"
#include "transfer/remote_target.h"
#include "transfer/store_target.h"
#include "transfer/walk.h"

namespace skep::transfer {
namespace {

ClientOptions for_catalog(ClientOptions options, const std::string& catalog) {
  options.catalog = catalog;
  options.batch_size = static_cast<int>(kBatchSize);
  options.insert_only_tables = true;
  options.processor_capabilities.clear();  // Given none, Hive 4 shows tables as they are stored.
  return options;
}

Peer remote_peer(const std::string& uris, const ClientOptions& options) {
  return Peer(
      [=](const std::string& catalog) { return Client(uris, for_catalog(options, catalog)); });
}

Peer local_peer(server::Metastore& metastore) {
  return Peer([&metastore](const std::string& catalog) {
    return Client(server::connect_locally(metastore), for_catalog({}, catalog));
  });
}

bool run(const Route& route, Target& target) {
  Report report;
  try {
    if (!route.options.only_compares) copy_missing(route, target, report);
    compare_sides(route, report);
  } catch (const Error& error) {
    if (!is_interruption(error)) throw;
    fail(error.kind(), error.what(), "; run the command again to go on");
  }
  return report.finish();
}

}  // namespace

bool import_from(const std::string& uris, const ClientOptions& client, const Settings& settings,
                 Options options) {
  Peer source = remote_peer(uris, client);  // First, so that a wrong address makes no store.
  server::Metastore metastore(
      settings, options.only_compares ? sql::IfMissing::kFail : sql::IfMissing::kCreate);
  Peer destination = local_peer(metastore);
  StoreTarget target(metastore.catalog());
  options.engines.insert(options.engines.end(), {"hive", "impala", "presto", "spark", "trino"});
  return run({Direction::kImport, source, destination, options}, target);
}

bool export_to(const std::string& uris, const ClientOptions& client, const Settings& settings,
               Options options) {
  server::Metastore metastore(settings, sql::IfMissing::kFail);
  Peer source = local_peer(metastore);
  Peer destination = remote_peer(uris, client);
  RemoteTarget target(destination);
  options.engines = metastore.catalog().context.store.read(store::statistics_engines);
  return run({Direction::kExport, source, destination, options}, target);
}

}  // namespace skep::transfer
