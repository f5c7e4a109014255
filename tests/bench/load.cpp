// The load client. It prints one line for each measurement: what, of which server, and the value.
//
//   skep-load headline DIRECTORY ROUNDS CALLS NAME=PORT...
//
// fills each server with the base catalog, and times every call on all of them in turn, round after
// round. CALLS is a pattern such as `*` or `create_table|alter_table`, to profile some alone.
// The first server's replies are what the floor sends. Those named hive* get a long warm-up.
// The other commands are in calls.h and scale.h.

#include <iostream>
#include <list>
#include <map>
#include <thread>

#include "calls.h"
#include "floor.h"
#include "hive_4_forms.h"
#include "model/pattern.h"
#include "scale.h"
#include "workload.h"

namespace skep::bench {
namespace {

constexpr Seconds kJavaWarmUp(6);

struct Server : Address {
  Server(std::string_view word, const std::filesystem::path& directory)
      : Address(word), workload(port, directory / name) {}

  [[nodiscard]] Seconds warm_up() const { return is_hive() ? kJavaWarmUp : kRound; }

  Workload workload;
  std::vector<ReadCase> reads = workload.reads();
};

double write_rate(int port, const Requests& requests) {
  test::Wire wire(port);
  require_success(wire.call(test::request(&hms::MetastoreClient::send_get_all_databases)));
  ::sync();  // Or the first commit would wait for the directories that were just made.
  const auto start = Clock::now();
  for (const std::string& request : requests) require_success(wire.call(request));
  return static_cast<double>(requests.size()) / Seconds(Clock::now() - start).count();
}

/// Numbers the requests, and returns the whole reply that the server gives to each.
std::vector<std::string> record_replies(int port, Requests& requests) {
  test::Wire wire(port);
  std::vector<std::string> replies;
  for (std::string& request : requests)
    replies.push_back(record_reply(request, wire.call(request), replies.size()));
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

void time_headline(const Words& words) {
  std::list<Server> servers;
  for (size_t i = 3; i < words.size(); ++i) servers.emplace_back(words[i], words[0]);
  time_reads(servers, std::stoi(words[1]), Pattern::for_names(words[2]));
  time_writes(servers, std::stoi(words[1]), Pattern::for_names(words[2]));
}

void run(const Words& words) {
  const std::map<std::string, void (*)(const Words&)> commands = {
      {"headline", time_headline}, {"calls", time_calls}, {"soak", soak}, {"scale", time_scale}};
  constexpr size_t kLeastWords = 6;
  if (words.size() < kLeastWords || !commands.contains(words[1])) {
    throw std::invalid_argument(
        "usage: skep-load headline|calls|soak|scale DIRECTORY NUMBER WHICH NAME=PORT...");
  }
  commands.at(words[1])({words.begin() + 2, words.end()});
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
