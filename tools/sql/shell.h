#pragma once

#include <string>
#include <string_view>

#include "console.h"
#include "query/session/printer.h"
#include "query/session/script.h"
#include "query/session/session.h"

namespace skep::tools {

/// Runs statements and scripts, and prints what Hive's command line would. It adds SOURCE, QUIT and
/// EXIT to those of a session.
class Shell {
 public:
  Shell(query::Session& session, Console& console, query::Style style, bool echoes);

  // These return whether to go on: false after a failure that is not to be ignored.
  /// `file` is for messages, and empty if there is none.
  bool run(const query::ScriptStatement& statement, std::string_view file = "");
  bool run_text(std::string_view script);
  /// `-` is standard input. A statement runs as soon as its `;` is read.
  bool run_file(const std::string& file);

  [[nodiscard]] bool has_failed() const { return has_failed_; }
  [[nodiscard]] bool has_quit() const { return has_quit_; }

 private:
  bool run_lines(int descriptor, std::string_view file);
  bool dispatch(const std::string& statement);
  void execute(const std::string& statement);
  /// Returns how many rows there were.
  size_t print(query::Result& result, query::Batch batch);

  query::Session& session_;
  Console& console_;
  query::Style style_;
  bool echoes_;
  int open_files_ = 0;
  bool has_failed_ = false;
  bool has_quit_ = false;
};

}  // namespace skep::tools
