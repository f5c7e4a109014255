#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "base/log.h"
#include "base/text.h"
#include "bundled.h"
#include "hiveserver2/hiveserver2.h"
#include "options.h"
#include "prompt.h"
#include "query/files/start_files.h"
#include "shell.h"
#include "signals.h"

namespace skep::tools {
namespace {

using query::Style;

/// As a shell reports a process that a signal ended.
constexpr int kSignalled = 128;

struct SqlArguments {
  Arguments common;
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::vector<std::string> first_files;
  std::vector<Property> variables;
  std::optional<std::string> database;
  std::optional<Style> style;
  bool is_silent = false;
  bool echoes = false;
};

void add_options(CLI::App& app, SqlArguments& arguments) {
  app.set_help_flag("-h,-H,--help", "Print this help");
  CLI::Option* text =
      app.add_option("-e", arguments.text, "Run these statements")->type_name("SQL");
  app.add_option("-f", arguments.file, "Run this script")->type_name("FILE")->excludes(text);
  app.add_option("-i", arguments.first_files, "Run this script first; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("-S,--silent", arguments.is_silent, "Print only rows, warnings and errors");
  app.add_flag("-v,--verbose", arguments.echoes, "Print each statement before its rows");
  add_pairs(app, "-d,--define,--hivevar", "A variable for ${KEY}; may be repeated",
            [&](const Property& variable) { arguments.variables.push_back(variable); });
  app.add_option("--database", arguments.database, "Start in this database")->type_name("NAME");
  const std::map<std::string, Style> styles = {{"tsv", Style::kTabs},
                                               {"csv", Style::kCsv},
                                               {"json", Style::kJson},
                                               {"table", Style::kTable}};
  app.add_option_function<std::string>(
         "--format", [&arguments, styles](const auto& name) { arguments.style = styles.at(name); },
         "How to print rows; by default as Hive does, or as a table at the prompt")
      ->transform(CLI::IsMember(styles, CLI::ignore_case));
  add_store_options(app, arguments.common);
  add_server_option(app, arguments.common);
}

/// In the order that CLI11 takes them. Hive's long options may have one dash.
std::vector<std::string> reversed_words(int count, char** words) {
  std::vector<std::string> all(words + 1, words + count);
  for (const std::string name :
       {"-hiveconf", "-hivevar", "-define", "-database", "-silent", "-verbose"})
    std::ranges::replace(all, name, "-" + name);
  std::ranges::reverse(all);
  return all;
}

int run_session(const SqlArguments& arguments, query::Session& session, Console& console,
                Style style, bool prompts) {
  for (const Property& variable : arguments.variables)
    session.configuration().set("hivevar:" + variable.key, variable.value);
  if (arguments.database) session.catalog().use(lower_case(*arguments.database));
  Shell shell(session, console, style, arguments.echoes);
  console.set_silent(true);
  for (const auto& file :
       arguments.first_files.empty() ? query::start_scripts() : arguments.first_files) {
    if (!shell.run_file(file)) return shell.has_failed() ? kFailure : 0;
  }
  console.set_silent(arguments.is_silent);
  if (prompts) {
    run_prompt(session, shell);
    return 0;
  }
  if (arguments.text) {
    shell.run_text(*arguments.text);
  } else {
    shell.run_file(arguments.file.value_or("-"));
  }
  return shell.has_failed() ? kFailure : 0;
}

int run(const SqlArguments& arguments) {
  const bool prompts = !arguments.text && !arguments.file && ::isatty(STDIN_FILENO) == 1;
  const Style style = arguments.style.value_or(
      prompts && ::isatty(STDOUT_FILENO) == 1 ? Style::kTable : Style::kTabs);
  Connection connection(arguments.common, sql::IfMissing::kCreate);
  connection.keep_house();
  Settings settings = connection.settings();
  // Only Hive's own layout has to keep Hive's `table.column`.
  if (style != Style::kTabs) settings.prefixes_column_names = false;
  const query::Files files(settings);
  query::Engine engine(settings);
  Console console;
  query::Session session(engine, files, *connection, settings,
                         {.user = connection.user(),
                          .properties = given_properties(arguments.common),
                          .notify = [&](const std::string& line) { console.inform(line); },
                          .pads_descriptions = style == Style::kTabs});
  catch_signals();
  const int status = run_session(arguments, session, console, style, prompts);
  return pending_signal() == 0 ? status : kSignalled + pending_signal();
}

/// The exit status, if there is no more to do.
std::optional<int> parse(CLI::App& app, int count, char** words) {
  try {
    app.parse(reversed_words(count, words));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
}

int run_sql(int count, char** words) {
  SqlArguments arguments;
  CLI::App app("Run HiveQL: from -e, from -f, from standard input, or at a prompt", "skep sql");
  add_options(app, arguments);
  const auto status = parse(app, count, words);
  return status ? *status : run(arguments);
}

int run_hiveserver2(int count, char** words) {
  Arguments arguments;
  CLI::App app("Serve HiveQL to JDBC, beeline and PyHive", "skep hiveserver2");
  app.set_help_flag("-h,-H,--help", "Print this help");
  add_store_options(app, arguments);
  add_server_option(app, arguments);
  add_setting(app, arguments, "-p,--port", "PORT", "hive.server2.thrift.port",
              "The port; 10000 by default");
  add_setting(app, arguments, "--host", "ADDRESS", "hive.server2.thrift.bind.host",
              "The address to listen on; 127.0.0.1 by default");
  const auto status = parse(app, count, words);
  return status ? *status : hiveserver2(arguments);
}

}  // namespace
}  // namespace skep::tools

int main(int count, char** words) {
  const bool serves = count > 0 && words[0] == skep::tools::kHiveServer2Name;
  try {
    skep::tools::use_bundled_files();
    skep::log::silence_thrift();
    return serves ? skep::tools::run_hiveserver2(count, words) : skep::tools::run_sql(count, words);
  } catch (const skep::tools::OutputClosed&) {
    return skep::tools::kSignalled + SIGPIPE;
  } catch (const std::exception& error) {
    std::cerr << (serves ? "skep: " : "FAILED: ") << skep::printable(error.what()) << '\n';
    return skep::tools::kFailure;
  }
}
