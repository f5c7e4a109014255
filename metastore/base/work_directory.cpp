#include "base/work_directory.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/error.h"

namespace skep {
namespace {

std::atomic<const WorkDirectory*> current = nullptr;

}  // namespace

WorkDirectory::WorkDirectory(const std::filesystem::path& parent,
                             const std::vector<std::string>& names)
    : path_(parent / ".skep-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr)
    fail(ErrorKind::kFailed, "cannot write to ", parent.string(), ": ",
         std::generic_category().message(errno));
  for (const std::string& name : names) files_.push_back(file(name));
  current = this;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, on_signal) == SIG_IGN) std::ignore = std::signal(number, SIG_IGN);
  }
}

WorkDirectory::~WorkDirectory() {
  remove();
  current = nullptr;
}

void WorkDirectory::on_signal(int number) {
  if (const WorkDirectory* directory = current) directory->remove();
  std::ignore = std::signal(number, SIG_DFL);
  std::ignore = std::raise(number);
}

void WorkDirectory::remove() const {
  for (const std::string& path : files_) ::unlink(path.c_str());
  ::rmdir(path_.c_str());
}

}  // namespace skep
