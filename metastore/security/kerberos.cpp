#include "security/kerberos.h"

#include <absl/cleanup/cleanup.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>
#include <skep/wire/bytes.h>

#include "security/hosts.h"
#include "security/identity.h"

namespace skep::security {
namespace {

/// Frees the buffer.
std::string take(gss_buffer_desc& buffer) {
  std::string text(std::string_view(static_cast<const char*>(buffer.value), buffer.length));
  OM_uint32 ignored = 0;
  gss_release_buffer(&ignored, &buffer);
  return text;
}

void release_name(gss_name_t name) {
  OM_uint32 ignored = 0;
  gss_release_name(&ignored, &name);
}

void release_credentials(gss_cred_id_t credentials) {
  OM_uint32 ignored = 0;
  gss_release_cred(&ignored, &credentials);
}

std::string describe(OM_uint32 major, OM_uint32 minor) {
  const bool has_detail =
      GSS_ROUTINE_ERROR(major) == GSS_S_FAILURE || GSS_ROUTINE_ERROR(major) == GSS_S_NO_CRED;
  OM_uint32 ignored = 0;
  OM_uint32 position = 0;
  gss_buffer_desc text{};
  gss_display_status(&ignored, has_detail ? minor : major,
                     has_detail ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &position, &text);
  return take(text);
}

/// With no `principal`, for all that are in the keytab.
std::shared_ptr<gss_cred_id_struct> acquire(const std::string& keytab, std::string principal) {
  wire::read_whole_file(keytab);  // For a plainer error than the library's.
  OM_uint32 minor = 0;
  OM_uint32 major = GSS_S_COMPLETE;
  gss_name_t name = GSS_C_NO_NAME;
  gss_buffer_desc text{principal.size(), principal.data()};
  if (!principal.empty()) major = gss_import_name(&minor, &text, GSS_KRB5_NT_PRINCIPAL_NAME, &name);
  const wire::Owned<gss_name_struct, release_name> owned_name(name);

  const std::string location = "FILE:" + keytab;
  gss_key_value_element_desc element{"keytab", location.c_str()};
  const gss_key_value_set_desc source{1, &element};
  gss_cred_id_t credentials = GSS_C_NO_CREDENTIAL;
  if (major == GSS_S_COMPLETE) {
    major = gss_acquire_cred_from(&minor, name, GSS_C_INDEFINITE,
                                  principal.empty() ? GSS_C_NO_OID_SET : gss_mech_set_krb5,
                                  GSS_C_ACCEPT, &source, &credentials, nullptr, nullptr);
  }
  if (major != GSS_S_COMPLETE) {
    fail(ErrorKind::kInvalidInput, "the keytab ", keytab, " has no key",
         principal.empty() ? "" : " for ", principal, ": ", describe(major, minor));
  }
  return {credentials, release_credentials};
}

wire::Principal server_principal(const Settings& settings, const LoginRules& keys) {
  if (settings.keytab.path.empty() || settings.principal.empty()) {
    fail(ErrorKind::kInvalidInput, settings.uses_sasl ? keys.kerberos_key : keys.authentication_key,
         " asks for SASL with Kerberos, but ",
         settings.keytab.path.empty() ? keys.keytab_key : keys.principal_key, " is not set");
  }
  return wire::Principal::of_service(settings.principal, own_host_name());
}

}  // namespace

std::string default_realm(const Settings& settings) {
  krb5_context context = nullptr;
  if (const krb5_error_code code = krb5_init_context(&context); code != 0)
    fail(ErrorKind::kInvalidInput, "cannot read krb5.conf: ", error_message(code));
  const wire::Owned<_krb5_context, krb5_free_context> owned(context);
  char* realm = nullptr;
  if (krb5_get_default_realm(context, &realm) != 0)
    return wire::Principal::parse(settings.principal).realm;
  const absl::Cleanup release = [&] { krb5_free_default_realm(context, realm); };
  return realm;
}

Kerberos::Kerberos(const Settings& settings, const LoginRules& keys)
    : principal_(server_principal(settings, keys)),
      rules_(settings.principal_rules, default_realm(settings)),
      credentials_(acquire(settings.keytab.path, principal_.text())),
      http_credentials_(acquire(
          (settings.http_keytab.path.empty() ? settings.keytab : settings.http_keytab).path, "")) {}

bool presents_ticket(std::string token) {
  constexpr std::string_view kRequestId("\x01\x00", 2);
  const gss_buffer_desc input{token.size(), token.data()};
  gss_buffer_desc inner{};
  return gss_decapsulate_token(&input, gss_mech_krb5, &inner) == GSS_S_COMPLETE &&
         take(inner).starts_with(kRequestId);
}

Kerberos::Accepted Kerberos::negotiate(std::string token) const {
  gss_buffer_desc input{token.size(), token.data()};
  gss_buffer_desc output{};
  gss_ctx_id_t context = GSS_C_NO_CONTEXT;
  gss_name_t client = GSS_C_NO_NAME;
  OM_uint32 minor = 0;
  const auto accept = [&](gss_cred_id_t credentials, OM_uint32* detail) {
    OM_uint32 ignored = 0;
    gss_release_buffer(&ignored, &output);
    const OM_uint32 status =
        gss_accept_sec_context(detail, &context, credentials, &input, GSS_C_NO_CHANNEL_BINDINGS,
                               &client, nullptr, &output, nullptr, nullptr, nullptr);
    gss_delete_sec_context(&ignored, &context, GSS_C_NO_BUFFER);
    return status;
  };
  OM_uint32 major = accept(http_credentials_.get(), &minor);
  // Hive's JDBC driver asks for the server's own principal, even over HTTP.
  if (OM_uint32 second = 0;
      GSS_ERROR(major) != 0 && accept(credentials_.get(), &second) == GSS_S_COMPLETE)
    major = GSS_S_COMPLETE;
  const wire::Owned<gss_name_struct, release_name> owned_client(client);
  std::string reply = take(output);
  // Kerberos takes one round. A client that needs more has fallen back on NTLM.
  if (major == GSS_S_CONTINUE_NEEDED) refuse("the Negotiate header holds no Kerberos ticket");
  if (major != GSS_S_COMPLETE) refuse("the Kerberos ticket is not valid: ", describe(major, minor));
  gss_buffer_desc name{};
  gss_display_name(&minor, client, &name, nullptr);
  return {take(name), std::move(reply)};
}

}  // namespace skep::security
