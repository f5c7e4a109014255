#include "warehouse/webhdfs.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <netdb.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <thread>

#include "warehouse/acting_user.h"
#include "warehouse/modules.h"

namespace skep {
namespace {

using Clock = std::chrono::steady_clock;
using Reply = HttpClient::Reply;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (absl::ascii_isalnum(byte) || absl::StrContains("/-._~", character)) {
      result += character;
    } else {
      absl::StrAppend(&result, "%",
                      absl::AsciiStrToUpper(absl::StrCat(absl::Hex(byte, absl::kZeroPad2))));
    }
  }
  return result;
}

/// Who the server is to a cluster without Kerberos.
std::string own_user() {
  if (const char* name = std::getenv("HADOOP_USER_NAME"); name != nullptr && *name != '\0')
    return name;
  const passwd* user = ::getpwuid(::geteuid());
  return user == nullptr ? "skep" : user->pw_name;
}

/// What `_HOST` stands for in a principal.
std::string own_host() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  const addrinfo hints{.ai_flags = AI_CANONNAME};
  addrinfo* found = nullptr;
  if (::getaddrinfo(name.data(), nullptr, &hints, &found) != 0)
    return absl::AsciiStrToLower(name.data());
  std::string host = absl::AsciiStrToLower(found->ai_canonname);
  ::freeaddrinfo(found);
  return host;
}

HttpClient::Options http_options(const Settings& settings) {
  const auto hive_key = [&](const std::string& key) {
    const std::string value = settings.hdfs_keys.value(key);
    return value.empty() ? settings.hdfs_keys.value("hive." + key) : value;
  };
  std::string principal = hive_key("metastore.kerberos.principal");
  if (absl::StrContains(principal, "_HOST"))
    absl::StrReplaceAll({{"_HOST", own_host()}}, &principal);
  return {settings.storage_timeout, settings.storage_ca_file.path,
          hive_key("metastore.kerberos.keytab.file"), principal};
}

WebHdfs::Refusal refusal_in(const Reply& reply) {
  const auto body = nlohmann::json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
  const auto member = [&](const std::string& name) {
    const nlohmann::json::json_pointer at("/RemoteException/" + name);
    return body.contains(at) && body[at].is_string() ? body[at].get<std::string>() : "";
  };
  const std::string message = member("message");
  if (!message.empty()) return {member("exception"), message.substr(0, message.find('\n'))};
  if (reply.status == 401) {
    return {"",
            "HDFS does not accept the login; see hadoop.security.authentication and "
            "hive.metastore.kerberos.principal"};
  }
  return {member("exception"), absl::StrCat("HDFS answers with HTTP status ", reply.status)};
}

/// Why another name node, or this one later, should be asked. Empty if the answer is final.
std::string reason_to_go_on(const Reply& reply) {
  if (reply.status == 0) return reply.body;
  if (reply.status < 400) return "";
  const WebHdfs::Refusal refusal = refusal_in(reply);
  // With Kerberos, a standby's refusal may come wrapped in another exception.
  if (refusal.is("StandbyException") || absl::StrContains(refusal.what(), "StandbyException"))
    return "it is a standby";
  return refusal.is("RetriableException") || reply.status > 500 ? refusal.what() : "";
}

void check_data_node(const Reply& reply) {
  if (reply.status == 0) throw std::runtime_error("the data node does not answer: " + reply.body);
  // Its message may quote the token.
  if (reply.status != 200 && reply.status != 201)
    throw std::runtime_error(absl::StrCat("the data node answers with HTTP status ", reply.status));
}

}  // namespace

WebHdfs::WebHdfs(const Settings& settings, HdfsCluster cluster)
    : cluster_(std::move(cluster)),
      timeout_(settings.storage_timeout),
      uses_kerberos_(absl::EqualsIgnoreCase(
          settings.hdfs_keys.value("hadoop.security.authentication"), "kerberos")),
      http_(open_http_client(http_options(settings))) {}

std::string WebHdfs::identity() const {
  static const std::string kOwnUser = own_user();
  const std::string_view user = ActingUser::current();
  if (!uses_kerberos_) return "&user.name=" + escaped(user.empty() ? kOwnUser : user);
  return user.empty() ? "" : "&doas=" + escaped(user);
}

Reply WebHdfs::send(const std::string& method, const std::string& path, Parameters parameters) {
  std::string rest = "/webhdfs/v1" + escaped(path);
  for (char separator = '?'; const auto& [name, value] : parameters) {
    rest += std::exchange(separator, '&');
    absl::StrAppend(&rest, name, "=", escaped(value));
  }
  rest += identity();

  const size_t count = cluster_.name_nodes.size();
  // During a failover none is active for a moment.
  const auto deadline = Clock::now() + timeout_;
  while (true) {
    std::vector<std::string> reasons;
    for (size_t tried = 0, first = active_; tried < count; ++tried) {
      const HdfsCluster::NameNode& node = cluster_.name_nodes[(first + tried) % count];
      Reply reply = http_->send({method, node.url + rest, uses_kerberos_ ? node.host : ""});
      if (const std::string reason = reason_to_go_on(reply); !reason.empty()) {
        reasons.push_back(absl::StrCat(node.url, ": ", reason));
        continue;
      }
      active_ = (first + tried) % count;
      if (reply.status >= 400) throw refusal_in(reply);
      return reply;
    }
    if (count == 1 || Clock::now() >= deadline)
      throw std::runtime_error("no name node serves: " + absl::StrJoin(reasons, "; "));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

nlohmann::json WebHdfs::call(const std::string& method, const std::string& path,
                             Parameters parameters) {
  const Reply reply = send(method, path, parameters);
  if (reply.status == 200 && reply.body.empty()) return nullptr;
  auto body = nlohmann::json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
  if (reply.status != 200 || !body.is_object())
    throw std::runtime_error("the name node's web address does not answer as WebHDFS does");
  return body;
}

std::string WebHdfs::read(const std::string& file, std::int64_t offset, size_t most) {
  Reply reply =
      send("GET", file,
           {{"op", "OPEN"}, {"offset", absl::StrCat(offset)}, {"length", absl::StrCat(most)}});
  // The redirect carries its own token.
  if (!reply.redirect.empty()) reply = http_->send({"GET", reply.redirect});
  check_data_node(reply);
  return std::move(reply.body);
}

void WebHdfs::write(const std::string& method, const std::string& file, Parameters parameters,
                    std::string_view bytes) {
  const Reply reply = send(method, file, parameters);
  if (reply.redirect.empty()) throw std::runtime_error("the name node names no data node");
  check_data_node(http_->send({.method = method, .url = reply.redirect, .body = bytes}));
}

}  // namespace skep
