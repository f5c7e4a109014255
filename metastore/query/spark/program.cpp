// Runs a script in a new `spark-sql`.

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <skep/wire/bytes.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <thread>

#include "base/file_descriptor.h"
#include "query/files/scratch_directory.h"
#include "query/spark/job.h"

namespace skep::query::spark {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kPause(50);
constexpr std::chrono::seconds kGrace(10);
constexpr std::streamoff kMostReportBytes = 256 << 10;

[[noreturn]] void fail_to(std::string_view action) {
  fail(ErrorKind::kFailed, "cannot ", action, ": ", std::generic_category().message(errno));
}

/// Returns the file's path.
std::string write_file(const ScratchDirectory& scratch, std::string_view name,
                       std::string_view text) {
  std::string file = absl::StrCat(scratch.path(), "/", name);
  if (!(std::ofstream(file) << text << std::flush)) fail_to("write " + file);
  return file;
}

/// In a process group of its own, all of which ends with this object or with this process.
class SparkProcess {
 public:
  SparkProcess(std::vector<std::string> words, const std::string& log) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const FileDescriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    const FileDescriptor errors(::open(log.c_str(), O_WRONLY | O_CLOEXEC));
    id_ = nothing.valid() && errors.valid() ? ::fork() : -1;
    if (id_ < 0) fail_to("start " + words[0]);
    if (id_ == 0) become(arguments.data(), nothing.get(), errors.get());
    ::setpgid(id_, id_);
  }
  SparkProcess(const SparkProcess&) = delete;
  SparkProcess& operator=(const SparkProcess&) = delete;

  /// Spark's driver stops its jobs when it is asked to end.
  ~SparkProcess() {
    if (!has_ended()) ::kill(-id_, SIGTERM);
    const auto deadline = std::chrono::steady_clock::now() + kGrace;
    while (!has_ended() && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(kPause);
    ::kill(-id_, SIGKILL);
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// It is not reaped yet, so no other group can have its id.
  bool has_ended() {
    return ::waitid(P_PID, static_cast<id_t>(id_), &end_, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           end_.si_pid != 0;
  }
  [[nodiscard]] bool has_succeeded() const {
    return end_.si_code == CLD_EXITED && end_.si_status == 0;
  }

 private:
  /// After a fork, so it takes no lock and no memory.
  [[noreturn]] static void become(char* const* arguments, int nothing, int errors) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    ::sigemptyset(&none);
    ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
    for (const int signal : {SIGPIPE, SIGTERM}) std::ignore = std::signal(signal, SIG_DFL);
    ::dup2(nothing, STDIN_FILENO);
    ::dup2(nothing, STDOUT_FILENO);
    ::dup2(errors, STDERR_FILENO);
    const auto end = static_cast<int>(std::min(::sysconf(_SC_OPEN_MAX), 1L << 20));
    for (int descriptor = STDERR_FILENO + 1; descriptor < end; ++descriptor) ::close(descriptor);
    ::execvp(arguments[0], arguments);
    constexpr std::string_view kComplaint = "the program in skep.spark.sql cannot be started\n";
    std::ignore = ::write(STDERR_FILENO, kComplaint.data(), kComplaint.size());
    ::_exit(1);
  }

  pid_t id_ = -1;
  siginfo_t end_{};
};

/// Spark reads no `spark-defaults.conf` when it is given a file of settings.
std::string default_properties(const std::string& program) {
  std::error_code ignored;
  fs::path directory = fs::canonical(program, ignored).parent_path().parent_path() / "conf";
  if (const char* home = std::getenv("SPARK_HOME")) directory = fs::path(home) / "conf";
  if (const char* given = std::getenv("SPARK_CONF_DIR")) directory = given;
  const fs::path file = directory / "spark-defaults.conf";
  return directory.is_absolute() && fs::exists(file, ignored) ? wire::read_whole_file(file) : "";
}

std::string property(std::string_view key, std::string_view value) {
  const auto escaped = [](std::string_view text) {
    return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}});
  };
  return absl::StrCat(escaped(key), "=", escaped(value), "\n");
}

std::string properties_for(const Settings& settings) {
  std::string text = default_properties(settings.spark_program.path) + "\n\n";
  if (const auto& given = settings.spark_keys.properties) {
    for (const Property& one : *given) {
      std::string_view key = one.key;
      if (absl::ConsumePrefix(&key, "skep.spark.conf."))
        text += property(key, settings.spark_keys.value(one.key));
    }
  }
  return text + property("spark.sql.catalogImplementation", "hive") +
         property("spark.hadoop.hive.metastore.uris", settings.uris) +
         property("spark.hive.metastore.uris", settings.uris) +
         property("spark.hadoop.hive.cli.errors.ignore", "false");
}

std::string end_of(const std::string& log) {
  std::ifstream file(log, std::ios::ate);
  file.seekg(
      std::max<std::streamoff>(0, static_cast<std::streamoff>(file.tellg()) - kMostReportBytes));
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

void run_in_program(Context& context, const Script& script) {
  const Settings& settings = context.settings;
  if (settings.uris.empty()) {
    fail(ErrorKind::kFailed, "Spark cannot see this catalog, whose store is open in this process: ",
         "start skep serve, and give its address as --uri or hive.metastore.uris", kWayOut);
  }
  const ScratchDirectory scratch(".skep-spark-", "spark-sql");  // The settings may hold secrets.
  const std::string log = write_file(scratch, "log", "");
  SparkProcess process(
      {settings.spark_program.path, "--properties-file",
       write_file(scratch, "spark.conf", properties_for(settings)), "-S", "-f",
       write_file(scratch, "script.sql", absl::StrJoin(script, "\n;\n") + "\n;\n")},
      log);
  while (!process.has_ended()) {
    context.environment.execution.check_cancelled();
    std::this_thread::sleep_for(kPause);
  }
  if (!process.has_succeeded()) raise_report(end_of(log));
}

}  // namespace skep::query::spark
