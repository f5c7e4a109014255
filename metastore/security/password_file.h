#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <semaphore>
#include <string>

namespace skep::security {

/// A file of `USER:HASH` lines, with the hashes of crypt(5). Thread-safe.
class PasswordFile {
 public:
  /// Throws if the file cannot be read, or has a line that cannot be used.
  explicit PasswordFile(std::string path);

  /// By the file as it is now. Lines that have gone bad, or the whole file, then admit nobody.
  bool accepts(const std::string& user, const std::string& password);

 private:
  struct Entry {
    std::string hash;
    std::string
        accepted;  ///< A quick, salted digest, because HTTP sends a password with each call.
  };

  /// Returns the first fault, if any.
  std::string load(std::string contents);
  void refresh();

  std::string path_;
  std::counting_semaphore<> hashing_{4};  ///< Each hash takes 16 MB.
  std::mutex mutex_;
  std::optional<std::string> contents_;  ///< Nothing while the file cannot be read.
  std::map<std::string, Entry> entries_;
};

/// Adds the user, or with no password removes them. Other lines stay. The file is created if need
/// be, and is replaced in one step.
void change_password(const std::string& path, const std::string& user,
                     const std::optional<std::string>& password);

}  // namespace skep::security
