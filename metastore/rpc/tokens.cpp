// Skep's own delegation tokens, and the calls by which HiveServer2 keeps its tokens here.

#include "security/tokens.h"

#include <absl/strings/match.h>

#include "base/text.h"
#include "rpc/handlers.h"
#include "store/tokens.h"

namespace skep::rpc {
namespace {

using store::Snapshot;
using store::Transaction;

store::Store& store_of(Call& call) { return call.catalog.context.store; }

/// Unlike metadata, these are secrets.
auto read_as_admin(Call& call, const auto& work) {
  return store_of(call).read([&](const Snapshot& snapshot) {
    if (catalog::is_subject_to_rights(call.caller) &&
        !catalog::Rights(call.caller, snapshot).is_admin())
      catalog::deny(call.caller, "read token keys, which takes an admin");
    return work(snapshot);
  });
}

security::Tokens tokens_for(Call& call) {
  if (call.caller.login.empty() || !call.caller.settings->issues_tokens) {
    fail(ErrorKind::kForbidden,
         "Delegation tokens can be issued, renewed or cancelled only after a login with Kerberos, "
         "and while skep.delegation.tokens is on");
  }
  return {*call.caller.settings, store_of(call)};
}

security::Identity identity_of(const Caller& caller) {
  return {caller.user, caller.groups, caller.login, security::Proof::kKerberos};
}

/// Hive sends base64. The error must not quote it.
std::string_view storable(std::string_view text) {
  if (!is_utf8(text) || absl::StrContains(text, '\0'))
    fail(ErrorKind::kInvalidInput, "A token, its identifier or a master key is not UTF-8 text");
  return text;
}

/// `Tokens` decides who may.
void add_issuing_methods(MethodTable& table) {
  table.insert({
      writes(
          SKEP_RPC(get_delegation_token),
          [](const auto& args) {
            return Demands{demand::Nothing{"delegation token for " + args.owner}};
          },
          [](Call& call, auto& args) {
            return tokens_for(call).issue(identity_of(call.caller), call.caller.address, args.owner,
                                          args.renewer);
          }),
      writes(SKEP_RPC(renew_delegation_token), for_anyone("delegation token"),
             [](Call& call, auto& args) {
               return tokens_for(call).renew(identity_of(call.caller), args.token);
             }),
      writes(SKEP_RPC(cancel_delegation_token), for_anyone("delegation token"),
             [](Call& call, auto& args) {
               tokens_for(call).cancel(identity_of(call.caller), args.token);
             }),
  });
}

void add_keeping_methods(MethodTable& table) {
  table.insert({
      writes(SKEP_RPC(add_token), for_admins("token keys"),
             [](Call& call, auto& args) {
               return store_of(call).write([&](Transaction& transaction) {
                 return store::insert_kept_token(transaction, storable(args.identifier),
                                                 storable(args.token));
               });
             }),
      writes(SKEP_RPC(remove_token), for_admins("token keys"),
             [](Call& call, auto& args) {
               return store_of(call).write([&](Transaction& transaction) {
                 return store::delete_kept_token(transaction, args.identifier);
               });
             }),
      // Hive's callers take the empty text for none.
      reads(SKEP_RPC(get_token),
            [](Call& call, auto& args) {
              return read_as_admin(call, [&](const Snapshot& snapshot) {
                return store::find_kept_token(snapshot, args.identifier).value_or("");
              });
            }),
      reads(SKEP_RPC(get_all_token_identifiers),
            [](Call& call, auto& /*args*/) {
              return read_as_admin(call, store::kept_token_identifiers);
            }),
      writes(SKEP_RPC(add_master_key), for_admins("token keys"),
             [](Call& call, auto& args) {
               return store_of(call).write([&](Transaction& transaction) {
                 return store::insert_master_key(transaction, storable(args.key));
               });
             }),
      writes(SKEP_RPC(update_master_key), for_admins("token keys"),
             [](Call& call, auto& args) {
               store_of(call).write([&](Transaction& transaction) {
                 if (!store::update_master_key(transaction, args.id, storable(args.key)))
                   fail(ErrorKind::kNoSuchObject, "No key found with keyId: ", args.id);
               });
             }),
      writes(SKEP_RPC(remove_master_key), for_admins("token keys"),
             [](Call& call, auto& args) {
               return store_of(call).write([&](Transaction& transaction) {
                 return store::delete_master_key(transaction, args.id);
               });
             }),
      reads(SKEP_RPC(get_master_keys),
            [](Call& call, auto& /*args*/) { return read_as_admin(call, store::master_keys); }),
  });
}

}  // namespace

void add_token_methods(MethodTable& table) {
  add_issuing_methods(table);
  add_keeping_methods(table);
}

}  // namespace skep::rpc
