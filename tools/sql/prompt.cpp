#include "prompt.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <histedit.h>

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <iostream>
#include <memory>
#include <tuple>

#include "base/masking.h"
#include "completion.h"
#include "query/context/secrets.h"
#include "signals.h"

namespace skep::tools {
namespace {

namespace fs = std::filesystem;

constexpr int kHistorySize = 1000;
constexpr size_t kMostListed = 100;

/// Empty if the user has no home.
fs::path history_file() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return fs::path(state) / "skep/history";
  const char* home = std::getenv("HOME");
  return home == nullptr ? fs::path() : fs::path(home) / ".local/state/skep/history";
}

// NOLINTBEGIN(cppcoreguidelines-pro-type-vararg): libedit has no other kind of call.
class Prompt {
 public:
  Prompt(query::Session& session, Shell& shell)
      : session_(session), shell_(shell), completer_(session.catalog()) {
    if (!editor_ || !history_) fail(ErrorKind::kFailed, "cannot set up the terminal");
    HistEvent event{};
    history(history_.get(), &event, H_SETSIZE, kHistorySize);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    history(history_.get(), &event, H_LOAD, history_file_.c_str());
    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_PROMPT, +[](EditLine* from) { return of(from).label_.data(); });
    el_set(
        editor, EL_ADDFN, "complete", "Complete a word",
        +[](EditLine* from, int) { return of(from).complete(); });
    el_set(editor, EL_BIND, "^I", "complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_source(editor, nullptr);
  }

  void run() {
    while (!shell_.has_quit() && pending_signal() == 0) {
      set_label();
      el_resize(editor_.get());
      int size = 0;
      const char* line = el_gets(editor_.get(), &size);
      if (line != nullptr) {
        take_line(line);
      } else {
        std::cerr << '\n';
        if (pending_signal() == 0) return;
      }
      if (take_interrupt()) {
        splitter_ = {};
        typed_.clear();
      }
    }
  }

 private:
  static Prompt& of(EditLine* editor) {
    void* prompt = nullptr;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return *static_cast<Prompt*>(prompt);
  }

  void set_label() {
    label_ = "skep";
    if (session_.settings().prints_current_database)
      absl::StrAppend(&label_, " (", session_.catalog().database(), ")");
    if (!splitter_.pending().empty()) label_.assign(label_.size(), ' ');
    label_ += "> ";
  }

  void take_line(const std::string& line) {
    typed_ += line;
    const std::vector<query::ScriptStatement> statements = splitter_.add_line(line);
    if (splitter_.pending().empty()) remember(std::exchange(typed_, {}));
    std::ignore = std::ranges::all_of(statements,
                                      [&](const auto& statement) { return shell_.run(statement); });
  }

  void remember(std::string text) {
    absl::StripAsciiWhitespace(&text);
    completer_.notice(text);
    if (text.empty() || query::looks_secret(text) || masked_text(text) != text) return;
    HistEvent event{};
    history(history_.get(), &event, H_ENTER, text.c_str());
    std::error_code ignored;  // The prompt works without a history.
    fs::create_directories(history_file_.parent_path(), ignored);
    history(history_.get(), &event, H_SAVE, history_file_.c_str());
  }

  /// Adds what all the matches share, or lists them if that is nothing.
  unsigned char complete() {
    const LineInfo* line = el_line(editor_.get());
    completer_.notice(typed_ + std::string(line->buffer, line->lastchar));
    const std::string text = typed_ + std::string(line->buffer, line->cursor);
    const size_t typed = Completer::last_word(text).size();
    // Most likely it is the indentation of something pasted.
    if (typed == 0 && !text.ends_with('.'))
      return el_insertstr(editor_.get(), " ") == 0 ? CC_REFRESH : CC_ERROR;
    std::vector<std::string> matches = completer_.complete(text);
    if (matches.empty()) return CC_REFRESH_BEEP;
    std::string shared = matches.front();
    for (const std::string& match : matches)
      shared.erase(std::ranges::mismatch(shared, match).in1, shared.end());
    if (shared.size() > typed) el_insertstr(editor_.get(), shared.substr(typed).c_str());
    if (shared.size() > typed || matches.size() == 1) return CC_REFRESH;
    if (matches.size() > kMostListed) {
      matches.resize(kMostListed);
      matches.emplace_back("...");
    }
    std::cerr << '\n' << absl::StrJoin(matches, "  ") << '\n';
    return CC_REDISPLAY;
  }

  query::Session& session_;
  Shell& shell_;
  Completer completer_;
  query::ScriptSplitter splitter_;
  std::string typed_;  ///< The lines since the last statement ended.
  std::string label_;
  fs::path history_file_ = history_file();
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{el_init("skep", stdin, stdout, stderr),
                                                       el_end};
};
// NOLINTEND(cppcoreguidelines-pro-type-vararg)

}  // namespace

void run_prompt(query::Session& session, Shell& shell) {
  // Statements are UTF-8 whatever the locale, and in another libedit would drop characters.
  std::ignore = std::setlocale(LC_CTYPE, "C.UTF-8");
  Prompt(session, shell).run();
}

}  // namespace skep::tools
