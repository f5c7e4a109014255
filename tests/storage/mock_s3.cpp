#include "mock_s3.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <httplib.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace skep::test {
namespace {

constexpr size_t kThreads = 128;
constexpr const char* kXml = "application/xml";

std::string element(std::string_view name, std::string_view text) {
  return absl::StrCat("<", name, ">", absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}}),
                      "</", name, ">");
}

void send_error(httplib::Response& response, int status, const std::string& code,
                const std::string& message = "") {
  response.status = status;
  response.set_content("<Error>" + element("Code", code) + element("Message", message) + "</Error>",
                       kXml);
}

/// AWS's library may send it in chunks of its own, each after a line with its length.
std::string payload(const httplib::Request& request) {
  if (!request.has_header("x-amz-decoded-content-length")) return request.body;
  std::string bytes;
  for (size_t at = 0, size = 1; size > 0; at += size + 2) {
    size = std::stoul(request.body.substr(at), nullptr, 16);
    at = request.body.find('\n', at) + 1;
    bytes += request.body.substr(at, size);
  }
  return bytes;
}

MockS3::Request classify(const httplib::Request& request) {
  static const std::map<std::string, std::string> kActions = {{"HEAD", "look"},
                                                              {"GET", "read"},
                                                              {"PUT", "put"},
                                                              {"DELETE", "delete"},
                                                              {"POST", "delete many"}};
  MockS3::Request found{kActions.at(request.method), request.path.substr(1),
                        request.get_header_value("Authorization")};
  if (request.has_header("x-amz-copy-source")) found.action = "copy";
  if (request.has_param("uploads") || request.has_param("uploadId")) found.action = "put";
  if (request.has_param("list-type")) found.action = "list";
  if (found.action == "list" || found.action == "delete many") {
    found.object =
        absl::StrCat(absl::StripSuffix(found.object, "/"), "/", request.get_param_value("prefix"));
  }
  return found;
}

}  // namespace

struct MockS3::State {
  void handle(const httplib::Request& http, httplib::Response& response) {
    const Request request = classify(http);
    std::unique_lock lock(mutex);
    ++counts[request.action];
    ++counts[""];
    const auto judge = [&] { return rule ? rule(request) : Verdict::kServe; };
    Verdict verdict = judge();
    if (verdict == Verdict::kStall) {
      ++stalled;
      rule_changed.wait(lock, [&] { return (verdict = judge()) != Verdict::kStall; });
      --stalled;
    }
    if (verdict == Verdict::kRefuse) {
      send_error(response, 403, "AccessDenied", "Denied to " + request.authorization);
    } else if (verdict == Verdict::kCut) {
      response.status = 503;  // For a HEAD, which has no body to cut.
      response.set_content_provider(100, kXml, [](size_t, size_t, auto&) { return false; });
    } else {
      serve(request, http, response);
    }
  }

  void serve(const Request& request, const httplib::Request& http, httplib::Response& response) {
    const auto& [action, object, authorization] = request;
    const bool is_bucket = absl::StripSuffix(object, "/").find('/') == std::string_view::npos;
    if (action == "list") {
      list(object, http, response);
    } else if (action == "delete many") {
      for (const std::string_view piece : absl::StrSplit(http.body, "<Key>")) {
        const std::string_view key = piece.substr(0, piece.find("</Key>"));
        objects.erase(object + absl::StrReplaceAll(key, {{"&amp;", "&"}, {"&lt;", "<"}}));
      }
      response.set_content("<DeleteResult/>", kXml);
    } else if (action == "delete") {
      objects.erase(object);
    } else if (action == "put") {
      put(object, http, response);
    } else if (action == "copy") {
      const auto source = objects.find(http.get_header_value("x-amz-copy-source"));
      if (source == objects.end()) {
        send_error(response, 404, "NoSuchKey");
        return;
      }
      objects[object] = source->second;
      response.set_content("<CopyObjectResult><ETag>1</ETag></CopyObjectResult>", kXml);
    } else if (objects.contains(object)) {
      response.set_content(objects.at(object), "application/octet-stream");
    } else if (!is_bucket) {
      send_error(response, 404, "NoSuchKey");
    }
  }

  /// Whole, or as an upload whose parts come in order.
  void put(const std::string& object, const httplib::Request& http, httplib::Response& response) {
    response.set_header("ETag", "1");
    if (http.has_param("uploads")) {
      response.set_content(
          "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>",
          kXml);
    } else if (!http.has_param("uploadId")) {
      objects[object] = payload(http);
    } else if (http.method == "PUT") {
      uploads[object] += payload(http);
    } else {
      if (http.method == "POST") objects[object] = uploads[object];
      uploads.erase(object);
      response.set_content(
          "<CompleteMultipartUploadResult><ETag>1</ETag></CompleteMultipartUploadResult>", kXml);
    }
  }

