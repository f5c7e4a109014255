#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "warehouse/file_system.h"
#include "warehouse/streams.h"

namespace skep {

struct S3Access {
  std::string region;
  bool names_bucket_in_host = false;
  bool is_anonymous = false;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  std::string role;
  std::string customer_key;
  std::string proxy_host;
  int proxy_port = 0;
  std::string proxy_user;
  std::string proxy_password;
};

struct GcsAccess {
  bool is_anonymous = false;
  std::string service_account_json;
};

struct AzureAccess {
  std::string account;
  std::string domain;  ///< Such as `core.windows.net`.
  std::string account_key;
  std::string sas_token;
  bool uses_managed_identity = false;
  std::string tenant;
  std::string client_id;
  std::string client_secret;
};

/// How to reach one bucket. What is empty is left to the vendor's library and its variables.
struct Bucket {
  struct Endpoint {
    std::string scheme = "https";
    std::string authority;
  };

  std::string name;
  std::variant<S3Access, GcsAccess, AzureAccess> vendor;
  Endpoint endpoint;
  std::chrono::milliseconds timeout{};
  std::string ca_file;
  std::vector<std::string> secrets;  ///< To be struck from errors.
  std::string why_no_copies;         ///< Empty if files may be copied.
};

/// One bucket. Paths start with `/`. Thread-safe. A failure throws `std::runtime_error`, whose text
/// may hold a secret.
class ObjectStore {
 public:
  struct Object {
    bool operator==(const Object&) const = default;

    bool is_directory = false;
    std::int64_t size = 0;
    std::int64_t modified = 0;
  };
  /// By relative path.
  using Listing = std::map<std::string, Object>;

  virtual ~ObjectStore() = default;

  virtual FileSystem::Type type_of(const std::string& path) = 0;
  /// All that is under a directory, at any depth. Nothing if that is more than `most` entries.
  virtual std::optional<Listing> list(const std::string& directory, size_t most) = 0;
  /// What is directly in it.
  virtual std::vector<FileSystem::Entry> entries(const std::string& directory) = 0;
  virtual std::string read(const std::string& file, size_t most) = 0;
  virtual std::int64_t size_of(const std::string& file) = 0;
  virtual std::unique_ptr<InputFile> open(const std::string& file, std::int64_t size) = 0;
  /// Nothing is there until it is closed.
  virtual std::unique_ptr<OutputFile> create(const std::string& file) = 0;
  /// With its parents, but never the bucket.
  virtual void create_directory(const std::string& path) = 0;
  virtual void copy_file(const std::string& source, const std::string& target,
                         std::int64_t size) = 0;
  virtual void remove_file(const std::string& path) = 0;
  /// With its contents, many to a request where the store allows.
  virtual void remove_directory(const std::string& path) = 0;
};

}  // namespace skep
