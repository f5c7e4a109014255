#include <catch2/generators/catch_generators.hpp>

#include <future>
#include "site.h"
#include "support/lock_request.h"
#include "support/rows.h"

namespace skep::test {
namespace {

using enum hms::PrincipalType::type;
using hms::LockType;

hms::Table with(hms::Table table, const std::string& key, const std::string& value) {
  table.parameters[key] = value;
  return table;
}

hms::Table owned_by(hms::Table table, const std::string& owner,
                    hms::PrincipalType::type type = USER) {
  table.__set_owner(owner);
  table.__set_ownerType(type);
  return table;
}

void create_role(Api& api, const std::string& name) {
  hms::Role role;
  role.roleName = name;
  api.create_role(role);
}

void unlock(Api& api, std::int64_t id) {
  hms::UnlockRequest request;
  request.lockid = id;
  api.unlock(request);
}

}  // namespace

TEST_CASE("everyone reads, and the owner or an admin changes") {
  Site site;
  CHECK(site.other.table("db", "t") == site.table);
  CHECK(site.other.partition_names(site.table) == Strings{"day=1"});
  CHECK(FAILURE(site.other.drop(site.table)) ==
        "Meta: Permission denied: other may not drop table db.t, which takes its owner or an "
        "admin, or a grant of one of DROP, ALL");
  site.owner.alter(with(site.table, "by", "owner"));
  site.admin.drop(site.table);
  CHECK_THAT(FAILURE(site.other.drop(site.table)), StartsWith("NoSuchObject"));
}

TEST_CASE("each privilege gives its own changes and no others") {
  const auto [name, expected] = GENERATE(table<std::string, Strings>({
      {"SELECT", {}},
      {"insert", {"add", "report"}},
      {"DELETE", {"add", "report", "delete"}},
      {"ALTER", {"add", "report", "columns", "purge", "rename"}},
      {"DROP", {"delete", "drop"}},
      {"ALL", {"add", "report", "columns", "purge", "delete", "rename", "drop"}},
  }));
  const std::string object = GENERATE("t", "");
  CAPTURE(name, object);
  Site site;
  site.owner.grant_privileges(privilege(name, object, "other"));
  Api& api = site.other;
  Strings done;
  const auto attempt = [&](const std::string& what, const std::function<void(hms::Table)>& change) {
    const std::string failure =
        FAILURE(change(api.table("db", api.get(&Api::get_all_tables, "db").at(0))));
    if (failure == "none") {
      done.push_back(what);
    } else {
      CHECK_THAT(failure, denied());
    }
  };
  attempt("add", [&](const hms::Table& now) { api.add(now, {"2"}); });
  attempt("report", [&](const hms::Table& now) { api.alter(with(now, "numRows", "3")); });
  attempt("columns", [&](hms::Table now) {
    now.sd.cols.push_back(column("more", "int"));
    api.alter(now);
  });
  attempt("purge", [&](const hms::Table& now) { api.alter(with(now, "auto.purge", "true")); });
  attempt("delete", [&](const hms::Table& now) { api.drop_partition_of(now, {"1"}); });
  attempt("take", [&](const hms::Table& now) { api.alter(owned_by(now, "other")); });
  attempt("carry off", [&](const hms::Table& now) { api.rename(now, "own", "t"); });
  attempt("pass on",
          [&](const hms::Table&) { api.grant_privileges(privilege(name, "t", "third")); });
  attempt("rename", [&](const hms::Table& now) { api.rename(now, "db", "u"); });
  attempt("drop", [&](const hms::Table& now) { api.drop(now); });
  CHECK(done == expected);
}

TEST_CASE("a grant counts through groups and roles, until it is revoked") {
  Site site;
  CHECK_THAT(FAILURE(create_role(site.owner, "writer")), denied());
  create_role(site.admin, "writer");
  site.owner.grant_privileges(privilege("INSERT", "t", "writer", ROLE));
  CHECK_THAT(FAILURE(site.other.add(site.table, {"2"})), denied());
  CHECK_THAT(FAILURE(site.other.grant_role("writer", "other", USER, "operator", USER, false)),
             denied());
  site.admin.grant_role("writer", "others", GROUP, "operator", USER, false);
  site.other.add(site.table, {"2"});
  site.owner.revoke_privileges(privilege("INSERT", "t", "writer", ROLE));
  CHECK_THAT(FAILURE(site.other.add(site.table, {"3"})), denied());
  site.admin.grant_role("admin", "other", USER, "operator", USER, false);
  site.other.add(site.table, {"3"});
}

TEST_CASE("the grant option passes a privilege on, and takes back only what it gave") {
  Site site;
  hms::PrivilegeBag with_option = privilege("INSERT", "t", "other");
  with_option.privileges[0].grantInfo.grantOption = true;
  site.owner.grant_privileges(with_option);
  site.owner.grant_privileges(privilege("INSERT", "t", "fourth"));
  CHECK_THAT(FAILURE(site.other.grant_privileges(privilege("INSERT,DROP", "t", "third"))),
             denied());
  site.other.grant_privileges(privilege("INSERT", "t", "third"));
  CHECK_THAT(FAILURE(site.other.revoke_privileges(privilege("INSERT", "t", "fourth"))),
             ContainsSubstring("someone else granted"));
  site.other.revoke_privileges(privilege("INSERT", "t", "third"));

  hms::PrivilegeBag global = privilege("ALL", "", "owner");
  global.privileges[0].hiveObject.objectType = hms::HiveObjectType::GLOBAL;
  CHECK_THAT(FAILURE(site.owner.grant_privileges(global)), denied());
}

TEST_CASE("anyone creates in default, and owns nothing else there") {
  Site site;
  const hms::Table theirs = site.owner.create(sample_table("default", "theirs"));
  CHECK_THAT(FAILURE(site.other.drop(theirs)), denied());
  CHECK_THAT(
      FAILURE(site.other.alter_database("default", site.other.get(&Api::get_database, "default"))),
      denied());
  CHECK_THAT(FAILURE(site.other.create(sample_table("db", "mine"))), denied());
  site.owner.grant_privileges(privilege("CREATE", "", "other"));
  const hms::Table mine = site.other.create(sample_table("db", "mine"));
  CHECK_THAT(FAILURE(site.other.drop_database("db", true, true)), denied());
  site.owner.drop(mine);
}

TEST_CASE("whoever creates is the owner, unless they may name another") {
  Site site;
  const auto owner_after = [](Api& api, const std::string& name, const std::string& sent,
                              hms::PrincipalType::type type) {
    return api.create(owned_by(sample_table("default", name), sent, type)).owner;
  };
  CHECK(owner_after(site.other, "a", "owner", USER) == "other");
  CHECK(owner_after(site.other, "b", "others", GROUP) == "others");
  CHECK(owner_after(site.other, "c", "public", ROLE) == "other");
  CHECK(owner_after(site.admin, "d", "owner", USER) == "owner");
  CHECK(owner_after(site.admin, "e", "", USER) == "operator");
  site.other.drop(site.other.table("default", "b"));

  site.other.create_function(sample_function("default", "f"));
  CHECK_THAT(FAILURE(site.owner.drop_function("default", "f")), denied());
  site.other.drop_function("default", "f");
}

TEST_CASE("a request for one table cannot reach into another") {
  Site site;
  hms::SQLPrimaryKey key;
  key.dbName = "db";
  key.tblName = "t";
  key.column = "id";
  CHECK_THAT(FAILURE(site.other.create_table_with_constraints(sample_table("own", "a"), {key}, {},
                                                              {}, {}, {}, {})),
             denied());
  hms::Table view = sample_table("own", "view");
  view.tableType = "MATERIALIZED_VIEW";
  view.__isset.creationMetadata = true;
  view.creationMetadata.tablesUsed = {"db.t"};
  CHECK_THAT(FAILURE(site.other.create(view)), denied());

  const hms::Table mine = site.other.create(sample_table("own", "t", site.table.partitionKeys));
  CHECK_THAT(FAILURE(site.other.get(&Api::exchange_partitions, Parameters{{"day", "1"}}, "db", "t",
                                    "own", "t")),
             denied());
  CHECK_THAT(FAILURE(site.other.rename(mine, "db", "u")), denied());
  CHECK_THAT(FAILURE(site.other.add_partitions(
                 {sample_partition(mine, {"2"}), sample_partition(site.table, {"2"})})),
             ContainsSubstring("does not belong"));
  CHECK(site.sandbox.has(kFile));
}

TEST_CASE("locks and transactions belong to whoever took them, whatever they claim") {
  Site site;
  for (const auto& [database, name] :
       {std::pair("db", "t"), {"db", "new"}, {"db", ""}, {"default", ""}})
    CHECK_THAT(
        FAILURE(site.other.get(&Api::lock, lock_request(database, name, LockType::EXCLUSIVE))),
        denied());
  const std::int64_t reading =
      site.other.get(&Api::lock, lock_request("db", "t", LockType::SHARED_READ)).lockid;
  CHECK(site.other.get(&Api::show_locks, hms::ShowLocksRequest()).locks.at(0).user == "other");
  CHECK_THAT(FAILURE(unlock(site.owner, reading)), denied());
  unlock(site.admin, reading);
  unlock(site.other,
         site.other.get(&Api::lock, lock_request("default", "new", LockType::EXCLUSIVE)).lockid);

  hms::AbortTxnRequest abort;
  abort.txnid = open_txn(site.other);
  CHECK_THAT(FAILURE(site.owner.abort_txn(abort)), denied());
  site.other.abort_txn(abort);
}

TEST_CASE("only admins read token keys") {
  Site site;
  site.admin.add_master_key("key");
  CHECK(site.admin.get(&Api::get_master_keys) == Strings{"key"});
  CHECK_THAT(FAILURE(site.other.get(&Api::get_master_keys)), denied());
  CHECK_THAT(FAILURE(site.other.get(&Api::get_token, "x")), denied());
  CHECK_THAT(FAILURE(site.other.get(&Api::get_all_token_identifiers)), denied());
}

TEST_CASE("set_ugi gains nothing, an engine has its user's rights, and the client knows a denial") {
  Site site({"hadoop.proxyuser.other.hosts=127.0.0.1", "hadoop.proxyuser.other.users=owner"});
  site.other.get(&Api::set_ugi, "operator", Strings{"admin"});
  CHECK_THAT(FAILURE(site.other.drop(site.table)), ContainsSubstring("other may not"));

  ClientOptions options = options_for(site.server, with_password("other"));
  try {
    Client(options).drop_table("db", "t");
    FAIL("the table was dropped");
  } catch (const Error& error) {
    CHECK(error.kind() == ErrorKind::kForbidden);
  }
  options.proxy_user = "owner";
  Client(options).drop_table("db", "t");
  CHECK_THAT(site.server.errors(), ContainsSubstring("audit user=owner login=other"));
}

TEST_CASE("a right that is lost while a call waits for the store no longer counts") {
  Site site;
  site.owner.grant_privileges(privilege("CREATE", "", "other"));
  const Prompt prompt(site.sandbox);
  prompt->begin_write();
  store::lock_counters(*prompt).get();
  auto failure = std::async(std::launch::async,
                            [&] { return FAILURE(site.other.create(sample_table("db", "late"))); });
  CHECK(eventually([&] { return site.sandbox.has("warehouse/db.db/late"); }));
  prompt->execute<"DELETE FROM skep_grants">();
  prompt->commit();
  CHECK_THAT(failure.get(), denied());
  CHECK_FALSE(site.sandbox.has("warehouse/db.db/late"));
}

TEST_CASE("authorization can be left to the engines") {
  Site site({"skep.authorization.enabled=false"});
  site.other.drop(site.table);
  CHECK(site.other.get(&Api::get_all_tables, "db").empty());
}

TEST_CASE("an alter by a client that knows no type of owner leaves a group the owner") {
  Site site;
  hms::Table table =
      site.other.create(owned_by(sample_table("default", "shared"), "others", GROUP));
  table.__isset.ownerType = false;
  site.other.alter(table);
  CHECK(site.other.table("default", "shared").ownerType == GROUP);
}

}  // namespace skep::test
