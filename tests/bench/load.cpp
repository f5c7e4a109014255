// The load client. It fills each server, times every call on all of them in turn, round after
// round, and prints one line for each measurement: call, server and calls a second.
//
//   skep-load DIRECTORY ROUNDS CALLS NAME=PORT...
//
// CALLS is a pattern such as `*` or `create_table|alter_table`, to profile some alone.
// The first server's replies are what the floor sends. Those named hive* get a long warm-up.

#include <absl/strings/str_split.h>
#include <arpa/inet.h>

#include <chrono>
#include <cstring>
#include <future>
#include <iostream>
#include <list>
#include <random>
#include <thread>

#include "floor.h"
#include "hive_4_forms.h"
#include "model/pattern.h"
#include "workload.h"

namespace skep::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds kRound = 400ms;
constexpr Seconds kJavaWarmUp = 6s;

struct Server {
  Server(std::string server_name, int server_port, const std::filesystem::path& directory)
      : name(std::move(server_name)), port(server_port), workload(port, directory / name) {}

  [[nodiscard]] Seconds warm_up() const { return name.starts_with("hive") ? kJavaWarmUp : kRound; }

  std::string name;
  int port;
  Workload workload;
  std::vector<ReadCase> reads = workload.reads();
};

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

double write_rate(int port, const Requests& requests) {
  test::Wire wire(port);
  require_success(wire.call(test::request(&hms::MetastoreClient::send_get_all_databases)));
  ::sync();  // Or the first commit would wait for the directories that were just made.
  const auto start = Clock::now();
  for (const std::string& request : requests) require_success(wire.call(request));
  return static_cast<double>(requests.size()) / Seconds(Clock::now() - start).count();
}

void report(std::string_view call, std::string_view server, double rate) {
  std::cout << call << '\t' << server << '\t' << rate << '\n' << std::flush;
}

/// Numbers the requests, and returns the whole reply that the server gives to each.
std::vector<std::string> record_replies(int port, Requests& requests) {
  test::Wire wire(port);
  std::vector<std::string> replies;
  for (std::string& request : requests) {
    const rpc::Message reply = wire.call(request);
    const std::uint32_t number = htonl(static_cast<std::uint32_t>(replies.size()));
    constexpr size_t kBeforeName = 8;
    std::memcpy(request.data() + kBeforeName + reply.name.size(), &number, sizeof number);
    replies.emplace_back(reply.name.data() - kBeforeName, reply.body.data() + reply.body.size());
  }
  return replies;
}

double rate_beside_a_writer(Server& server, const ReadCase& read) {
  const std::jthread writer(
      [port = server.port, requests = server.workload.alterations()](const std::stop_token& stop) {
        test::Wire wire(port);
        for (size_t i = 0; !stop.stop_requested(); ++i)
          require_success(wire.call(requests[i % requests.size()]));
      });
  return read_rate(server.port, read, kRound);
}

ReadCase in_hive_4_form(ReadCase read) {
  for (std::string& request : read.requests) {
    Hive4Form form = as_hive_4(request);
    request = std::move(form.request);
    read.is_list_wrapped = form.wraps_list;
  }
  return read;
}

Requests in_hive_4_form(Requests requests) {
  for (std::string& request : requests) request = as_hive_4(request).request;
  return requests;
}

void time_reads(std::list<Server>& servers, int rounds, const Pattern& calls) {
  Server& first = servers.front();
  for (size_t i = 0; i < first.reads.size(); ++i) {
    ReadCase& read = first.reads[i];
    if (!calls.matches(read.name)) continue;
    const ReadCase twin = in_hive_4_form(read);
    read_rate(first.port, twin, kRound);
    const Floor floor(record_replies(first.port, read.requests));
    for (const Server& server : servers) read_rate(server.port, server.reads[i], server.warm_up());
    for (int round = 0; round < rounds; ++round) {
      for (const Server& server : servers)
        report(read.name, server.name, read_rate(server.port, server.reads[i], kRound));
      report(read.name, "hive 4 form", read_rate(first.port, twin, kRound));
      report(read.name, "floor", read_rate(floor.port(), read, kRound));
      report(read.name, "beside a writer", rate_beside_a_writer(first, read));
    }
  }
}

void time_writes(std::list<Server>& servers, int rounds, const Pattern& calls) {
  for (size_t i = 0; i < servers.front().workload.writes().size(); ++i) {
    if (!calls.matches(servers.front().workload.writes()[i].name)) continue;
    for (Server& server : servers) {
      for (const auto start = Clock::now(); Clock::now() - start < server.warm_up();) {
        write_rate(server.port, server.workload.writes()[i].next_round());
      }
    }
    for (int round = 0; round < rounds; ++round) {
      for (Server& server : servers) {
        const WriteCase write = server.workload.writes()[i];
        report(write.name, server.name, write_rate(server.port, write.next_round()));
        if (&server == &servers.front())
          report(write.name, "hive 4 form",
                 write_rate(server.port, in_hive_4_form(write.next_round())));
      }
    }
  }
}

void run(const std::vector<std::string>& words) {
  std::list<Server> servers;
  for (size_t i = 4; i < words.size(); ++i) {
    const std::pair<std::string, std::string> server = absl::StrSplit(words[i], '=');
    servers.emplace_back(server.first, std::stoi(server.second), words[1]);
  }
  if (servers.empty())
    throw std::invalid_argument("usage: skep-load DIRECTORY ROUNDS CALLS NAME=PORT...");
  time_reads(servers, std::stoi(words[2]), Pattern::for_names(words[3]));
  time_writes(servers, std::stoi(words[2]), Pattern::for_names(words[3]));
}

}  // namespace
}  // namespace skep::bench

int main(int count, char** words) {
  try {
    skep::bench::run({words, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "skep-load: " << error.what() << '\n';
    return 1;
  }
}
