#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "command.h"

// The options that `skep` and `skep-sql` share. They fill in `arguments`, which must outlive them.
namespace skep::tools {

inline constexpr int kFailure = 1;
inline constexpr int kBadUsage = 2;

/// The name under which `skep-sql` is started to be HiveServer2.
inline constexpr std::string_view kHiveServer2Name = "skep-hiveserver2";

/// A flag that stands for the setting `key`.
CLI::Option* add_setting(CLI::App& command, Arguments& arguments, const std::string& flag,
                         const std::string& type, const std::string& key, const std::string& help);

/// One that takes `KEY=VALUE`, and may be repeated.
void add_pairs(CLI::App& command, const std::string& flag, const std::string& help,
               const std::function<void(const Property&)>& take);

/// `--hiveconf`, `--store` and `--warehouse`.
void add_store_options(CLI::App& command, Arguments& arguments);
/// `--uri`, after those.
void add_server_option(CLI::App& command, Arguments& arguments);

}  // namespace skep::tools
