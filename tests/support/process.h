#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "support/samples.h"
#include "support/sandbox.h"

// The real `skep` program, in a process of its own.
namespace skep::test {

/// Waits until it holds, and returns false if it still does not after a long time.
bool eventually(const std::function<bool()>& condition);

/// Runs in the sandbox, which is also its home, with no variables but `environment` and the
/// sanitizers'. Even under root `skep` has no right to pass over file permissions.
class Process {
 public:
  /// Another program, by its path, and its arguments.
  struct Other {
    explicit Other(Strings all) : words(std::move(all)) {}
    Strings words;
  };

  Process(const Sandbox& sandbox, const Strings& arguments, const Strings& environment = {});
  Process(const Sandbox& sandbox, Other command, const Strings& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string output() const { return read_file(output_); }
  [[nodiscard]] std::string errors() const { return read_file(errors_); }

  [[nodiscard]] bool is_running();
  /// The exit status, or 128 and the number of the signal.
  int wait();
  int stop(int signal);

  /// Waits for the line of `skep serve` that gives its port. Throws if it exits first.
  int wait_for_port();

 private:
  void reap(int options);

  std::filesystem::path output_;
  std::filesystem::path errors_;
  pid_t id_ = 0;
  int status_ = -1;
};

/// The path of the program under one of Hive's names.
std::string compat_program(const std::string& name);

struct Outcome {
  int status;
  std::string output;
  std::string errors;
};

Outcome run_skep(const Sandbox& sandbox, const Strings& arguments, const Strings& environment = {});

/// `skep serve` on the sandbox's store and on `warehouse` in it. Unless it is stopped before, the
/// test fails if it does not stop cleanly, as it does not after a sanitizer's report.
class Server : public Process {
 public:
  /// `settings` are KEY=VALUE.
  explicit Server(const Sandbox& sandbox, const Strings& settings = {},
                  const Strings& environment = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string uri() const { return "thrift://127.0.0.1:" + std::to_string(port_); }

  /// A line of /proc/PID/status, such as VmHWM, in megabytes.
  [[nodiscard]] double memory(const std::string& figure) const;
  [[nodiscard]] size_t open_descriptors() const;

  void kill();

 private:
  int port_;
  bool was_killed_ = false;
};

/// Sanitizers keep freed memory and add their own, so under them no bound on it means anything.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kMeasuresMemory = false;
#else
inline constexpr bool kMeasuresMemory = true;
#endif

}  // namespace skep::test
