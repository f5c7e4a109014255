#include "store/backup.h"

#include <iostream>

#include "command.h"

namespace skep::tools {

int backup(const Arguments& arguments) {
  const auto driver = sql::open_driver(Settings::load(arguments.flags), sql::IfMissing::kFail);
  const std::int64_t rows = store::back_up(*driver, arguments.file);
  std::cout << "Backed up " << rows << " rows of " << driver->url() << " to " << arguments.file
            << ".\n";
  return 0;
}

int restore(const Arguments& arguments) {
  const Settings loaded = Settings::load(arguments.flags);
  const std::int64_t rows = store::restore(
      arguments.file, [&] { return sql::open_driver(loaded, sql::IfMissing::kCreate); });
  std::cout << "Restored " << rows << " rows to " << sql::without_secrets(loaded.store) << ".\n";
  return 0;
}

}  // namespace skep::tools
