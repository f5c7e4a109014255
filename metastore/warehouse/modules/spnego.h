#pragma once

#include <string>

#include "warehouse/http_client.h"

namespace skep {

/// A token that logs in to `HTTP/host`, in Base64. With a keytab, tickets are kept in memory and
/// got anew as they expire. Throws `std::runtime_error`. Thread-safe.
std::string spnego_token(const HttpClient::Options& login, const std::string& host);

}  // namespace skep
