#include "options.h"

namespace skep::tools {

CLI::Option* add_setting(CLI::App& command, Arguments& arguments, const std::string& flag,
                         const std::string& type, const std::string& key, const std::string& help) {
  const std::string source = flag.substr(flag.rfind("--"));
  const auto set = [&arguments, key, source](const std::string& value) {
    // Most often a shell variable that is not set. The default would be the wrong catalog.
    if (value.empty()) throw CLI::ValidationError(source, "the value is empty");
    arguments.flags.push_back({key, value, source});
  };
  return command.add_option_function<std::string>(flag, set, help)->type_name(type);
}

void add_pairs(CLI::App& command, const std::string& flag, const std::string& help,
               const std::function<void(const Property&)>& take) {
  const auto split = [take, source = flag.substr(flag.rfind("--"))](const auto& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError(source, "expected KEY=VALUE");
      take({pair.substr(0, equals), pair.substr(equals + 1), source});
    }
  };
  command.add_option_function<std::vector<std::string>>(flag, split, help)
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_store_options(CLI::App& command, Arguments& arguments) {
  // Added first, so that a flag of its own overrides it.
  add_pairs(command, "--hiveconf", "A setting; may be repeated", [&](const Property& added) {
    // Most often a shell variable that is not set, which here could turn a protection off.
    if (const Setting* setting = find_setting(added.key);
        setting != nullptr && added.key.starts_with("skep.") && setting->type_name() == "file" &&
        added.value.empty())
      throw CLI::ValidationError("--hiveconf", added.key + " names no file");
    arguments.flags.push_back(added);
  });
  add_setting(command, arguments, "--store", "URL", "skep.store",
              "The catalog's database: sqlite:PATH, postgresql://... or mysql://...")
      ->each([&](const std::string&) { arguments.names_store = true; });
  add_setting(command, arguments, "--warehouse", "DIRECTORY", "hive.metastore.warehouse.dir",
              "Where databases go unless they name a location");
}

void add_server_option(CLI::App& command, Arguments& arguments) {
  add_setting(command, arguments, "--uri", "URI", "hive.metastore.uris",
              "Ask the server at thrift://HOST:PORT[,...], not the store")
      ->excludes("--store");
}

}  // namespace skep::tools
