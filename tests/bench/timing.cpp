#include "timing.h"

#include <absl/strings/str_split.h>
#include <arpa/inet.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <iostream>
#include <random>

namespace skep::bench {

void check_reply(const ReadCase& read, const rpc::Message& reply) {
  require_success(reply);
  if (read.elements < 0) return;
  std::uint32_t count = 0;
  // After the header of each field, and the element type.
  std::memcpy(&count, reply.body.data() + (read.is_list_wrapped ? 7 : 4), sizeof count);
  if (std::cmp_not_equal(ntohl(count), read.elements))
    throw std::runtime_error(read.name + " returned a list of the wrong length");
}

double read_rate(int port, const ReadCase& read, Seconds duration) {
  const auto client = [&](unsigned seed) {
    test::Wire wire(port);
    std::minstd_rand random(seed);
    const auto call = [&] {
      check_reply(read, wire.call(read.requests[random() % read.requests.size()]));
    };
    call();  // The first on a connection pays for its thread and buffers.
    const auto start = Clock::now();
    double calls = 0;
    for (; Clock::now() - start < duration; ++calls) call();
    return calls / Seconds(Clock::now() - start).count();
  };
  std::vector<std::future<double>> clients;
  clients.reserve(static_cast<size_t>(read.clients));
  for (int i = 0; i < read.clients; ++i)
    clients.push_back(std::async(std::launch::async, client, std::random_device()()));
  double total = 0;
  for (auto& rate : clients) total += rate.get();
  return total;
}

double time_of(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return Seconds(Clock::now() - start).count();
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

std::string record_reply(std::string& request, const rpc::Message& reply, size_t number) {
  constexpr size_t kBeforeName = 8;
  const std::uint32_t id = htonl(static_cast<std::uint32_t>(number));
  std::memcpy(request.data() + kBeforeName + reply.name.size(), &id, sizeof id);
  return {reply.name.data() - kBeforeName, reply.body.data() + reply.body.size()};
}

void report(std::string_view figure, std::string_view server, double value) {
  std::cout << figure << '\t' << server << '\t' << value << '\n' << std::flush;
}

Address::Address(std::string_view word) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(word, '=');
  name = parts.first;
  port = std::stoi(parts.second);
}

}  // namespace skep::bench
