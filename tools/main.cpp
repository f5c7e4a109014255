#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "bundled.h"
#include "command.h"
#include "hive_names.h"
#include "options.h"

namespace skep::tools {
namespace {

/// Becomes `skep-sql`, which lies beside this program whatever link started it. `words` begin with
/// the subcommand.
[[noreturn]] void start_runner(std::vector<std::string> words) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("skep-sql");
  words.front() = words.front() == "sql" ? program : std::string(kHiveServer2Name);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  ::execv(program.c_str(), pointers.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "skep " SKEP_VERSION);
    app_.require_subcommand(0, 1);

    CLI::App& serving = add_command("serve", "Run the metastore", serve);
    add_setting(serving, arguments_, "-p,--port", "PORT", "hive.metastore.port",
                "The port; 9083 by default");
    add_setting(serving, arguments_, "--host", "ADDRESS", "hive.metastore.thrift.bind.host",
                "The address to listen on; 127.0.0.1 by default");
    add_setting(serving, arguments_, "--http-port", "PORT", "skep.http.port",
                "Also serve health checks, metrics and a web page on this port");

    app_.add_subcommand("sql", "Run HiveQL");
    app_.add_subcommand("hiveserver2", "Serve HiveQL to JDBC, beeline and PyHive");

    CLI::App& listing = add_client_command("ls", "List databases, tables or partitions", ls);
    listing.add_option("name", arguments_.object, "DB for its tables, DB.TABLE for its partitions");

    add_object(add_client_command("show", "Describe a database, table or partition", show));
    add_locks_command();
    add_json(add_command("trash", "List what was dropped and can be brought back", trash));
    add_object(add_command("undrop", "Bring back a dropped database, table or partition", undrop));
    add_schema_commands();
    add_command("backup", "Copy the store to a file, even while it is in use", backup)
        .add_option("file", arguments_.file, "The file to write")
        ->required();
    add_command("restore", "Fill an empty store, of any kind, from a backup", restore)
        .add_option("file", arguments_.file, "A file made by skep backup")
        ->required();
    add_transfer(add_command("import", "Copy a live metastore into the store", import_catalog),
                 "--from")
        .add_option("--engine", arguments_.transfer.engines,
                    "One more engine whose column statistics to look for; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add_transfer(add_command("export", "Copy the store into a live metastore", export_catalog),
                 "--to");
    CLI::App& passwords =
        add_command("passwd", "Set a user's password in a password file", set_password);
    passwords.add_option("file", arguments_.file, "The password file")->required();
    passwords.add_option("user", arguments_.user, "The user")->required();
    passwords.add_flag("--delete", arguments_.deletes, "Remove the user instead");
    add_command("settings", "Print the settings in force", settings)
        .add_flag("--markdown", arguments_.markdown, "Print the reference table instead");
    add_command("methods", "List Hive's calls, and which of them Skep serves", methods)
        .add_flag("--markdown", arguments_.markdown, "Print the reference table instead");
  }

  int run(int count, char** words) {
    try {
      std::vector<std::string> reversed = as_skep_arguments(words[0], {words + 1, words + count});
      if (!reversed.empty() && (reversed.front() == "sql" || reversed.front() == "hiveserver2"))
        start_runner(reversed);
      std::ranges::reverse(reversed);
      app_.parse(reversed);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadUsage;
    } catch (const Error& error) {
      std::cerr << "skep: " << printable(error.what()) << '\n';
      return kBadUsage;
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return kBadUsage;
    }
    // A site file is shared with other programs, but a flag was meant for this one.
    for (const Property& flag : arguments_.flags) {
      if (is_ignored(flag.key))
        log::warning(flag.key + " is not a setting of Skep, and has no effect");
    }
    return chosen_(arguments_);
  }

 private:
  using Command = int (*)(const Arguments&);

  void add_locks_command() {
    CLI::App& command = add_client_command("locks", "List locks, or release one", locks);
    CLI::Option* name = command.add_option("name", arguments_.object, "Only for DB or DB.TABLE");
    CLI::Option* release =
        command.add_option("--release", arguments_.lock_id, "Take this lock from its holder")
            ->type_name("ID")
            ->check(CLI::Number)
            ->excludes(name, "--json");
    command
        .add_flag("--abort-transaction", arguments_.aborts_transaction,
                  "If the lock belongs to a transaction, abort that")
        ->needs(release);
  }

  void add_schema_commands() {
    CLI::App* schema = app_.add_subcommand("schema", "Create, upgrade or check the store's schema")
                           ->require_subcommand(1);
    const auto add = [&](const std::string& name, const std::string& summary, Command command) {
      CLI::App& added = add_command(name, summary, command, schema);
      added.add_option("--db-type", arguments_.database_type)->group("");  // For schematool.
      added.add_flag("--dry-run", arguments_.dry_run,
                     "Change nothing, and print the SQL that would be run");
    };
    add("init", "Create the schema, or bring it up to date", schema_init);
    add("upgrade", "Bring the schema of an existing database up to date", schema_upgrade);
    add("info", "Print the schema's version", schema_info);
    add("validate", "Look for missing tables and indexes, and for dangling rows", schema_validate);
  }

  CLI::App& add_command(const std::string& name, const std::string& summary, Command command,
                        CLI::App* parent = nullptr) {
    CLI::App& added = *(parent != nullptr ? parent : &app_)->add_subcommand(name, summary);
    added.callback([this, command] { chosen_ = command; });
    add_store_options(added, arguments_);
    return added;
  }

  CLI::App& add_client_command(const std::string& name, const std::string& summary,
                               Command command) {
    CLI::App& added = add_command(name, summary, command);
    add_server_option(added, arguments_);
    add_json(added);
    return added;
  }

  void add_json(CLI::App& command) { command.add_flag("--json", arguments_.json, "Print JSON"); }

  void add_object(CLI::App& command) {
    command.add_option("name", arguments_.object, "DB or DB.TABLE")->required();
    command
        .add_option("--partition", arguments_.partition,
                    "A partition, such as day=2024-01-01/hour=3")
        ->type_name("NAME");
  }

  CLI::App& add_transfer(CLI::App& command, const std::string& flag) {
    command.add_option(flag, arguments_.remote, "The metastore at thrift://HOST:PORT[,...]")
        ->type_name("URI")
        ->required();
    command.add_option("--databases", arguments_.transfer.databases, "Only these, as in 'a|b_*'")
        ->type_name("PATTERN");
    command.add_flag("--check", arguments_.transfer.only_compares, "Compare, and copy nothing");
    return command;
  }

  CLI::App app_{"Skep, a metastore for Spark, Trino, Hive and Iceberg", "skep"};
  Arguments arguments_;
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace skep::tools

int main(int count, char** words) {
  try {
    skep::tools::use_bundled_files();
    skep::log::silence_thrift();
    const int status = skep::tools::CommandLine().run(count, words);
    if (!std::cout.flush()) skep::fail(skep::ErrorKind::kFailed, "cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "skep: " << skep::printable(error.what()) << '\n';
    return skep::tools::kFailure;
  }
}
