#include "security/cyrus_server.h"

#include <re2/re2.h>
#include <sasl/sasl.h>
#include <sasl/saslplug.h>

#include <array>
#include <cstring>
#include <exception>

#include <set>
#include "security/identity.h"

namespace skep::security {

struct CyrusServer::State {
  PasswordOf password_of;
  std::exception_ptr failure;  ///< Of `password_of`, which cannot throw through C.
  std::string name;
  std::string actor;
  std::string cause;  ///< Of a failure of GSSAPI, which its plugin gives only to the log.
  std::array<sasl_callback_t, 4> callbacks{};
  wire::Cyrus cyrus;  ///< Last, because it refers to the rest.
};

namespace {

using State = CyrusServer::State;

template <class Function>
sasl_callback_ft as_callback(Function* function) {
  return reinterpret_cast<sasl_callback_ft>(reinterpret_cast<void (*)()>(function));
}

/// Notes the names as they were proved, before Cyrus SASL trims them.
int note_name(sasl_conn_t* /*connection*/, void* context, const char* in, unsigned size,
              unsigned flags, const char* /*realm*/, char* out, unsigned most, unsigned* out_size) {
  if (size >= most) return SASL_BUFOVER;
  auto& state = *static_cast<State*>(context);
  if ((flags & SASL_CU_AUTHID) != 0) state.name.assign(in, size);
  if ((flags & SASL_CU_AUTHZID) != 0) state.actor.assign(in, size);
  std::memmove(out, in, size);
  out[size] = '\0';
  *out_size = size;
  return SASL_OK;
}

/// Only a plugin can give Cyrus SASL a password. It finds its login through the callback above.
int look_up_password(void* /*global*/, sasl_server_params_t* login, unsigned flags,
                     const char* /*name*/, unsigned /*size*/) {
  sasl_callback_ft ignored = nullptr;
  void* context = nullptr;
  const sasl_utils_t& utils = *login->utils;
  if (utils.getcallback(utils.conn, SASL_CB_CANON_USER, &ignored, &context) != SASL_OK)
    return SASL_FAIL;
  auto& state = *static_cast<State*>(context);
  if (!state.password_of || (flags & SASL_AUXPROP_AUTHZID) != 0) return SASL_OK;
  try {
    const std::string password = state.password_of(state.name);
    utils.prop_erase(login->propctx, SASL_AUX_PASSWORD);
    return utils.prop_set(login->propctx, SASL_AUX_PASSWORD, password.c_str(),
                          static_cast<int>(password.size()));
  } catch (const std::exception&) {
    state.failure = std::current_exception();
    return SASL_NOUSER;
  }
}

int describe_plugin(const sasl_utils_t* /*utils*/, int /*most_version*/, int* version,
                    sasl_auxprop_plug_t** plugin, const char* /*name*/) {
  static std::string name = "skep";
  static sasl_auxprop_plug_t own{.auxprop_lookup = look_up_password, .name = name.data()};
  *version = SASL_AUXPROP_PLUG_VERSION;
  *plugin = &own;
  return SASL_OK;
}

int give_option(void* /*context*/, const char* /*plugin*/, const char* option, const char** value,
                unsigned* size) {
  if (std::string_view(option) != "auxprop_plugin") return SASL_FAIL;
  *value = "skep";
  if (size != nullptr) *size = static_cast<unsigned>(std::strlen(*value));
  return SASL_OK;
}

int discard_log(void* /*context*/, int /*level*/, const char* /*text*/) { return SASL_OK; }

int note_cause(void* context, int level, const char* text) {
  auto& state = *static_cast<State*>(context);
  if (level == SASL_LOG_FAIL && !state.password_of) state.cause = text;
  return SASL_OK;
}

/// Hadoop's rules for proxies are applied afterwards.
int allow_any_actor(sasl_conn_t*, void*, const char*, unsigned, const char*, unsigned, const char*,
                    unsigned, propctx*) {
  return SASL_OK;
}

// Cyrus SASL takes one range of strengths, and one that spans signing and privacy holds the ciphers
// that `wire::kPrivacy` leaves out. Java would choose one of them.

std::string without_weak_ciphers(std::string challenge) {
  static const RE2 kOffer(R"(cipher="[^"]*")");
  RE2::Replace(&challenge, kOffer, R"(cipher="rc4")");
  return challenge;
}

/// Cyrus SASL reads more forms than any client sends, and leaks a value that comes twice.
void check_digest_response(std::string_view response) {
  static const RE2 kDirective(R"re(([a-z-]+)=(?:"([ !#-\[\]-~]*)"|([\w.-]+))(?:,|$))re",
                              RE2::Latin1);
  std::set<std::string> names;
  for (std::string name, quoted, bare;
       RE2::Consume(&response, kDirective, &name, &quoted, &bare);) {
    if (!names.insert(name).second) refuse("the DIGEST-MD5 message repeats a directive");
    if (name == "cipher" && quoted + bare != "rc4")
      refuse("the client chose a cipher that was not offered");
  }
  if (!response.empty()) refuse("the DIGEST-MD5 message is malformed");
}

void initialise() {
  static const auto kCallbacks = std::to_array<sasl_callback_t>({
      {SASL_CB_GETOPT, as_callback(give_option)},
      {SASL_CB_LOG, as_callback(discard_log)},
      {SASL_CB_LIST_END},
  });
  wire::prepare_cyrus();
  // With no name for the program, it reads no file of options.
  static const bool kIsReady = sasl_server_init(kCallbacks.data(), nullptr) == SASL_OK &&
                               sasl_auxprop_add_plugin("skep", describe_plugin) == SASL_OK;
  if (!kIsReady) fail(ErrorKind::kFailed, "Cyrus SASL cannot be initialised");
}

}  // namespace

CyrusServer::CyrusServer(const char* mechanism, const std::string& service, const std::string& host,
                         wire::Protection protection)
    : mechanism_(mechanism), protection_(protection), state_(std::make_shared<State>()) {
  initialise();
  state_->callbacks = {{{SASL_CB_CANON_USER, as_callback(note_name), state_.get()},
                        {SASL_CB_LOG, as_callback(note_cause), state_.get()},
                        {SASL_CB_PROXY_POLICY, as_callback(allow_any_actor)},
                        {SASL_CB_LIST_END}}};
  sasl_conn_t* connection = nullptr;
  sasl_server_new(service.c_str(), host.c_str(), nullptr, nullptr, nullptr,
                  state_->callbacks.data(), SASL_SUCCESS_DATA, &connection);
  state_->cyrus = wire::adopt_cyrus(connection, protection);
}

CyrusServer::CyrusServer(const Kerberos& kerberos, wire::Protection protection)
    : CyrusServer("GSSAPI", kerberos.principal().components[0], kerberos.principal().components[1],
                  protection) {
  if (sasl_setprop(state_->cyrus.get(), SASL_GSS_CREDS, kerberos.credentials()) != SASL_OK)
    fail(ErrorKind::kFailed, "Cyrus SASL cannot be given the keytab");
}

CyrusServer::CyrusServer(PasswordOf password_of, wire::Protection protection)
    : CyrusServer("DIGEST-MD5", wire::kTokenService, wire::kTokenHost, protection) {
  state_->password_of = std::move(password_of);
}

std::string CyrusServer::step(const std::string& response) {
  const bool is_digest = state_->password_of != nullptr;
  if (is_digest) check_digest_response(response);
  sasl_conn_t* connection = state_->cyrus.get();
  const auto size = static_cast<unsigned>(response.size());
  const char* challenge = nullptr;
  unsigned challenge_size = 0;
  const int status =
      std::exchange(has_started_, true)
          ? sasl_server_step(connection, response.c_str(), size, &challenge, &challenge_size)
          : sasl_server_start(connection, mechanism_, size == 0 ? nullptr : response.c_str(), size,
                              &challenge, &challenge_size);
  if (state_->failure) std::rethrow_exception(state_->failure);
  if (status != SASL_OK && status != SASL_CONTINUE)
    refuse(mechanism_,
           " failed: ", state_->cause.empty() ? wire::cyrus_failure(state_->cyrus) : state_->cause);
  is_complete_ = status == SASL_OK;
  // GSSAPI's plugin lets a client choose less than it was offered.
  if (is_complete_ && wire::strength_of(state_->cyrus) < protection_.least)
    refuse("the client chose less protection than the server asks for");
  const std::string text(std::string_view(challenge, challenge_size));
  return is_digest ? without_weak_ciphers(text) : text;
}

const std::string& CyrusServer::name() const { return state_->name; }

std::string CyrusServer::actor() const { return state_->actor == name() ? "" : state_->actor; }

wire::Cyrus CyrusServer::release() {
  state_->password_of = nullptr;
  return {state_, state_->cyrus.get()};
}

void require_mechanism(std::string_view mechanism) {
  initialise();
  for (const char** name = sasl_global_listmech(); name != nullptr && *name != nullptr; ++name) {
    if (*name == mechanism) return;
  }
  fail(ErrorKind::kUnsupported, "Cyrus SASL has no plugin for ", mechanism,
       "; SASL_PATH names the directory of its plugins");
}

}  // namespace skep::security
