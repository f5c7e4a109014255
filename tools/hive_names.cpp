#include "hive_names.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace skep::tools {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kSchematoolUsage =
    "schematool takes one of -initSchema, -upgradeSchema, -initOrUpgradeSchema, -info and "
    "-validate, with -dbType TYPE, -url URL, -userName NAME, -passWord PASSWORD and -dryRun";

Words from_schematool(const Words& words) {
  static const std::map<std::string, std::string> kActions = {
      {"initschema", "init"}, {"initorupgradeschema", "init"}, {"upgradeschema", "upgrade"},
      {"info", "info"},       {"validate", "validate"},        {"help", "--help"}};
  static const std::map<std::string, std::string> kWithValue = {
      {"dbtype", "--db-type="},
      {"url", "--store="},
      {"username", "--hiveconf=javax.jdo.option.ConnectionUserName="},
      {"password", "--hiveconf=javax.jdo.option.ConnectionPassword="},
      {"driver", "--hiveconf=javax.jdo.option.ConnectionDriverName="},
      {"hiveconf", "--hiveconf="}};
  Words actions;
  Words options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const size_t dashes = std::min(word->find_first_not_of('-'), word->size());
    // A stray word may be half of a password, so it is not shown.
    if (dashes == 0) fail(ErrorKind::kInvalidInput, kSchematoolUsage);
    const size_t equals = word->find('=');
    const std::string name = lower_case(word->substr(dashes, equals - dashes));
    if (kActions.contains(name)) {
      actions.push_back(kActions.at(name));
    } else if (kWithValue.contains(name)) {
      if (equals == std::string::npos && ++word == words.end())
        fail(ErrorKind::kInvalidInput, words.back(), " needs a value");
      const std::string value = word->substr(equals == std::string::npos ? 0 : equals + 1);
      options.push_back(kWithValue.at(name) + (name == "dbtype" ? lower_case(value) : value));
    } else if (name == "dryrun") {
      options.emplace_back("--dry-run");
    } else if (name != "verbose") {
      fail(ErrorKind::kInvalidInput, word->substr(0, equals), " is not supported; ",
           kSchematoolUsage);
    }
  }
  if (actions.size() != 1) fail(ErrorKind::kInvalidInput, kSchematoolUsage);
  options.insert(options.begin(), {"schema", actions.front()});
  return options;
}

Words from_hive(Words words) {
  std::string service = "cli";
  if (const auto flag = std::ranges::find(words, "--service"); words.end() - flag >= 2) {
    service = lower_case(flag[1]);
    words.erase(flag, flag + 2);
  } else if (words == Words{"--version"}) {
    return words;
  }
  if (service == "schematool") return from_schematool(words);
  if (service == "cli") {
    words.insert(words.begin(), "sql");
    return words;
  }
  if (service == "hiveserver2") {
    words.insert(words.begin(), service);
    return words;
  }
  if (service != "metastore") {
    fail(ErrorKind::kUnsupported, "the service ", service,
         " is not supported; `hive --service` takes cli, hiveserver2, metastore or schemaTool");
  }
  std::erase_if(words, [](const std::string& word) { return word == "-v" || word == "--verbose"; });
  // Hive's first versions took the port alone.
  if (words.size() == 1 && parse_integer(words.front())) words.insert(words.begin(), "--port");
  words.insert(words.begin(), "serve");
  return words;
}

}  // namespace

Words as_skep_arguments(const std::string& program, Words words) {
  std::ranges::replace(words, std::string("-hiveconf"), std::string("--hiveconf"));
  const std::filesystem::path name = std::filesystem::path(program).filename();
  if (name == "schematool") return from_schematool(words);
  if (name == "hiveserver2") words.insert(words.begin(), name);
  return name == "hive" ? from_hive(std::move(words)) : words;
}

}  // namespace skep::tools
