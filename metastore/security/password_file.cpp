#include "security/password_file.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <crypt.h>
#include <fcntl.h>
#include <skep/wire/bytes.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/digest.h"
#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/log.h"
#include "security/secrets.h"
#include "security/users.h"

namespace skep::security {
namespace {

namespace fs = std::filesystem;

struct Line {
  std::string_view text;
  std::string user;  ///< Empty for a comment or a blank line.
  std::string hash;
};

std::vector<Line> lines_of(std::string_view contents) {
  absl::ConsumePrefix(&contents, "\xEF\xBB\xBF");
  absl::ConsumeSuffix(&contents, "\n");
  std::vector<Line> lines;
  if (contents.empty()) return lines;
  for (const std::string_view text : absl::StrSplit(contents, '\n')) {
    Line& line = lines.emplace_back(text);
    if (absl::StripAsciiWhitespace(text).starts_with('#')) continue;
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(text, absl::MaxSplits(':', 1));
    line.user = absl::StripAsciiWhitespace(parts.first);
    line.hash = absl::StripAsciiWhitespace(parts.second);
  }
  return lines;
}

/// Empty if it cannot be hashed.
std::string hash_of(const std::string& password, const char* setting) {
  if (password.empty() || absl::StrContains(password, '\0')) return "";
  const auto work = std::make_unique<crypt_data>();
  const char* hash = crypt_rn(password.c_str(), setting, work.get(), sizeof *work);
  return hash != nullptr ? hash : "";
}

std::string new_hash(const std::string& password) {
  std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
  if (crypt_gensalt_rn(nullptr, 0, nullptr, 0, setting.data(), setting.size()) == nullptr)
    fail(ErrorKind::kFailed, "cannot make a salt: ", std::generic_category().message(errno));
  std::string hash = hash_of(password, setting.data());
  if (hash.empty()) {
    fail(ErrorKind::kInvalidInput, "a password must have from 1 to ", CRYPT_MAX_PASSPHRASE_SIZE - 1,
         " bytes, none of them zero");
  }
  return hash;
}

[[noreturn]] void fail_to_write(const fs::path& file) {
  fail(ErrorKind::kFailed, "cannot write ", file.string(), ": ",
       std::generic_category().message(errno));
}

void replace_file(const fs::path& file, std::string_view contents) {
  std::string name = file.string() + ".XXXXXX";
  const FileDescriptor written(::mkostemp(name.data(), O_CLOEXEC));
  if (!written.valid()) fail_to_write(file);
  absl::Cleanup remove = [&] { ::unlink(name.c_str()); };
  // A server that could read the old file must be able to read the new one.
  if (struct stat old{}; ::stat(file.c_str(), &old) == 0) {
    if (::fchown(written.get(), old.st_uid, old.st_gid) != 0 ||
        ::fchmod(written.get(), old.st_mode) != 0)
      fail_to_write(file);
  }
  while (!contents.empty()) {
    const ssize_t count = ::write(written.get(), contents.data(), contents.size());
    if (count < 0) fail_to_write(file);
    contents.remove_prefix(static_cast<size_t>(count));
  }
  if (::fsync(written.get()) != 0 || ::rename(name.c_str(), file.c_str()) != 0) fail_to_write(file);
  std::move(remove).Cancel();
}

}  // namespace

PasswordFile::PasswordFile(std::string path) : path_(std::move(path)) {
  const std::string fault = load(wire::read_whole_file(path_));
  if (!fault.empty()) fail(ErrorKind::kInvalidInput, fault);
}

std::string PasswordFile::load(std::string contents) {
  contents_ = std::move(contents);
  entries_.clear();
  std::string fault;
  for (int number = 0; const Line& line : lines_of(*contents_)) {
    ++number;
    if (line.user.empty() && line.hash.empty()) continue;
    const char* problem = nullptr;
    if (line.user.empty() || crypt_checksalt(line.hash.c_str()) != CRYPT_SALT_OK) {
      problem = "is not USER:HASH with a strong hash; `skep passwd` writes such lines";
    } else if (!entries_.try_emplace(line.user, line.hash).second) {
      problem = "repeats a user";
    }
    if (problem != nullptr && fault.empty())
      fault = absl::StrCat("line ", number, " of ", path_, " ", problem);
  }
  return fault;
}

// By its contents, because neither its size nor its time need change with a password.
void PasswordFile::refresh() {
  try {
    std::string contents = wire::read_whole_file(path_);
    if (contents == contents_) return;
    if (const std::string fault = load(std::move(contents)); !fault.empty()) log::error(fault);
  } catch (const Error& error) {
    if (contents_) log::error(absl::StrCat(error.what(), "; no password is accepted meanwhile"));
    contents_.reset();
    entries_.clear();
  }
}

bool PasswordFile::accepts(const std::string& user, const std::string& password) {
  std::unique_lock lock(mutex_);
  refresh();
  if (entries_.empty()) return false;
  // An unknown user takes as long to refuse as a known one.
  const bool is_known = entries_.contains(user);
  const Entry entry = is_known ? entries_.at(user) : entries_.begin()->second;
  lock.unlock();

  const std::string quick = digest(entry.hash + password);
  if (is_known && is_same_secret(quick, entry.accepted)) return true;
  {
    hashing_.acquire();
    const absl::Cleanup release = [&] { hashing_.release(); };
    if (!is_same_secret(hash_of(password, entry.hash.c_str()), entry.hash) || !is_known)
      return false;
  }
  lock.lock();
  // Should the hash have changed meanwhile, this digest of the old one matches nothing.
  if (const auto found = entries_.find(user); found != entries_.end())
    found->second.accepted = quick;
  return true;
}

void change_password(const std::string& path, const std::string& user,
                     const std::optional<std::string>& password) {
  if (!is_user_name(user) || absl::StrContains(user, ':') || user.starts_with('#')) {
    fail(ErrorKind::kInvalidInput, "'", user,
         "' cannot be a user's name: it must be plain text with no colon, and not start with #");
  }
  std::string entry = password ? absl::StrCat(user, ":", new_hash(*password), "\n") : "";
  const fs::path file = fs::weakly_canonical(fs::absolute(path));
  // On the directory, because the file is replaced. It keeps two changes from losing one.
  const FileDescriptor directory(::open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (!directory.valid()) fail_to_write(file);
  ::flock(directory.get(), LOCK_EX);

  const std::string before = fs::exists(file) || !password ? wire::read_whole_file(file) : "";
  std::string after;
  bool is_found = false;
  for (const Line& line : lines_of(before)) {
    if (line.user == user) {
      is_found = true;
      after += std::exchange(entry, "");
    } else if (!line.user.empty() && line.hash.empty()) {
      fail(ErrorKind::kInvalidInput, path,
           " has a line that is not USER:HASH, and was left untouched");
    } else {
      absl::StrAppend(&after, line.text, "\n");
    }
  }
  if (!is_found && !password) fail(ErrorKind::kNoSuchObject, path, " has no user ", user);
  replace_file(file, after + entry);
  if (::fsync(directory.get()) != 0) fail_to_write(file);
}

}  // namespace skep::security
