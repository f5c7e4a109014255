#include <iostream>

#include "base/text.h"
#include "command.h"
#include "json.h"

namespace skep::tools {
namespace {

std::vector<std::string> list_names(const Arguments& arguments) {
  if (arguments.object.empty()) return Connection(arguments)->database_names();
  const ObjectName name(arguments);
  Connection connection(arguments);
  // A missing database would seem to be an empty one.
  if (!name.table) return connection->table_names(connection.get_database(name.database).name);
  return connection->partition_names(name.database, *name.table);
}

}  // namespace

int ls(const Arguments& arguments) {
  const std::vector<std::string> names = list_names(arguments);
  if (arguments.json) {
    print_json(names);
  } else {
    for (const std::string& name : names) std::cout << printable(name) << '\n';
  }
  return 0;
}

}  // namespace skep::tools
