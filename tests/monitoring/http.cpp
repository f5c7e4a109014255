#include "monitoring/http.h"

#include <curl/curl.h>

#include <memory>

namespace skep::test {
namespace {

size_t append(char* bytes, size_t /*size*/, size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, count);
  return count;
}

Strings with_http(Strings settings) {
  settings.emplace_back("skep.http.port=0");
  return settings;
}

}  // namespace

HttpReply fetch(const std::string& url, const HttpOptions& options) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  const auto set_text = [&](CURLoption option, const std::string& text) {
    if (!text.empty()) curl_easy_setopt(curl.get(), option, text.c_str());
  };
  curl_slist* headers = nullptr;
  for (const std::string& header : options.headers)
    headers = curl_slist_append(headers, header.c_str());
  HttpReply reply;
  set_text(CURLOPT_URL, url);
  set_text(CURLOPT_NOPROXY, "*");
  set_text(CURLOPT_POSTFIELDS, options.body);
  set_text(CURLOPT_CAINFO, options.trusted_certificate);
  set_text(CURLOPT_SSLCERT, options.own_certificate);
  set_text(CURLOPT_SSLKEY, options.own_key);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, 60L);
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl.get(), CURLOPT_HEADERDATA, &reply.headers);
  if (curl_easy_perform(curl.get()) == CURLE_OK)
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  curl_slist_free_all(headers);
  return reply;
}

double series_in(const std::string& text, const std::string& series) {
  const size_t start = text.find("\n" + series + " ");
  return start == std::string::npos ? -1 : std::stod(text.substr(start + series.size() + 2));
}

std::string http_url(const Server& server) {
  const std::string log = server.errors();
  const size_t start = log.find("http", log.find("monitoring at "));
  return log.substr(start, log.find_first_of("\"\n", start) - start);
}

Monitored::Monitored(Strings settings)
    : Fixture(with_http(std::move(settings))), url(http_url(server)) {}

Json Monitored::data(const std::string& request) const {
  const HttpReply reply = get("/api/" + request);
  CAPTURE(request, reply.body);
  REQUIRE(reply.status == 200);
  return Json::parse(reply.body);
}

double Monitored::series(const std::string& name) const {
  return series_in(get("/metrics").body, name);
}

bool Monitored::reaches(const std::string& name, double value) const {
  return eventually([&] { return series(name) == value; });
}

}  // namespace skep::test
