#include "support/sandbox.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace skep::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "skep-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  root_ = name;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(const std::string& relative) const {
  return relative.empty() ? root_ : root_ / relative;
}

std::string Sandbox::location(const std::string& relative) const {
  return "file:" + path(relative).string();
}

void Sandbox::write(const std::string& file, const std::string& contents) const {
  fs::create_directories(path(file).parent_path());
  std::ofstream(path(file)) << contents;
}

bool Sandbox::has(const std::string& relative) const {
  return fs::exists(fs::symlink_status(path(relative)));
}

std::vector<std::string> Sandbox::files(const std::string& directory) const {
  std::vector<std::string> found;
  std::error_code changed;  // The server may be removing them.
  for (fs::recursive_directory_iterator entry(path(directory), changed), end;
       !changed && entry != end; entry.increment(changed)) {
    if (!entry->is_directory(changed))
      found.push_back(entry->path().lexically_relative(path(directory)));
  }
  std::ranges::sort(found);
  return found;
}

std::string read_file(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file).rdbuf();
  return contents.str();
}

}  // namespace skep::test
