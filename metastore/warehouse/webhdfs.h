#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "base/settings.h"
#include "warehouse/hdfs_clusters.h"
#include "warehouse/http_client.h"

namespace skep {

/// Calls to whichever name node of a cluster is active, as the `ActingUser`. Thread-safe. A failure
/// throws `std::runtime_error`.
class WebHdfs {
 public:
  /// An active name node has said no.
  class Refusal : public std::runtime_error {
   public:
    Refusal(std::string java_class, const std::string& message)
        : std::runtime_error(message), java_class_(std::move(java_class)) {}
    [[nodiscard]] bool is(std::string_view java_class) const { return java_class_ == java_class; }

   private:
    std::string java_class_;
  };

  using Parameters = std::initializer_list<std::pair<std::string_view, std::string>>;

  WebHdfs(const Settings& settings, HdfsCluster cluster);

  /// Null for an empty reply.
  nlohmann::json call(const std::string& method, const std::string& path, Parameters parameters);

  /// Up to `most` bytes, from a data node.
  std::string read(const std::string& file, std::int64_t offset, size_t most);
  /// For a call whose bytes go to a data node.
  void write(const std::string& method, const std::string& file, Parameters parameters,
             std::string_view bytes);

 private:
  HttpClient::Reply send(const std::string& method, const std::string& path, Parameters parameters);
  [[nodiscard]] std::string identity() const;

  HdfsCluster cluster_;
  std::chrono::milliseconds timeout_;
  bool uses_kerberos_;
  std::unique_ptr<HttpClient> http_;
  std::atomic<size_t> active_ = 0;
};

}  // namespace skep
