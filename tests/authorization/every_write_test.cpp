// Walks the method table, so that a new call is tested from the day that it is added.

#include <absl/strings/match.h>

#include "rpc/method_table.h"
#include "site.h"
#include "support/filled_request.h"
#include "support/lock_request.h"
#include "support/wire.h"

namespace skep::test {
namespace {

using Names = std::set<std::string>;

/// Requests in which every name and id is that of something of `owner`'s.
Filling aimed_at_owner(Site& site) {
  site.owner.create_function(sample_function("db", "db"));
  const std::int64_t txn = open_txn(site.owner);
  const std::int64_t lock =
      site.owner.get(&Api::lock, lock_request("db", "t", hms::LockType::SHARED_READ)).lockid;
  Filling filling = aimed_at("db", "t");
  for (const char* field : {"txnid", "txnId", "txnIds", "txn_ids", "min", "max"})
    filling.numbers[field] = txn;
  filling.numbers["lockid"] = lock;
  filling.numbers["tableId"] = site.table.id;
  filling.numbers["objectType"] = hms::HiveObjectType::TABLE;
  return filling;
}

/// Calls every method that is served, and returns the writes that were not denied.
Names writes_not_denied(Api& api, const Filling& filling) {
  const RequestFiller filler;
  const auto transport = api.getOutputProtocol()->getTransport();
  rpc::MessageReader replies(*transport, size_t{1} << 20U);
  Names passed;
  size_t writes = 0;
  for (const auto& [name, method] : rpc::method_table()) {
    constexpr auto kWrites = rpc::Method::Effect::kWrites;
    if (method.effect != kWrites && !filler.knows(name)) continue;
    CAPTURE(name);
    const std::string request = filler.request(std::string(name), filling);
    transport->write(reinterpret_cast<const std::uint8_t*>(request.data()),
                     static_cast<std::uint32_t>(request.size()));
    transport->flush();
    const auto reply = replies.next();
    REQUIRE(reply);
    CHECK_FALSE(absl::StrContains(reply->body, "not declared as a write"));
    const bool is_denied = absl::StrContains(reply->body, "Permission denied");
    if (method.effect != kWrites) continue;
    ++writes;
    if (!is_denied) passed.emplace(name);
  }
  CHECK(writes > 90);
  return passed;
}

std::int64_t last_event(Api& api) { return api.get(&Api::get_current_notificationEventId).eventId; }

}  // namespace

TEST_CASE("no write skips authorization") {
  Site site;
  const Filling filling = aimed_at_owner(site);
  const std::int64_t before = last_event(site.other);
  CHECK(writes_not_denied(site.other, filling) ==
        Names{"add_runtime_stats", "create_database", "create_database_req", "open_txns",
              // These are refused in other words, for want of a Kerberos login.
              "cancel_delegation_token", "get_delegation_token", "renew_delegation_token"});
  CHECK(last_event(site.other) == before);
  CHECK(site.owner.table("db", "t") == site.table);
  CHECK(site.sandbox.has(kFile));
}

TEST_CASE("a read-only server refuses every write, even an admin's, and answers reads") {
  Site site;
  const Filling filling = aimed_at_owner(site);
  const Server read_only(site.sandbox, {"skep.read.only=true"});
  Api api(read_only.port());
  api.get(&Api::set_ugi, "operator", Strings{});
  const std::int64_t before = last_event(api);
  CHECK(api.table("db", "t") == site.table);
  CHECK(writes_not_denied(api, filling).empty());
  CHECK_THAT(FAILURE(api.drop(site.table)), ContainsSubstring("read-only"));
  CHECK(last_event(api) == before);
}

}  // namespace skep::test
