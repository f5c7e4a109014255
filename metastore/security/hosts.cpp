#include "security/hosts.h"

#include <netdb.h>
#include <netinet/in.h>
#include <skep/wire/bytes.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <span>
#include <utility>
#include <vector>

#include "base/text.h"

namespace skep::security {
namespace {

constexpr size_t kAddressBits = 128;
constexpr size_t kIpv4Bits = 32;
using Address = std::bitset<kAddressBits>;

/// Null if there are none.
wire::Owned<addrinfo, freeaddrinfo> resolve(const std::string& host, int flags) {
  const addrinfo wanted{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) return nullptr;
  return wire::Owned<addrinfo, freeaddrinfo>(found);
}

/// IPv4 is given in the form in which an IPv6 socket sees it.
std::vector<Address> addresses_of(const std::string& host, int flags) {
  std::vector<Address> addresses;
  const auto all = resolve(host, flags);
  for (const addrinfo* one = all.get(); one != nullptr; one = one->ai_next) {
    const bool is_ipv4 = one->ai_family == AF_INET;
    Address& address = addresses.emplace_back(is_ipv4 ? 0xFFFF : 0);
    const auto append = [&](const auto& bytes) {
      for (const std::byte byte : std::as_bytes(std::span(&bytes, 1)))
        address = address << 8U | Address(std::to_integer<unsigned>(byte));
    };
    if (is_ipv4) {
      append(reinterpret_cast<const sockaddr_in*>(one->ai_addr)->sin_addr);
    } else {
      append(reinterpret_cast<const sockaddr_in6*>(one->ai_addr)->sin6_addr);
    }
  }
  return addresses;
}

}  // namespace

bool is_among(const std::string& address, const std::string& hosts) {
  const std::vector<Address> peer = addresses_of(address, AI_NUMERICHOST);
  if (peer.empty()) return false;
  const std::string host = hosts.substr(0, hosts.find('/'));
  const bool is_range = host != hosts;
  size_t free_bits = 0;
  if (is_range) {
    const size_t most = std::ranges::count(host, ':') == 0 ? kIpv4Bits : kAddressBits;
    const auto length = parse_integer(hosts.substr(host.size() + 1));
    if (!length || *length < 0 || std::cmp_greater(*length, most)) return false;
    free_bits = most - static_cast<size_t>(*length);
  }
  return std::ranges::any_of(
      addresses_of(host, is_range ? AI_NUMERICHOST : 0),
      [&](const Address& listed) { return ((listed ^ peer.front()) >> free_bits).none(); });
}

std::string own_host_name() {
  std::array<char, NI_MAXHOST> name{};
  gethostname(name.data(), name.size() - 1);
  const auto found = resolve(name.data(), AI_CANONNAME);
  return found && found->ai_canonname != nullptr ? found->ai_canonname : name.data();
}

}  // namespace skep::security
