#include "connection.h"

namespace skep {
namespace {

using detail::Link;
using detail::Service;
using Constraints = hms::SQLAllTableConstraints;

constexpr const char* kDefaultCatalog = "hive";

/// The calls on constraints look only in the catalog that they name.
std::string catalog_of(const Link& link) {
  return link.catalog().empty() ? kDefaultCatalog : link.catalog();
}

void prepare(const Link& link, Constraints& all) {
  if (link.kind() == ServerKind::kHive2 &&
      !(all.uniqueConstraints.empty() && all.notNullConstraints.empty() &&
        all.defaultConstraints.empty() && all.checkConstraints.empty())) {
    throw Error(ErrorKind::kUnsupported,
                "a metastore older than Hive 3 keeps no constraints but primary and foreign keys");
  }
  const auto set_catalog = [&](auto& constraints) {
    for (auto& constraint : constraints) constraint.__set_catName(catalog_of(link));
  };
  set_catalog(all.primaryKeys);
  set_catalog(all.foreignKeys);
  set_catalog(all.uniqueConstraints);
  set_catalog(all.notNullConstraints);
  set_catalog(all.defaultConstraints);
  set_catalog(all.checkConstraints);
}

template <class Request, class List>
void add(Link& link, void (Service::*method)(const Request&), const List& constraints) {
  if (constraints.empty()) return;
  Request request;
  request.constraints = constraints;
  link.call_once(method, request);
}

template <class Request>
Request request_for(const Link& link, const std::string& database, const std::string& table) {
  Request request;
  request.__set_catName(catalog_of(link));
  request.__set_dbName(database);
  request.__set_tblName(table);
  return request;
}

Constraints read_by_kind(Link& link, const std::string& database, const std::string& table) {
  Constraints all;
  const auto read_keys = [&] {
    const auto own = request_for<hms::TableConstraintsRequest>(link, database, table);
    all.primaryKeys = link.call(&Service::get_primary_keys, own).constraints;
    const auto foreign = request_for<hms::ForeignKeysRequest>(link, database, table);
    all.foreignKeys = link.call(&Service::get_foreign_keys, foreign).constraints;
  };
  detail::succeeds_unless(ErrorKind::kUnsupported, read_keys);  // Hive before 2.1 has none.
  if (link.kind() == ServerKind::kHive2) return all;
  const auto request = request_for<hms::ColumnConstraintsRequest>(link, database, table);
  all.uniqueConstraints = link.call(&Service::get_unique_constraints, request).constraints;
  all.notNullConstraints = link.call(&Service::get_not_null_constraints, request).constraints;
  all.defaultConstraints = link.call(&Service::get_default_constraints, request).constraints;
  all.checkConstraints = link.call(&Service::get_check_constraints, request).constraints;
  return all;
}

}  // namespace

void Client::create_table(hms::Table definition, Constraints constraints) {
  if (constraints == Constraints()) {
    create_table(std::move(definition));
    return;
  }
  connection_->run([&](Link& link) {
    link.set_catalog(definition);
    prepare(link, constraints);
    link.call_once(&Service::create_table_with_constraints, definition, constraints.primaryKeys,
                   constraints.foreignKeys, constraints.uniqueConstraints,
                   constraints.notNullConstraints, constraints.defaultConstraints,
                   constraints.checkConstraints);
  });
}

Constraints Client::get_constraints(const std::string& database, const std::string& table) {
  return connection_->run([&](Link& link) {
    if (link.kind() < ServerKind::kHive4) return read_by_kind(link, database, table);
    const auto request = request_for<hms::TableConstraintsRequest>(link, database, table);
    return link.call(&Service::get_all_table_constraints, request).constraints;
  });
}

void Client::add_constraints(Constraints constraints) {
  connection_->run([&](Link& link) {
    prepare(link, constraints);
    add(link, &Service::add_primary_key, constraints.primaryKeys);
    add(link, &Service::add_foreign_key, constraints.foreignKeys);
    add(link, &Service::add_unique_constraint, constraints.uniqueConstraints);
    add(link, &Service::add_not_null_constraint, constraints.notNullConstraints);
    add(link, &Service::add_default_constraint, constraints.defaultConstraints);
    add(link, &Service::add_check_constraint, constraints.checkConstraints);
  });
}

void Client::drop_constraint(const std::string& database, const std::string& table,
                             const std::string& name) {
  connection_->run([&](Link& link) {
    auto request = request_for<hms::DropConstraintRequest>(link, database, table);
    request.name = name;
    link.call_once(&Service::drop_constraint, request);
  });
}

}  // namespace skep
