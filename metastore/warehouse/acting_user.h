#pragma once

#include <string_view>
#include <utility>

namespace skep {

/// While it lives, storage that knows of users is reached as this one, by this thread. Empty stands
/// for the server itself.
class ActingUser {
 public:
  explicit ActingUser(std::string_view user) : outer_(std::exchange(user_, user)) {}
  ActingUser(const ActingUser&) = delete;
  ActingUser& operator=(const ActingUser&) = delete;
  ~ActingUser() { user_ = outer_; }

  static std::string_view current() { return user_; }

 private:
  static inline thread_local std::string_view user_;
  std::string_view outer_;
};

}  // namespace skep
