#include "support/process.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <csignal>
#include <thread>

namespace skep::test {
namespace {

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void redirect(int descriptor, const std::filesystem::path& file) {
  const int opened = ::creat(file.c_str(), S_IRUSR | S_IWUSR);
  if (opened < 0 || ::dup2(opened, descriptor) < 0) ::_exit(127);
}

Process::Other skep_with(Strings arguments) {
  arguments.insert(arguments.begin(), SKEP_PROGRAM);
  return Process::Other(arguments);
}

Strings serve_arguments(const Sandbox& sandbox, const Strings& settings) {
  Strings arguments = {"serve", "--port=0", "--store=" + sandbox.store(), "--warehouse=warehouse"};
  for (const std::string& setting : settings) arguments.push_back("--hiveconf=" + setting);
  return arguments;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Process::Process(const Sandbox& sandbox, const Strings& arguments, const Strings& environment)
    : Process(sandbox, skep_with(arguments), environment) {}

Process::Process(const Sandbox& sandbox, Other command, const Strings& environment) {
  static std::atomic<int> serial = 0;
  const std::filesystem::path home = sandbox.path();
  output_ = home / absl::StrCat(++serial, ".out");
  errors_ = std::filesystem::path(output_).replace_extension("err");
  Strings variables = environment;
  variables.insert(variables.end(), {"HOME=" + home.string(), "AWS_EC2_METADATA_DISABLED=true"});
  for (const char* name : {"ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name)) variables.push_back(absl::StrCat(name, "=", value));
  }
  const std::vector<char*> word_list = pointers_to(command.words);
  const std::vector<char*> variable_list = pointers_to(variables);

  id_ = ::fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (id_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (command.words.front() == SKEP_PROGRAM) {
    ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    ::prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
  }
  redirect(STDOUT_FILENO, output_);
  redirect(STDERR_FILENO, errors_);
  if (::chdir(home.c_str()) == 0)
    ::execve(word_list.front(), word_list.data(), variable_list.data());
  ::_exit(127);
}

Process::~Process() { stop(SIGKILL); }

void Process::reap(int options) {
  int status = 0;
  if (status_ >= 0 || ::waitpid(id_, &status, options) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::is_running() {
  reap(WNOHANG);
  return status_ < 0;
}

int Process::wait() {
  reap(0);
  return status_;
}

int Process::stop(int signal) {
  if (is_running()) ::kill(id_, signal);
  return wait();
}

int Process::wait_for_port() {
  constexpr std::string_view kAfterPort = ", store ";
  eventually([&] { return absl::StrContains(errors(), kAfterPort) || !is_running(); });
  const std::string log = errors();
  const size_t end = log.find(kAfterPort);
  if (end == std::string::npos) throw std::runtime_error("the server did not start: " + log);
  return std::stoi(log.substr(log.rfind(':', end) + 1));
}

std::string compat_program(const std::string& name) { return SKEP_COMPAT "/" + name; }

Outcome run_skep(const Sandbox& sandbox, const Strings& arguments, const Strings& environment) {
  Process process(sandbox, arguments, environment);
  eventually([&] { return !process.is_running(); });
  return {process.stop(SIGKILL), process.output(), process.errors()};
}

Server::Server(const Sandbox& sandbox, const Strings& settings, const Strings& environment)
    : Process(sandbox, serve_arguments(sandbox, settings), environment), port_(wait_for_port()) {}

Server::~Server() {
  if (was_killed_) return;
  const int status = stop(SIGTERM);
  INFO(errors());
  CHECK(status == 0);
}

void Server::kill() {
  was_killed_ = true;
  const int status = stop(SIGKILL);
  INFO(errors());
  CHECK(status == 128 + SIGKILL);
}

double Server::memory(const std::string& figure) const {
  const std::string status = read_file(absl::StrCat("/proc/", id(), "/status"));
  return std::stod(status.substr(status.find(figure + ":") + figure.size() + 1)) / 1024;
}

size_t Server::open_descriptors() const {
  const std::filesystem::directory_iterator descriptors(absl::StrCat("/proc/", id(), "/fd"));
  return static_cast<size_t>(std::distance(begin(descriptors), end(descriptors)));
}

}  // namespace skep::test
