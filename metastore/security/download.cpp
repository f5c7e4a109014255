#include "security/download.h"

#include <curl/curl.h>
#include <re2/re2.h>
#include <skep/wire/bytes.h>

#include "base/error.h"

namespace skep::security {
namespace {

constexpr size_t kMostBytes = size_t{1024} * 1024;
constexpr long kTimeoutSeconds = 10;

size_t collect(const char* bytes, size_t /*one*/, size_t size, std::string* body) {
  return body->append(bytes, size).size() <= kMostBytes ? size : 0;
}

}  // namespace

std::string download(const std::string& url, const std::string& authorities) {
  const wire::Owned<CURL, curl_easy_cleanup> request(curl_easy_init());
  CURL* curl = request.get();
  std::string body;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, kTimeoutSeconds);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  if (!authorities.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.c_str());
  const CURLcode code = curl_easy_perform(curl);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (code == CURLE_OK && status == 200) return body;
  fail(ErrorKind::kFailed, "cannot fetch ", url_for_messages(url), ": ",
       code == CURLE_OK ? absl::StrCat("HTTP status ", status) : curl_easy_strerror(code));
}

std::string url_for_messages(std::string url) {
  RE2::Replace(&url, "://.*@", "://");
  return url.substr(0, url.find('?'));
}

}  // namespace skep::security
