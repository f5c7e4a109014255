#include "warehouse/modules/spnego.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/escaping.h>
#include <gssapi/gssapi.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>

#include <array>
#include <mutex>
#include <stdexcept>

namespace skep {
namespace {

std::string take(gss_buffer_desc& buffer) {
  std::string text(static_cast<const char*>(buffer.value), buffer.length);
  OM_uint32 ignored = 0;
  gss_release_buffer(&ignored, &buffer);
  return text;
}

void check(OM_uint32 major, const OM_uint32& minor) {
  if (GSS_ERROR(major) == 0) return;
  OM_uint32 ignored = 0;
  OM_uint32 position = 0;
  gss_buffer_desc text{};
  gss_display_status(&ignored, minor != 0 ? minor : major,
                     minor != 0 ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &position, &text);
  throw std::runtime_error("the Kerberos login failed: " + take(text));
}

void import_name(std::string text, gss_OID type, gss_name_t& name) {
  OM_uint32 minor = 0;
  gss_buffer_desc buffer{text.size(), text.data()};
  check(gss_import_name(&minor, &buffer, type, &name), minor);
}

}  // namespace

std::string spnego_token(const HttpClient::Options& login, const std::string& host) {
  // Threads that all found the cache empty would each ask the KDC, and reset the cache in turn.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);

  OM_uint32 minor = 0;
  gss_name_t own = GSS_C_NO_NAME;
  gss_name_t service = GSS_C_NO_NAME;
  gss_cred_id_t credentials = GSS_C_NO_CREDENTIAL;
  gss_ctx_id_t context = GSS_C_NO_CONTEXT;
  const absl::Cleanup release = [&] {
    gss_delete_sec_context(&minor, &context, GSS_C_NO_BUFFER);
    gss_release_cred(&minor, &credentials);
    gss_release_name(&minor, &service);
    gss_release_name(&minor, &own);
  };

  std::string identifier = "\x2b\x06\x01\x05\x05\x02";
  gss_OID_desc spnego{static_cast<OM_uint32>(identifier.size()), identifier.data()};
  if (!login.keytab.empty()) {
    if (!login.principal.empty()) import_name(login.principal, GSS_KRB5_NT_PRINCIPAL_NAME, own);
    std::array<gss_key_value_element_desc, 2> places = {
        {{"client_keytab", login.keytab.c_str()}, {"ccache", "MEMORY:skep-storage"}}};
    const gss_key_value_set_desc store{places.size(), places.data()};
    gss_OID_set_desc mechanisms{1, &spnego};
    check(gss_acquire_cred_from(&minor, own, GSS_C_INDEFINITE, &mechanisms, GSS_C_INITIATE, &store,
                                &credentials, nullptr, nullptr),
          minor);
  }
  import_name("HTTP@" + host, GSS_C_NT_HOSTBASED_SERVICE, service);
  gss_buffer_desc token{};
  check(gss_init_sec_context(&minor, credentials, &context, service, &spnego, 0, GSS_C_INDEFINITE,
                             GSS_C_NO_CHANNEL_BINDINGS, GSS_C_NO_BUFFER, nullptr, &token, nullptr,
                             nullptr),
        minor);
  return absl::Base64Escape(take(token));
}

}  // namespace skep
