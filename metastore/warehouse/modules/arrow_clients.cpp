#include "warehouse/modules/arrow_clients.h"

#include <arrow/filesystem/azurefs.h>
#include <arrow/filesystem/gcsfs.h>
#include <arrow/filesystem/s3fs.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>

#include "warehouse/modules/arrow_results.h"

namespace skep {
namespace {

namespace fs = arrow::fs;
using std::chrono::milliseconds;

double seconds(milliseconds time) { return std::chrono::duration<double>(time).count(); }

/// A store that is busy is given some seconds. One that is silent has cost a time-out already.
class Retries final : public fs::S3RetryStrategy {
 public:
  bool ShouldRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    constexpr int kNetworkConnection = 99;  // Of Aws::Client::CoreErrors.
    return error.should_retry && retries < (error.error_type == kNetworkConnection ? 1 : 6);
  }
  std::int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/,
                                             std::int64_t retries) override {
    return std::int64_t{25} << retries;
  }
};

using Clients = std::shared_ptr<ArrowClients>;

/// `make(timeout, context)` returns one of them.
Clients make_clients(const Bucket& bucket, const auto& make) {
  constexpr int kPatience = 60;
  auto clients = std::make_shared<ArrowClients>();
  const arrow::io::IOContext context(&clients->threads);
  clients->usual = checked(make(bucket.timeout, context));
  clients->patient = checked(make(bucket.timeout * kPatience, context));
  return clients;
}

/// Arrow's S3 can be started only once, and must be ended at exit, before the static objects that
/// it makes as it goes are destroyed. The last handler to be registered runs first.
struct S3Use {
  S3Use() {
    static std::once_flag once;
    // Its log would go to standard output, with the headers of requests.
    std::call_once(once, [] { check(fs::InitializeS3({.log_level = fs::S3LogLevel::Off})); });
  }
  S3Use(const S3Use&) = delete;
  S3Use& operator=(const S3Use&) = delete;
  ~S3Use() {
    std::ignore = std::atexit([] { std::ignore = fs::FinalizeS3(); });
  }

  Clients clients;
};

Clients make_s3_clients(const Bucket& bucket, const S3Access& s3, const std::string& region) {
  fs::S3Options options;
  if (s3.is_anonymous) {
    options.ConfigureAnonymousCredentials();
  } else if (!s3.role.empty()) {
    options.ConfigureAssumeRoleCredentials(s3.role, "skep");
  } else if (!s3.access_key.empty()) {
    options.ConfigureAccessKey(s3.access_key, s3.secret_key, s3.session_token);
  } else {
    options.ConfigureDefaultCredentials();
  }
  options.region = region;
  options.scheme = bucket.endpoint.scheme;
  options.endpoint_override = bucket.endpoint.authority;
  options.force_virtual_addressing = s3.names_bucket_in_host;
  options.tls_ca_file_path = bucket.ca_file;
  options.sse_customer_key = s3.customer_key;
  if (!s3.proxy_host.empty())
    options.proxy_options = {"http", s3.proxy_host, s3.proxy_port, s3.proxy_user,
                             s3.proxy_password};
  options.background_writes = false;
  options.retry_strategy = std::make_shared<Retries>();
  options.connect_timeout = seconds(bucket.timeout);
  return make_clients(bucket, [&](milliseconds timeout, const arrow::io::IOContext& context) {
    options.request_timeout = seconds(timeout);
    return fs::S3FileSystem::Make(options, context);
  });
}

Clients clients_of(const Bucket& bucket, const S3Access& s3) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<ArrowClients>> made;

  const auto use = std::make_shared<S3Use>();
  const std::string region =
      s3.region.empty() ? checked(fs::ResolveS3BucketRegion(bucket.name)) : s3.region;
  std::string key;
  for (const std::string& part :
       {bucket.endpoint.scheme, bucket.endpoint.authority, bucket.ca_file, region, s3.access_key,
        s3.secret_key, s3.session_token, s3.role, s3.customer_key, s3.proxy_host, s3.proxy_user,
        s3.proxy_password, std::to_string(s3.proxy_port), std::to_string(bucket.timeout.count()),
        std::string(s3.is_anonymous ? "anonymous" : ""),
        std::string(s3.names_bucket_in_host ? "in host" : "")}) {
    key.append(part).push_back('\0');
  }
  std::unique_lock lock(mutex);
  use->clients = made[key].lock();
  if (!use->clients) {
    lock.unlock();
    use->clients = make_s3_clients(bucket, s3, region);
    lock.lock();
    made[key] = use->clients;
  }
  return {use, use->clients.get()};
}

Clients clients_of(const Bucket& bucket, const GcsAccess& gcs) {
  fs::GcsOptions options =
      gcs.is_anonymous ? fs::GcsOptions::Anonymous()
      : gcs.service_account_json.empty()
          ? fs::GcsOptions::Defaults()
          : fs::GcsOptions::FromServiceAccountCredentials(gcs.service_account_json);
  options.scheme = bucket.endpoint.scheme;
  options.endpoint_override = bucket.endpoint.authority;
  return make_clients(bucket, [&](milliseconds timeout, const arrow::io::IOContext& context) {
    options.retry_limit_seconds = seconds(timeout);
    return fs::GcsFileSystem::Make(options, context);
  });
}

Clients clients_of(const Bucket& bucket, const AzureAccess& azure) {
  fs::AzureOptions options;
  options.account_name = azure.account;
  const std::string& own_host = bucket.endpoint.authority;
  options.blob_storage_authority = own_host.empty() ? ".blob." + azure.domain : own_host;
  options.dfs_storage_authority = own_host.empty() ? ".dfs." + azure.domain : own_host;
  options.blob_storage_scheme = options.dfs_storage_scheme = bucket.endpoint.scheme;
  if (!azure.account_key.empty()) {
    check(options.ConfigureAccountKeyCredential(azure.account_key));
  } else if (!azure.sas_token.empty()) {
    check(options.ConfigureSASCredential(azure.sas_token));
  } else if (!azure.client_secret.empty()) {
    check(options.ConfigureClientSecretCredential(azure.tenant, azure.client_id,
                                                  azure.client_secret));
  } else if (azure.uses_managed_identity) {
    check(options.ConfigureManagedIdentityCredential(azure.client_id));
  } else {
    check(options.ConfigureDefaultCredential());
  }
  return make_clients(bucket, [&](milliseconds /*timeout*/, const arrow::io::IOContext& context) {
    return fs::AzureFileSystem::Make(options, context);
  });
}

}  // namespace

// Threads start as they are needed. The number is also the limit on a client's connections, so it
// leaves room beside a bucket that is silent.
ArrowThreads::ArrowThreads() : pool_(checked(arrow::internal::ThreadPool::Make(512))) {}

ArrowThreads::~ArrowThreads() { std::ignore = pool_->Shutdown(); }

arrow::Status ArrowThreads::SpawnReal(arrow::internal::TaskHints hints,
                                      arrow::internal::FnOnce<void()> task,
                                      arrow::StopToken /*own*/, StopCallback&& if_stopped) {
  auto run = [task = std::move(task), handed_on = stop_token()]() mutable {
    stop_token() = handed_on;
    std::move(task)();
  };
  return pool_->Spawn(hints, std::move(run), stop_token(), std::move(if_stopped));
}

std::shared_ptr<ArrowClients> clients_for(const Bucket& bucket) {
  return std::visit([&](const auto& vendor) { return clients_of(bucket, vendor); }, bucket.vendor);
}

}  // namespace skep