  void list(const std::string& prefix, const httplib::Request& http, httplib::Response& response) {
    const size_t key_start = prefix.find('/') + 1;
    const int room =
        http.has_param("max-keys") ? std::stoi(http.get_param_value("max-keys")) : 1000;
    std::string contents;
    int count = 0;
    auto next = objects.lower_bound(std::max(prefix, http.get_param_value("continuation-token")));
    const auto has_more = [&] { return next != objects.end() && next->first.starts_with(prefix); };
    std::set<std::string> directories;
    for (; has_more() && count < room; ++next, ++count) {
      const size_t slash = next->first.find('/', prefix.size());
      if (http.get_param_value("delimiter") == "/" && slash != std::string::npos) {
        const std::string directory = next->first.substr(key_start, slash + 1 - key_start);
        if (directories.insert(directory).second)
          contents += "<CommonPrefixes>" + element("Prefix", directory) + "</CommonPrefixes>";
        continue;
      }
      absl::StrAppend(&contents, "<Contents>", element("Key", next->first.substr(key_start)),
                      element("Size", absl::StrCat(next->second.size())),
                      element("LastModified", "2024-01-01T00:00:00.000Z"), "</Contents>");
    }
    response.set_content(
        absl::StrCat("<ListBucketResult>", element("KeyCount", absl::StrCat(count)),
                     element("IsTruncated", has_more() ? "true" : "false"),
                     has_more() ? element("NextContinuationToken", next->first) : "", contents,
                     "</ListBucketResult>"),
        kXml);
  }

  std::mutex mutex;
  std::condition_variable rule_changed;
  Rule rule;
  std::map<std::string, int> counts;
  int stalled = 0;
  std::map<std::string, std::string> objects;
  std::map<std::string, std::string> uploads;
  httplib::Server server;
  int port = 0;
  std::jthread listener;
};

MockS3::MockS3() : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // On a kept connection it would take the request after a DELETE for that one's body.
  server.set_tcp_nodelay(true).set_keep_alive_max_count(1);
  const auto handle = [this](const httplib::Request& request, httplib::Response& response) {
    state_->handle(request, response);
  };
  server.Post(".*", handle).Put(".*", handle);
  // The others have no body, which a route would wait for.
  server.set_pre_routing_handler(
      [this](const httplib::Request& request, httplib::Response& response) {
        // The library would refuse `aws-chunked`, which `payload` decodes.
        const_cast<httplib::Request&>(request).headers.erase("Content-Encoding");  // NOLINT
        if (request.method == "POST" || request.has_param("partNumber"))
          return httplib::Server::HandlerResponse::Unhandled;
        state_->handle(request, response);
        return httplib::Server::HandlerResponse::Handled;
      });
  state_->port = server.bind_to_any_port("127.0.0.1");
  state_->listener = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

MockS3::~MockS3() {
  on_request({});
  state_->server.stop();
}

std::string MockS3::url() const { return absl::StrCat("http://127.0.0.1:", state_->port); }

void MockS3::on_request(Rule rule) {
  const std::scoped_lock lock(state_->mutex);
  state_->rule = std::move(rule);
  state_->rule_changed.notify_all();
}

int MockS3::requests(const std::string& action) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->counts[action];
}

int MockS3::stalled() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->stalled;
}

void MockS3::put(const std::string& object, const std::string& contents) {
  const std::scoped_lock lock(state_->mutex);
  state_->objects[object] = contents;
}

void MockS3::erase(const std::string& object) {
  const std::scoped_lock lock(state_->mutex);
  state_->objects.erase(object);
}

Strings MockS3::files(const std::string& directory) const {
  const std::scoped_lock lock(state_->mutex);
  Strings found;
  for (const auto& [object, contents] : state_->objects) {
    if (object.starts_with(directory + "/") && !object.ends_with('/'))
      found.push_back(object.substr(directory.size() + 1));
  }
  return found;
}

bool MockS3::has(const std::string& object) const {
  const std::scoped_lock lock(state_->mutex);
  return std::ranges::any_of(state_->objects, [&](const auto& stored) {
    return stored.first == object || stored.first.starts_with(object + "/");
  });
}

}  // namespace skep::test
