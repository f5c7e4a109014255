#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "support/samples.h"

namespace skep::test {

/// Enough of S3 for Skep, in memory and on loopback. Every bucket exists. An object is named
/// `bucket/key`. Thread-safe.
class MockS3 {
 public:
  struct Request {
    /// `look`, `read`, `list`, `put`, `copy`, `delete` or `delete many`.
    std::string action;
    std::string object;  ///< For a list, the prefix; for a copy, the target.
    std::string authorization;
  };

  enum class Verdict : std::uint8_t {
    kServe,
    kRefuse,  ///< Access is denied, in words that quote the request's key.
    kCut,     ///< The connection closes in the middle of the reply.
    kStall,   ///< No answer comes until the rule is replaced.
  };
  /// Called for one request at a time.
  using Rule = std::function<Verdict(const Request&)>;

  MockS3();
  MockS3(const MockS3&) = delete;
  MockS3& operator=(const MockS3&) = delete;
  ~MockS3();

  [[nodiscard]] std::string url() const;

  void on_request(Rule rule);
  /// How many requests have come with this action; with any, if it is empty.
  [[nodiscard]] int requests(const std::string& action = "") const;
  [[nodiscard]] int stalled() const;

  void put(const std::string& object, const std::string& contents = "data");
  void erase(const std::string& object);
  /// Under `directory/`, relative to it and sorted, without the markers of directories.
  [[nodiscard]] Strings files(const std::string& directory) const;
  /// An object, or any under it.
  [[nodiscard]] bool has(const std::string& object) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skep::test
