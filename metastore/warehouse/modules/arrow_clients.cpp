#include "warehouse/modules/arrow_clients.h"

#include <arrow/filesystem/azurefs.h>
#include <arrow/filesystem/gcsfs.h>
#include <arrow/filesystem/s3fs.h>

#include <cstdlib>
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

/// Arrow's S3 can be started only once, and must be ended at exit, before the static objects that
/// it makes as it goes are destroyed. The last handler to be registered runs first.
class S3Use {
 public:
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
};

ClientMaker maker_for(const Bucket& bucket, const Bucket::S3& s3) {
  const auto use = std::make_shared<S3Use>();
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
  options.region = s3.region.empty() ? checked(fs::ResolveS3BucketRegion(bucket.name)) : s3.region;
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
  return [use, options](milliseconds timeout, const arrow::io::IOContext& context) {
    fs::S3Options own = options;
    own.request_timeout = seconds(timeout);
    return checked(fs::S3FileSystem::Make(own, context));
  };
}

ClientMaker maker_for(const Bucket& bucket, const Bucket::Gcs& gcs) {
  fs::GcsOptions options =
      gcs.is_anonymous ? fs::GcsOptions::Anonymous()
      : gcs.service_account_json.empty()
          ? fs::GcsOptions::Defaults()
          : fs::GcsOptions::FromServiceAccountCredentials(gcs.service_account_json);
  options.scheme = bucket.endpoint.scheme;
  options.endpoint_override = bucket.endpoint.authority;
  return [options](milliseconds timeout, const arrow::io::IOContext& context) {
    fs::GcsOptions own = options;
    own.retry_limit_seconds = seconds(timeout);
    return checked(fs::GcsFileSystem::Make(own, context));
  };
}

ClientMaker maker_for(const Bucket& bucket, const Bucket::Azure& azure) {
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
  return [options](milliseconds /*timeout*/, const arrow::io::IOContext& context) {
    return checked(fs::AzureFileSystem::Make(options, context));
  };
}

}  // namespace

ClientMaker client_maker(const Bucket& bucket) {
  return std::visit([&](const auto& vendor) { return maker_for(bucket, vendor); }, bucket.vendor);
}

}  // namespace skep
