#include "catalog/functions.h"

#include <algorithm>

#include "base/clock.h"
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

void insert(Transaction& transaction, hms::Function& function) {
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
}

}  // namespace

hms::Function Functions::get(const DatabaseName& database, std::string_view name) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return require_function(snapshot, database, name).function;
  });
}

std::vector<std::string> Functions::names(const DatabaseName& database,
                                          std::string_view pattern) const {
  std::vector<std::string> found;
  context_.store.read([&](const Snapshot& snapshot) {
    const auto home = store::find_database(snapshot, database);
    if (!home) return;
    for (const auto& function : store::list_functions(snapshot, *home))
      found.push_back(function.functionName);
  });
  return Pattern::for_names(pattern).keep_matching(std::move(found));
}

std::vector<hms::Function> Functions::all(std::string_view catalog) const {
  std::vector<hms::Function> found;
  context_.store.read([&](const Snapshot& snapshot) {
    for (const std::string& name : store::database_names(snapshot, catalog)) {
      const auto database = store::require_database(snapshot, DatabaseName(name, catalog));
      std::ranges::move(store::list_functions(snapshot, database), std::back_inserter(found));
    }
  });
  return found;
}

void Functions::create(const Caller& /*caller*/, hms::Function definition) const {
  definition.createTime = now_seconds();
  context_.store.write([&](Transaction& transaction) { insert(transaction, definition); });
}

void Functions::alter(const Caller& /*caller*/, const DatabaseName& database, std::string_view name,
                      hms::Function definition) const {
  if (!definition.__isset.catName) definition.catName = database.catalog;
  context_.store.write([&](Transaction& transaction) {
    const Found before = require_function(transaction, database, name);
    store::delete_function(transaction, before.database, before.function.functionName);
    definition.createTime = before.function.createTime;
    insert(transaction, definition);
  });
}

void Functions::drop(const Caller& /*caller*/, const DatabaseName& database,
                     std::string_view name) const {
  context_.store.write([&](Transaction& transaction) {
    const auto home = store::find_database(transaction, database);
    if (!home || !store::find_function(transaction, *home, normalize_name(name))) {
      fail(ErrorKind::kNoSuchObject, "Function ", name, " does not exist");
    }
    store::delete_function(transaction, *home, normalize_name(name));
  });
}

}  // namespace skep::catalog
