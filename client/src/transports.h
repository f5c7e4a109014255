#pragma once

#include <skep/environment.h>
#include <skep/options.h>
#include <skep/wire/bytes.h>
#include <skep/wire/socket.h>

#include <memory>
#include <string>

namespace skep::detail {

/// Throws `kInvalidInput` if the options ask for a login that their transport cannot carry.
void check_login(const ClientOptions& options);

/// Puts TLS, then HTTP or SASL, over a new connection, as the options ask. A login that is refused
/// throws `kForbidden`, here or, over HTTP, from a call. `options` must outlive the result.
std::shared_ptr<wire::Transport> open_transport(std::shared_ptr<wire::Transport> socket,
                                                const wire::Address& address,
                                                const ClientOptions& options);

// Its parts.
std::shared_ptr<wire::Transport> log_in_by_sasl(std::shared_ptr<wire::Transport> below,
                                                const wire::Address& address,
                                                const ClientOptions& options);
std::shared_ptr<wire::Transport> speak_http(std::shared_ptr<wire::Transport> below,
                                            const wire::Address& address,
                                            const ClientOptions& options);

/// The password or token, as it is now.
std::string current_secret(const ClientOptions& options);

}  // namespace skep::detail
