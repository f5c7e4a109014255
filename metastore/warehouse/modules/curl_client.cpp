#include <curl/curl.h>

#include <array>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "warehouse/modules.h"
#include "warehouse/modules/spnego.h"

namespace skep {
namespace {

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using Headers = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

constexpr size_t kMostReplyBytes = size_t{64} << 20U;
constexpr size_t kMostIdleConnections = 16;

size_t append(char* bytes, size_t /*one*/, size_t count, void* body) {
  auto& text = *static_cast<std::string*>(body);
  if (text.size() + count > kMostReplyBytes) return 0;
  text.append(bytes, count);
  return count;
}

void set_body(CURL* curl, std::string_view body, Headers& headers) {
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{std::ssize(body)});
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.empty() ? "" : std::to_address(body.begin()));
  headers.reset(curl_slist_append(headers.release(), "Content-Type: application/octet-stream"));
}

class CurlClient final : public HttpClient {
 public:
  explicit CurlClient(Options options) : options_(std::move(options)) {}

  Reply send(const Request& request) override {
    Headers headers(nullptr, curl_slist_free_all);
    if (!request.kerberos_host.empty()) {
      try {
        const std::string token = spnego_token(options_, request.kerberos_host);
        headers.reset(curl_slist_append(nullptr, ("Authorization: Negotiate " + token).c_str()));
      } catch (const std::runtime_error& error) {
        return {.body = error.what()};
      }
    }
    Handle handle = take_handle();
    CURL* curl = handle.get();
    Reply reply;
    std::array<char, CURL_ERROR_SIZE> cause{};
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    if (request.method == "PUT" || request.method == "POST") set_body(curl, request.body, headers);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
      curl_easy_reset(curl);
      return {.body = cause[0] != '\0' ? cause.data() : curl_easy_strerror(code)};
    }
    const char* redirect = nullptr;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
    if (redirect != nullptr) reply.redirect = redirect;
    curl_easy_reset(curl);
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < kMostIdleConnections) idle_.push_back(std::move(handle));
    return reply;
  }

 private:
  Handle take_handle() {
    Handle handle(nullptr, curl_easy_cleanup);
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      handle = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!handle) handle.reset(curl_easy_init());
    CURL* curl = handle.get();
    if (curl == nullptr) throw std::runtime_error("libcurl cannot start");
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, long{options_.timeout.count()});
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME,
                     long{std::chrono::ceil<std::chrono::seconds>(options_.timeout).count()});
    if (!options_.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, options_.ca_file.c_str());
    return handle;
  }

  Options options_;
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

}  // namespace
}  // namespace skep

skep::HttpClient* skep_open_http_client(const skep::HttpClient::Options& options) {
  return new skep::CurlClient(options);
}
