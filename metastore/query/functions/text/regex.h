#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skep::query::strings {

/// Java's `Matcher`. Each thread compiles a pattern once and keeps it. A thread may have only one
/// matcher of a pattern at a time.
class Matcher {
 public:
  /// Throws if the pattern is invalid. `text` must outlive the matcher.
  Matcher(std::string_view pattern, std::string_view text);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher() = default;

  /// Goes to the next match.
  bool find();
  /// Nothing if it took no part in the match. Throws if the pattern has no such group.
  [[nodiscard]] std::optional<std::string_view> group(int number) const;

  /// `replacement` may hold `$1`, `${name}` and escapes.
  std::string replace_all(std::string_view replacement);
  /// Into at most `most` parts, empty ones included. They last as long as the matcher.
  std::vector<std::string_view> split(size_t most = SIZE_MAX);

 private:
  struct Compiled;

  static std::shared_ptr<Compiled> compiled(std::string_view pattern);
  /// Takes what follows a `$` from `replacement`.
  int referenced_group(std::string_view& replacement) const;
  void append_replacement(std::string& out, std::string_view replacement) const;

  std::shared_ptr<Compiled> compiled_;
  std::string buffer_;
  std::string_view text_;
  size_t start_ = 0;  ///< Of the match.
  size_t end_ = 0;
  size_t next_ = 0;
};

}  // namespace skep::query::strings
