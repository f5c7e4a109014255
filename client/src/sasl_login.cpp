// The client's side of a SASL login.

#include <sasl/sasl.h>
#include <skep/error.h>
#include <skep/wire/principal.h>
#include <skep/wire/sasl.h>
#include <skep/wire/token.h>
#include <thrift/protocol/TProtocolException.h>

#include <array>
#include <limits>
#include <map>

#include "transports.h"

namespace skep::detail {
namespace {

using apache::thrift::protocol::TProtocolException;
using wire::SaslStatus;

constexpr size_t kMostChallengeBytes = size_t{1024} * 1024;

/// Their presence without a function tells Cyrus SASL to prompt, but for the one that keeps it out
/// of the system's log.
const sasl_callback_t* callbacks() {
  using Any = int (*)();
  constexpr auto kDiscard = +[](void*, int, const char*) { return SASL_OK; };
  static const auto kCallbacks = std::to_array<sasl_callback_t>({
      {SASL_CB_LOG, reinterpret_cast<Any>(reinterpret_cast<void (*)()>(kDiscard))},
      {SASL_CB_USER},
      {SASL_CB_AUTHNAME},
      {SASL_CB_PASS},
      {SASL_CB_LIST_END},
  });
  return kCallbacks.data();
}

void start(wire::Transport& server, std::string_view mechanism, std::string_view first_response) {
  wire::send(server, wire::encode_sasl_message(SaslStatus::kStart, mechanism) +
                         wire::encode_sasl_message(SaslStatus::kOk, first_response));
}

wire::SaslMessage receive(wire::Transport& server) {
  wire::SaslMessage message = wire::receive_sasl_message(server, kMostChallengeBytes);
  if (message.status == SaslStatus::kBad)
    throw Error(ErrorKind::kForbidden, "the metastore refused the login: " + message.payload);
  if (message.status != SaslStatus::kOk && message.status != SaslStatus::kComplete)
    throw TProtocolException("the login failed: " + message.payload);
  return message;
}

/// A login by one of Cyrus SASL's mechanisms.
class CyrusLogin {
 public:
  CyrusLogin(const std::string& service, const std::string& host, const ClientOptions& options) {
    wire::prepare_cyrus();
    static const int kState = sasl_client_init(nullptr);
    // Under TLS, Hive's server offers nothing more.
    protection_ =
        options.tls.enabled ? wire::Protection() : wire::Protection::of(options.protection);
    if (options.login == Login::kDelegationToken) wire::prepare_digest(protection_);
    sasl_conn_t* connection = nullptr;
    if (kState == SASL_OK) {
      sasl_client_new(service.c_str(), host.c_str(), nullptr, nullptr, callbacks(),
                      SASL_SUCCESS_DATA, &connection);
    }
    cyrus_ = wire::adopt_cyrus(connection, protection_);
  }

  /// `answers` are for Cyrus SASL's prompts. Without `speaks_first`, DIGEST-MD5 would try to
  /// resume an earlier login, which Java cannot.
  wire::Cyrus run(wire::Transport& server, const char* mechanism, bool speaks_first,
                  std::map<unsigned long, std::string> answers) {
    answers_ = std::move(answers);
    const std::string first =
        step([&](sasl_interact_t** prompts, const char** out, unsigned* size) {
          return sasl_client_start(cyrus_.get(), mechanism, prompts, speaks_first ? out : nullptr,
                                   speaks_first ? size : nullptr, nullptr);
        });
    start(server, mechanism, first);
    for (bool is_over = false; !is_over;) {
      const wire::SaslMessage challenge = receive(server);
      is_over = challenge.status == SaslStatus::kComplete;
      if (is_complete_ && is_over) break;
      if (!speaks_first && !is_over) avoid_weak_ciphers(challenge.payload);
      const std::string response =
          step([&](sasl_interact_t** prompts, const char** out, unsigned* size) {
            return sasl_client_step(cyrus_.get(), challenge.payload.data(),
                                    static_cast<unsigned>(challenge.payload.size()), prompts, out,
                                    size);
          });
      const SaslStatus status = is_complete_ ? SaslStatus::kComplete : SaslStatus::kOk;
      if (!is_over) wire::send(server, wire::encode_sasl_message(status, response));
    }
    if (!is_complete_) throw Error(ErrorKind::kForbidden, "the metastore did not prove who it is");
    return cyrus_;
  }

 private:
  /// Either strong encryption or none, by what DIGEST-MD5's challenge offers.
  void avoid_weak_ciphers(const std::string& challenge) {
    if (protection_.least > 1 || protection_.most <= 1) return;
    const bool can_encrypt = challenge.find("auth-conf") != std::string::npos;
    wire::set_protection(cyrus_,
                         can_encrypt ? wire::kPrivacy : wire::Protection{protection_.least, 1});
  }

  std::string step(const auto& operation) {
    sasl_interact_t* prompts = nullptr;
    const char* out = nullptr;
    unsigned size = 0;
    int state = SASL_INTERACT;
    while ((state = operation(&prompts, &out, &size)) == SASL_INTERACT) {
      for (sasl_interact_t* prompt = prompts; prompt->id != SASL_CB_LIST_END; ++prompt) {
        const std::string& answer = answers_[prompt->id];
        prompt->result = answer.c_str();
        prompt->len = static_cast<unsigned>(answer.size());
      }
    }
    if (state != SASL_OK && state != SASL_CONTINUE) {
      const char* hint = state == SASL_NOMECH ? "; is Cyrus SASL's plugin for it installed?"
                         : state == SASL_TOOWEAK
                             ? "; does hadoop.rpc.protection match the server's?"
                             : "";
      throw Error(ErrorKind::kForbidden, "cannot log in: " + wire::cyrus_failure(cyrus_) + hint);
    }
    is_complete_ = state == SASL_OK;
    return out == nullptr ? "" : std::string(out, size);
  }

  wire::Protection protection_;
  wire::Cyrus cyrus_;
  std::map<unsigned long, std::string> answers_;
  bool is_complete_ = false;
};

wire::Cyrus log_in(wire::Transport& server, const wire::Address& address,
                   const ClientOptions& options) {
  if (options.login == Login::kKerberos) {
    const auto names =
        wire::Principal::of_service(options.server_principal, address.host).components;
    return CyrusLogin(names[0], names[1], options)
        .run(server, "GSSAPI", true, {{SASL_CB_USER, options.proxy_user}});
  }
  if (options.login == Login::kDelegationToken) {
    const auto token = wire::Token::find_in(current_secret(options));
    return CyrusLogin(wire::kTokenService, wire::kTokenHost, options)
        .run(server, "DIGEST-MD5", false,
             {{SASL_CB_AUTHNAME, wire::to_base64(token.identifier)},
              {SASL_CB_PASS, wire::to_base64(token.password)}});
  }
  start(server, "PLAIN",
        options.proxy_user + '\0' + user_name(options) + '\0' + current_secret(options));
  if (receive(server).status != SaslStatus::kComplete)
    throw TProtocolException("the login failed: the server asked for more than a password");
  return nullptr;
}

}  // namespace

std::shared_ptr<wire::Transport> log_in_by_sasl(std::shared_ptr<wire::Transport> below,
                                                const wire::Address& address,
                                                const ClientOptions& options) {
  wire::Cyrus cyrus = log_in(*below, address, options);
  return std::make_shared<wire::SaslTransport>(std::move(below), std::move(cyrus),
                                               std::numeric_limits<std::int32_t>::max());
}

}  // namespace skep::detail
