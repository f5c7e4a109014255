#include "shell.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <poll.h>

#include <chrono>
#include <format>
#include <system_error>
#include <thread>

#include "base/file_descriptor.h"
#include "base/masking.h"
#include "base/repeat.h"
#include "query/context/secrets.h"
#include "signals.h"

namespace skep::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(50);
constexpr size_t kBufferBytes = size_t{64} << 10U;
constexpr int kMaxOpenFiles = 32;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// While it lives, cancels the session's statement at a signal and shows how far it has come.
class Watcher {
 public:
  Watcher(query::Session& session, Console& console)
      : session_(session),
        console_(console),
        thread_(repeat_every(kTick, [this](const std::stop_token&) { look(); })) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { hide_progress(); }

  void hide_progress() {
    const std::scoped_lock lock(mutex_);
    shows_progress_ = false;
    console_.clear_progress();
  }

 private:
  void look() {
    if (pending_signal() != 0) session_.cancel();
    const std::scoped_lock lock(mutex_);
    const double seconds = seconds_since(start_);
    if (!shows_progress_ || seconds < 1) return;
    const std::optional<double> part = session_.progress();
    console_.show_progress(std::format("Running for {:.1f} seconds", seconds) +
                           (part ? std::format(", {:.0f}% read", *part * 100) : ""));
  }

  query::Session& session_;
  Console& console_;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  bool shows_progress_ = true;
  std::jthread thread_;
};

/// Reads lines as they arrive, and stops at a signal.
class LineReader {
 public:
  LineReader(int descriptor, std::string_view file) : descriptor_(descriptor), file_(file) {}

  std::optional<std::string_view> next() {
    size_t end = buffer_.find('\n', start_);
    while (end == std::string::npos) {
      buffer_.erase(0, std::exchange(start_, 0));
      const size_t searched = buffer_.size();
      if (!fill()) {
        if (buffer_.empty()) return std::nullopt;
        buffer_ += '\n';
      }
      end = buffer_.find('\n', searched);
    }
    const size_t start = std::exchange(start_, end + 1);
    return std::string_view(buffer_).substr(start, end - start);
  }

 private:
  bool fill() {
    pollfd wanted{.fd = descriptor_, .events = POLLIN};
    while (pending_signal() == 0) {
      if (::poll(&wanted, 1, kTick.count()) <= 0) continue;
      const size_t size = buffer_.size();
      buffer_.resize(size + kBufferBytes);
      const ssize_t count = ::read(descriptor_, &buffer_[size], kBufferBytes);
      buffer_.resize(size + static_cast<size_t>(std::max<ssize_t>(count, 0)));
      if (count >= 0) return count > 0;
      if (errno != EINTR)
        throw std::system_error(errno, std::generic_category(), "cannot read " + file_);
    }
    return false;
  }

  int descriptor_;
  std::string file_;
  std::string buffer_;
  size_t start_ = 0;
};

std::string without_secret(const std::string& statement) {
  const std::string name = statement.substr(0, statement.find('='));
  const bool is_secret = query::split_first_word(name).first == "set" && name != statement &&
                         query::looks_secret(name);
  return is_secret ? name + "=***" : masked_text(statement);
}

}  // namespace

Shell::Shell(query::Session& session, Console& console, query::Style style, bool echoes)
    : session_(session), console_(console), style_(style), echoes_(echoes) {}

bool Shell::run(const query::ScriptStatement& statement, std::string_view file) {
  if (pending_signal() != 0) return false;
  try {
    return dispatch(statement.text);
  } catch (const std::exception& error) {
    has_failed_ = true;
    console_.complain(absl::StrCat("FAILED: ", error.what()));
    if (!file.empty())
      console_.complain(absl::StrCat("  in the statement at line ", statement.line, " of ", file));
    return session_.settings().ignores_errors && pending_signal() == 0;
  }
}

bool Shell::run_text(std::string_view script) {
  return std::ranges::all_of(query::split_script(script),
                             [this](const auto& statement) { return run(statement); });
}

bool Shell::run_file(const std::string& file) {
  if (file == "-") return run_lines(STDIN_FILENO, "standard input");
  if (open_files_ == kMaxOpenFiles)
    fail(ErrorKind::kInvalidInput, "SOURCE is nested too deeply; does ", file, " run itself?");
  const std::string path =
      file.starts_with("file:") ? query::Files::local_path(file).value_or(file) : file;
  const FileDescriptor opened(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened.valid())
    throw std::system_error(errno, std::generic_category(), "cannot read " + file);
  ++open_files_;
  const absl::Cleanup leave = [this] { --open_files_; };
  return run_lines(opened.get(), file);
}

bool Shell::run_lines(int descriptor, std::string_view file) {
  LineReader reader(descriptor, file);
  query::ScriptSplitter splitter;
  while (const std::optional<std::string_view> line = reader.next()) {
    for (const query::ScriptStatement& statement : splitter.add_line(*line)) {
      if (!run(statement, file)) return false;
    }
  }
  const std::optional<query::ScriptStatement> last = splitter.finish();
  return !last || run(*last, file);
}

bool Shell::dispatch(const std::string& statement) {
  const auto [word, rest] = query::split_first_word(statement);
  has_quit_ = rest.empty() && (word == "quit" || word == "exit");
  if (has_quit_) return false;
  if (word == "source") return run_file(session_.configuration().substitute(rest));
  if (echoes_) console_.print(without_secret(statement) + "\n");
  execute(statement);
  return true;
}

void Shell::execute(const std::string& statement) {
  const Clock::time_point start = Clock::now();
  Watcher watcher(session_, console_);
  query::Result result = session_.execute(statement);
  // Most of the work, and so most failures, come before the first rows.
  query::Batch first = result.rows ? result.rows->next() : query::Batch();
  watcher.hide_progress();
  if (!result.is_setting) console_.inform("OK");
  const size_t count = result.rows ? print(result, std::move(first)) : 0;
  if (result.is_setting) return;
  console_.inform(std::format("Time taken: {:.3f} seconds", seconds_since(start)) +
                  (count == 0 ? "" : absl::StrCat(", Fetched: ", count, " row(s)")));
}

size_t Shell::print(query::Result& result, query::Batch batch) {
  const bool is_bare = result.is_setting && style_ == query::Style::kTable;
  query::Printer printer(result.rows->fields(), is_bare ? query::Style::kTabs : style_,
                         session_.settings().prints_header && !result.is_setting);
  std::string text;
  for (size_t count = 0;; batch = result.rows->next()) {
    text.clear();
    printer.append(text, batch);
    console_.print(text);
    if (batch.rows == 0) return count;
    count += batch.rows;
  }
}

}  // namespace skep::tools
