#include <iostream>

#include "base/text.h"
#include "catalog/moves.h"
#include "command.h"
#include "monitor/descriptions.h"
#include "server/metastore.h"

namespace skep::tools {

int undrop(const Arguments& arguments) {
  const ObjectName name(arguments);
  const server::Metastore metastore(Settings::load(arguments.flags), sql::IfMissing::kFail);
  const catalog::Trash& dropped = metastore.catalog().trash;
  const Caller caller{.address = "this process"};
  // No server may be running to settle a drop that a crash cut short.
  catalog::recover_moves(metastore.catalog().context);

  std::vector<catalog::Trash::Outcome> outcomes;
  if (!name.table) {
    outcomes = dropped.undrop_database(caller, DatabaseName(name.database));
  } else if (arguments.partition.empty()) {
    outcomes = {dropped.undrop_table(caller, {name.database, *name.table})};
  } else {
    outcomes = {
        dropped.undrop_partition(caller, {name.database, *name.table}, arguments.partition)};
  }
  int status = 0;
  for (const auto& [entry, problem] : outcomes) {
    const std::string object = entry.kind + " " + entry.label();
    if (problem.empty()) {
      std::cout << "Restored " << printable(object) << ", dropped "
                << monitor::format_time(entry.dropped_at / 1000) << '\n';
    } else {
      std::cerr << "skep: " << printable(absl::StrCat(object, " ", problem)) << '\n';
      status = 1;
    }
  }
  return status;
}

}  // namespace skep::tools
