#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "site.h"

namespace skep::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Words = std::vector<std::string>;

inline constexpr Seconds kRound(0.4);

struct ReadCase {
  std::string name;
  Requests requests;  ///< Each call picks one at random.
  int clients = 1;
  int elements = -1;  ///< How long the list in every reply must be; negative if it is no list.
  bool is_list_wrapped = false;
};

/// Throws unless it is a success, with a list of the right length. Its start is enough.
void check_reply(const ReadCase& read, const rpc::Message& reply);

/// Calls a second.
double read_rate(int port, const ReadCase& read, Seconds duration);

/// How long `work` takes, in seconds.
double time_of(const std::function<void()>& work);

/// The value that this share of the others do not exceed.
double quantile(std::vector<double> values, double share);

/// Gives the request this sequence id, and returns the whole of the reply, for a `Floor`.
std::string record_reply(std::string& request, const rpc::Message& reply, size_t number);

/// Prints one measurement, for the script that makes the tables.
void report(std::string_view figure, std::string_view server, double value);

/// `NAME=PORT`
struct Address {
  explicit Address(std::string_view word);

  [[nodiscard]] bool is_hive() const { return name.starts_with("hive"); }

  std::string name;
  int port = 0;
};

}  // namespace skep::bench
