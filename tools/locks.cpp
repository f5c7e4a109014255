#include <algorithm>
#include <iostream>

#include "base/error.h"
#include "command.h"
#include "json.h"
#include "monitor/descriptions.h"
#include "print.h"

namespace skep::tools {
namespace {

using Element = hms::ShowLocksResponseElement;

/// For a table, also the locks on its whole database, which may be what holds it up.
std::vector<Element> list_locks(const Arguments& arguments) {
  if (arguments.object.empty()) return Connection(arguments)->locks();
  const ObjectName name(arguments);
  const DatabaseName database(name.database);
  const std::string table = normalize_name(name.table.value_or(""));
  std::vector<Element> found = Connection(arguments)->locks({database.name});
  std::erase_if(found, [&](const Element& lock) {
    const bool is_elsewhere =
        name.database.starts_with('@') && !lock.catname.empty() && lock.catname != database.catalog;
    return is_elsewhere || (!table.empty() && !lock.tablename.empty() && lock.tablename != table);
  });
  return found;
}

Row as_row(const Element& lock) {
  std::string object = lock.dbname;
  if (!lock.tablename.empty()) absl::StrAppend(&object, ".", lock.tablename);
  if (!lock.partname.empty()) absl::StrAppend(&object, "/", lock.partname);
  std::string state = lock.state == hms::LockState::ACQUIRED ? "held" : "waits";
  if (lock.blockedByExtId > 0) absl::StrAppend(&state, " for ", lock.blockedByExtId);
  return {absl::StrCat(lock.lockid),
          object,
          hms::to_string(lock.type),
          state,
          lock.txnid > 0 ? absl::StrCat(lock.txnid) : "-",
          absl::StrCat(lock.user, "@", lock.hostname),
          lock.lastheartbeat > 0 ? monitor::format_time(lock.lastheartbeat / 1000) : "-"};
}

void release(const Arguments& arguments) {
  const std::int64_t id = *arguments.lock_id;
  Connection connection(arguments);
  // A server takes the release of a mistyped id for a success.
  const std::vector<Element> all = connection->locks();
  const auto lock = std::ranges::find(all, id, &Element::lockid);
  if (lock == all.end()) fail(ErrorKind::kNoSuchLock, "there is no lock ", id);
  if (lock->txnid <= 0) {
    connection->unlock(id);
    std::cout << "Released lock " << id << ".\n";
  } else if (arguments.aborts_transaction) {
    connection->abort_transaction(lock->txnid);
    std::cout << "Aborted transaction " << lock->txnid << ", which released lock " << id << ".\n";
  } else {
    fail(ErrorKind::kInvalidOperation, "lock ", id, " belongs to transaction ", lock->txnid,
         "; add --abort-transaction to abort that, which discards what it has written");
  }
}

}  // namespace

int locks(const Arguments& arguments) {
  if (arguments.lock_id) {
    release(arguments);
    return 0;
  }
  const std::vector<Element> found = list_locks(arguments);
  if (arguments.json) {
    Json listed = Json::array();
    for (const Element& lock : found) listed.push_back(monitor::describe(lock));
    print_json(listed);
  } else if (found.empty()) {
    std::cerr << "There are no locks.\n";
  } else {
    std::vector<Row> rows = {{"ID", "ON", "TYPE", "STATE", "TRANSACTION", "BY", "HEARTBEAT"}};
    for (const Element& lock : found) rows.push_back(as_row(lock));
    print_rows(rows);
  }
  return 0;
}

}  // namespace skep::tools
