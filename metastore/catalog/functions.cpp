#include "catalog/functions.h"

#include <algorithm>

#include "base/clock.h"
#include "catalog/announce.h"
#include "model/pattern.h"
#include "store/functions.h"

namespace skep::catalog {
namespace {

struct Found {
  store::DatabaseRecord database;
  hms::Function function;
};

Found require_function(const Snapshot& snapshot, const DatabaseName& database,
                       std::string_view name) {
  if (auto home = store::find_database(snapshot, database)) {
    if (auto function = store::find_function(snapshot, *home, normalize_name(name))) {
      return {std::move(*home), std::move(*function)};
    }
  }
  // Spark knows a missing function by its name followed by these words.
  fail(ErrorKind::kNoSuchObject, "Function ", database.name, ".", name, " does not exist");
}

void remove(const Context& context, Transaction& transaction, const store::DatabaseRecord& database,
            const std::string& name) {
  store::delete_function(transaction, database, name);
  Announcer(context, transaction)
      .about(event::kDropFunction, {database.name(), ""}, {.subject = name});
}

void insert(const Context& context, Transaction& transaction, hms::Function& function) {
  const auto& has = function.__isset;
  require_field(has.functionName && has.dbName, "name of a function or of its database");
  require_field(has.functionType && has.ownerType, "type of a function or of its owner");
  function.functionName = normalize_name(function.functionName);
  if (!is_valid_name(function.functionName, /*allow_special_characters=*/false)) {
    fail(ErrorKind::kInvalidObject, function.functionName, " is not a valid object name");
  }
  if (function.className.empty())
    fail(ErrorKind::kInvalidObject, "Function class name cannot be null");
  const DatabaseName name(function.dbName, function.catName);
  const auto database = store::find_database(transaction, name);
  if (!database) fail(ErrorKind::kNoSuchObject, "The database ", name.name, " does not exist");
  if (store::find_function(transaction, *database, function.functionName)) {
    fail(ErrorKind::kAlreadyExists, "Function ", function.functionName, " already exists");
  }
  store::insert_function(transaction, *database, function);
  Announcer(context, transaction)
      .about(event::kCreateFunction, {name, ""},
             {.functions = {function}, .subject = function.functionName});
}

}  // namespace

hms::Function Functions::get(const DatabaseName& database, std::string_view name) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return require_function(snapshot, database, name).function;
  });
}

std::vector<hms::Function> Functions::matching(const DatabaseName& database,
                                               std::string_view pattern) const {
  std::vector<hms::Function> found = context_.store.read([&](const Snapshot& snapshot) {
    const auto home = store::find_database(snapshot, database);
    return home ? store::list_functions(snapshot, *home, start_of_names(pattern))
                : std::vector<hms::Function>();
  });
  const Pattern wanted = Pattern::for_names(pattern);
  std::erase_if(
      found, [&](const hms::Function& function) { return !wanted.matches(function.functionName); });
  return found;
}

std::vector<std::string> Functions::names(const DatabaseName& database,
                                          std::string_view pattern) const {
  std::vector<std::string> found;
  for (const hms::Function& function : matching(database, pattern))
    found.push_back(function.functionName);
  return found;
}

std::vector<hms::Function> Functions::all(std::string_view catalog) const {
  std::vector<hms::Function> found;
  context_.store.read([&](const Snapshot& snapshot) {
    for (const std::string& name : store::databases_with_functions(snapshot, catalog)) {
      const auto database = store::require_database(snapshot, DatabaseName(name, catalog));
      std::ranges::move(store::list_functions(snapshot, database), std::back_inserter(found));
    }
  });
  return found;
}

void Functions::create(const Caller& /*caller*/, hms::Function definition) const {
  definition.createTime = now_seconds();
  context_.store.write(
      [&](Transaction& transaction) { insert(context_, transaction, definition); });
}

void Functions::alter(const Caller& /*caller*/, const DatabaseName& database, std::string_view name,
                      hms::Function definition) const {
  if (!definition.__isset.catName) definition.catName = database.catalog;
  context_.store.write([&](Transaction& transaction) {
    const Found before = require_function(transaction, database, name);
    remove(context_, transaction, before.database, before.function.functionName);
    definition.createTime = before.function.createTime;
    insert(context_, transaction, definition);
  });
}

void Functions::drop(const Caller& /*caller*/, const DatabaseName& database,
                     std::string_view name) const {
  context_.store.write([&](Transaction& transaction) {
    const auto home = store::find_database(transaction, database);
    if (!home || !store::find_function(transaction, *home, normalize_name(name))) {
      fail(ErrorKind::kNoSuchObject, "Function ", name, " does not exist");
    }
    remove(context_, transaction, *home, normalize_name(name));
  });
}

}  // namespace skep::catalog
