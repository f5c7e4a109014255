#include "calls.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include <atomic>
#include <future>
#include <iostream>
#include <list>
#include <map>

#include "floor.h"
#include "model/pattern.h"
#include "scripts.h"

namespace skep::bench {
namespace {

constexpr int kRounds = 3;
constexpr Seconds kTurn(0.25);
constexpr Seconds kFloorTurn(0.02);
constexpr Seconds kJavaWarmUp(2);

std::vector<Script> scripts_of(const std::string& families) {
  std::vector<Script> scripts = object_scripts();
  std::ranges::move(bookkeeping_scripts(), std::back_inserter(scripts));
  const Pattern wanted = Pattern::for_names(families);
  std::erase_if(scripts, [&](const Script& script) { return !wanted.matches(script.family); });
  if (scripts.empty()) throw std::invalid_argument("no family of calls matches " + families);
  return scripts;
}

/// At least once.
void repeat_for(Seconds duration, const std::function<void()>& work) {
  for (double spent = 0; spent < duration.count();) spent += time_of(work);
}

/// A server's part in the timing of scripts.
class Contestant : public Address {
 public:
  Contestant(std::string_view word, const std::filesystem::path& directory)
      : Address(word), shop(port, directory / name) {}

  void warm_up(const Script& script) {
    has_failed_ = false;
    take_turn(script, is_hive() ? kJavaWarmUp : kTurn);
    times_.clear();
  }

  /// Not every version of Hive has every call, so it may drop out of a script.
  void take_turn(const Script& script, Seconds duration) {
    shop.listener = [this](const std::string& call, const std::string& /*request*/,
                           const rpc::Message& /*reply*/,
                           double seconds) { times_[call].push_back(seconds); };
    try {
      if (!has_failed_) repeat_for(duration, [&] { script.run(shop); });
    } catch (const std::runtime_error& error) {
      if (!is_hive()) throw;
      has_failed_ = true;
      std::cerr << name << ": " << error.what() << '\n';
    }
  }

  void report_medians(std::string_view stage) const {
    for (const auto& [call, times] : times_)
      report(call, absl::StrCat(name, " ", stage), quantile(times, 0.5));
  }

  Shop shop;

 private:
  std::map<std::string, std::vector<double>> times_;
  bool has_failed_ = false;
};

/// With the replies of one run of the script.
void time_floor(Shop& shop, const Script& script, std::string_view stage) {
  std::vector<std::pair<std::string, std::string>> calls;
  std::vector<std::string> replies;
  shop.listener = [&](const std::string& name, std::string request, const rpc::Message& reply,
                      double /*seconds*/) {
    replies.push_back(record_reply(request, reply, replies.size()));
    calls.emplace_back(name, std::move(request));
  };
  script.run(shop);
  const Floor floor(replies);
  test::Wire wire(floor.port());
  for (const auto& call : calls) {
    std::vector<double> times;
    repeat_for(kFloorTurn, [&] { times.push_back(time_of([&] { wire.call(call.second); })); });
    report(call.first, absl::StrCat("floor ", stage), quantile(times, 0.5));
  }
}

void time_script(std::list<Contestant>& servers, const Script& script, std::string_view stage) {
  for (Contestant& server : servers) server.warm_up(script);
  for (int round = 0; round < kRounds; ++round) {
    // A run of a script takes Hive longer, and it needs as many for a median.
    for (Contestant& server : servers) server.take_turn(script, kTurn * (server.is_hive() ? 2 : 1));
    time_floor(servers.front().shop, script, stage);
  }
  for (const Contestant& server : servers) server.report_medians(stage);
}

}  // namespace

void time_calls(const Words& words) {
  const std::vector<Script> scripts = scripts_of(words[2]);
  std::list<Contestant> servers;
  for (size_t i = 3; i < words.size(); ++i) servers.emplace_back(words[i], words[0]);
  for (const auto& [stage, size] :
       {std::pair("small", 1), std::pair("large", std::stoi(words[1]))}) {
    for (Contestant& server : servers) server.shop.grow_to(size);
    ::sync();
    for (const Script& script : scripts) time_script(servers, script, stage);
  }
}

void soak(const Words& words) {
  constexpr int kSize = 10;
  const std::vector<Script> scripts = scripts_of(words[2]);
  std::list<Shop> shops;
  for (size_t i = 0; i < 2 * (words.size() - 3); ++i) {
    shops.emplace_back(Address(words[3 + i / 2]).port, words[0], static_cast<int>(i));
    shops.back().grow_to(kSize, /*only_in_mind=*/i > 0);
  }
  std::atomic<std::int64_t> calls = 0;
  std::atomic<bool> is_over = false;
  const auto end = Clock::now() + Seconds(std::stod(words[1]));
  const auto work = [&](Shop* shop) {
    const absl::Cleanup stop_the_others = [&] { is_over = true; };
    shop->listener = [&](const auto&... /*call*/) { ++calls; };
    std::minstd_rand random(std::random_device{}());
    while (!is_over && Clock::now() < end) scripts[random() % scripts.size()].run(*shop);
  };
  std::vector<std::future<void>> clients;
  clients.reserve(shops.size());
  for (Shop& shop : shops) clients.push_back(std::async(std::launch::async, work, &shop));
  for (std::future<void>& client : clients) client.get();
  report("calls", "all", static_cast<double>(calls));
}

}  // namespace skep::bench
