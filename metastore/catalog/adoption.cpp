#include "catalog/adoption.h"

#include "catalog/announce.h"
#include "catalog/databases.h"
#include "catalog/definitions.h"
#include "catalog/grants.h"
#include "catalog/roles.h"
#include "catalog/sharing.h"
#include "store/catalogs.h"
#include "store/functions.h"

namespace skep::catalog {
namespace {

void refuse_if(bool exists, std::string_view name) {
  if (exists) fail(ErrorKind::kAlreadyExists, name, " already exists");
}

/// Runs `write(transaction, directories)` once no move is about the database's directories.
void write_database(const Context& context, const hms::Database& database, const auto& write) {
  retry([&] {
    DirectoryResolver resolver(context.warehouse);
    const std::vector<Directory> directories = {resolver.resolve(database.locationUri),
                                                resolver.resolve(database.managedLocationUri)};
    context.store.write([&](Transaction& transaction) {
      for (const Directory& directory : directories) wait_for_moves(transaction, directory);
      write(transaction, directories);
    });
  });
}

}  // namespace

void Adoption::add(const hms::Catalog& catalog) const {
  check_new_name(catalog.name, "catalog", /*allow_special_characters=*/false);
  context_.store.write([&](Transaction& transaction) {
    refuse_if(store::find_catalog(transaction, catalog.name).has_value(), catalog.name);
    store::insert_catalog(transaction, catalog);
    Announcer(context_, transaction).about(event::kCreateCatalog, {"", "", catalog.name}, {});
  });
}

void Adoption::add(const hms::Database& database) const {
  const DatabaseName name(database.name, database.catalogName);
  check_new_name(name.name, "database", /*allow_special_characters=*/true);
  write_database(context_, database, [&](Transaction& transaction, const auto& directories) {
    const auto catalog = store::find_catalog(transaction, name.catalog);
    if (!catalog) fail(ErrorKind::kInvalidObject, "No such catalog ", name.catalog);
    refuse_if(store::find_database(transaction, name).has_value(), name.name);
    add_database(transaction, catalog->id, database, directories);
    Announcer(context_, transaction).about_database(event::kCreateDatabase, {database});
  });
}

void Adoption::replace(const hms::Database& database) const {
  const DatabaseName name(database.name, database.catalogName);
  write_database(context_, database, [&](Transaction& transaction, const auto& directories) {
    const store::DatabaseRecord before = store::require_database(transaction, name);
    if (!store::table_names(transaction, before.id).empty())
      fail(ErrorKind::kInvalidOperation, "Database ", name.name, " is not empty");
    store::update_database(transaction, {before.id, database});
    claim_database(transaction, before.id, directories);
    Announcer(context_, transaction)
        .about_database(event::kAlterDatabase, {before.definition, database});
  });
}

void Adoption::add(const hms::Function& function) const {
  const DatabaseName home(function.dbName, function.catName);
  const std::string& name = function.functionName;
  check_key_text("function name", name, kMaxNameBytes);
  context_.store.write([&](Transaction& transaction) {
    const store::DatabaseRecord database = store::require_database(transaction, home);
    refuse_if(store::find_function(transaction, database, name).has_value(), name);
    store::insert_function(transaction, database, function);
    Announcer(context_, transaction)
        .about(event::kCreateFunction, {home, ""}, {.functions = {function}, .subject = name});
  });
}

void Adoption::add(const hms::Role& role) const {
  check_key_text("role name", role.roleName, kMaxNameBytes);
  context_.store.write([&](Transaction& transaction) {
    refuse_if(store::find_role(transaction, role.roleName).has_value(), role.roleName);
    store::insert_role(transaction, role);
  });
}

void Adoption::add(const hms::RolePrincipalGrant& membership) const {
  const Principal role{hms::PrincipalType::ROLE, membership.roleName};
  const Principal member{membership.principalType, membership.principalName};
  context_.store.write([&](Transaction& transaction) {
    check_grantee(transaction, role);
    check_grantee(transaction, member);
    if (member.type == hms::PrincipalType::ROLE &&
        effective_roles(context_.settings, transaction, {role}).contains(member.name)) {
      fail(ErrorKind::kInvalidOperation, role.name, " already belongs to the role ", member.name);
    }
    for (const auto& held : store::memberships_of(transaction, member))
      refuse_if(held.roleName == role.name, "The membership");
    store::insert_membership(transaction, membership);
  });
}

void Adoption::add(const std::vector<hms::HiveObjectPrivilege>& grants) const {
  context_.store.write([&](Transaction& transaction) {
    for (const hms::HiveObjectPrivilege& grant : grants) {
      store::GrantRecord record{.target = require_target(transaction, grant.hiveObject),
                                .principal = {grant.principalType, grant.principalName},
                                .info = grant.grantInfo};
      // Hive keeps grants to roles that do not exist, so that is no error here.
      check_key_text("principal name", grant.principalName, kMaxNameBytes);
      if (!grant.authorizer.empty()) {
        check_key_text("authorizer", grant.authorizer, kMaxNameBytes);
        record.authorizer = grant.authorizer;
      }
      store::insert_grant(transaction, record);
    }
  });
}

void Adoption::advance_txns(std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) {
    transaction.counters().last_txn_id = std::max(transaction.counters().last_txn_id, id);
  });
}

}  // namespace skep::catalog
