#include <iostream>

#include "command.h"
#include "json.h"
#include "monitor/descriptions.h"
#include "print.h"
#include "server/metastore.h"

namespace skep::tools {
namespace {

using Item = catalog::Trash::Item;

std::string time_of(std::int64_t millis) { return monitor::format_time(millis / 1000); }

Row as_row(const Item& item) {
  std::vector<std::string_view> kept;
  for (const store::TrashDirectory& directory : item.directories) {
    if (!directory.location.empty()) kept.emplace_back(directory.location);
  }
  std::string files(kept.empty() ? "-" : kept.front());
  if (kept.size() > 1) absl::StrAppend(&files, " and ", kept.size() - 1, " more");
  const store::TrashEntry& entry = item.entry;
  return {entry.kind,
          entry.database.empty() && !item.directories.empty() ? item.directories.front().origin
                                                              : entry.label(),
          time_of(entry.dropped_at),
          entry.dropped_by.empty() ? "-" : entry.dropped_by,
          time_of(entry.expires_at),
          files};
}

}  // namespace

int trash(const Arguments& arguments) {
  const server::Metastore metastore(Settings::load(arguments.flags), sql::IfMissing::kFail);
  const std::vector<Item> items = metastore.catalog().trash.list();
  if (arguments.json) {
    Json listed = Json::array();
    for (const Item& item : items) listed.push_back(monitor::describe(item));
    print_json(listed);
  } else if (items.empty()) {
    std::cerr << "The trash is empty.\n";
  } else {
    std::vector<Row> rows = {{"KIND", "NAME", "DROPPED", "BY", "EXPIRES", "FILES"}};
    for (const Item& item : items) rows.push_back(as_row(item));
    print_rows(rows);
  }
  return 0;
}

}  // namespace skep::tools
