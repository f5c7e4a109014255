#pragma once

// What a call's arguments say, whichever generation's form they have. The IDL gives fields with one
// meaning one name, in plain arguments and in request structs alike.

#include "catalog/context.h"
#include "model/names.h"
#include "model/parameters.h"
#include "store/changes.h"

namespace skep::rpc {

/// The request struct, if the call has one, or else the arguments themselves.
auto& fields_of(auto& args) {
  if constexpr (requires { args.request; }) {
    return args.request;
  } else {
    return args;
  }
}

/// Empty if the call has no field for one. It may then be part of the database's name.
std::string_view catalog_in(const auto& args) {
  if constexpr (requires { fields_of(args).catName; }) {
    return fields_of(args).catName;
  } else {
    return {};
  }
}

/// Null comes as a missing field, or as a catalog with nothing after it.
inline bool is_null_name(bool is_set, std::string_view database) {
  return !is_set || (database.starts_with('@') && database.ends_with('#'));
}

DatabaseName database_in(const auto& args) {
  const auto checked = [&](bool is_set, const std::string& name) {
    require_field(!is_null_name(is_set, name), "database name");
    return DatabaseName(name, catalog_in(args));
  };
  if constexpr (requires { args.db; }) {
    return checked(args.__isset.db, args.db);
  } else {
    return checked(args.request.__isset.dbName, args.request.dbName);
  }
}

TableName table_in(const auto& args) {
  if constexpr (requires { args.table; }) {
    require_field(args.__isset.table, "table name");
    return {database_in(args), args.table};
  } else {
    require_field(args.request.__isset.tblName, "table name");
    return {database_in(args), args.request.tblName};
  }
}

/// A null pattern matches every name, and an empty one none.
inline std::string_view or_any(bool is_set, std::string_view pattern) {
  return is_set ? pattern : "*";
}

std::string_view pattern_in(const auto& args) {
  return or_any(fields_of(args).__isset.pattern, fields_of(args).pattern);
}

inline DatabaseName database_pattern(bool is_set, const std::string& pattern,
                                     std::string_view catalog = {}) {
  DatabaseName databases(pattern, catalog);
  if (is_null_name(is_set, pattern)) databases.name = "*";
  return databases;
}

/// The properties of the call's EnvironmentContext; none for a variant that has no such argument.
Parameters context_in(auto& args) {
  if constexpr (requires { fields_of(args).context; }) {
    return std::move(fields_of(args).context.properties);
  } else {
    return {};
  }
}

inline catalog::DropOptions drop_options(bool delete_data, const Parameters& call_context) {
  return {.delete_data = delete_data, .purge = is_true(call_context, "ifPurge")};
}

inline constexpr auto kTableScope = [](const auto& args) {
  return store::Scope::of(table_in(args));
};
inline constexpr auto kRelationsScope = [](const auto& /*args*/) {
  return store::Scope::relations();
};
inline constexpr auto kDatabaseScope = [](const auto& args) {
  return store::Scope::of(database_in(args));
};

}  // namespace skep::rpc
