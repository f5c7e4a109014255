#include "support/sandbox.h"

#include <absl/strings/str_cat.h>
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include "support/database_server.h"

namespace skep::test {

namespace fs = std::filesystem;

Backend chosen_backend() {
  const char* name = std::getenv("SKEP_TEST_STORE");
  return std::map<std::string, Backend>{{"sqlite", Backend::kSqlite},
                                        {"postgresql", Backend::kPostgresql},
                                        {"mysql", Backend::kMysql}}
      .at(name == nullptr ? "sqlite" : name);
}

Sandbox::Sandbox(Backend backend) : backend_(backend) {
  std::string name = fs::canonical(fs::temp_directory_path()) / "skep-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  root_ = name;
}

Sandbox::~Sandbox() {
  if (!database_.empty()) CHECK_NOTHROW(DatabaseServer::shared(backend_).drop_database(database_));
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(const std::string& relative) const {
  return relative.empty() ? root_ : root_ / relative;
}

std::string Sandbox::location(const std::string& relative) const {
  return "file:" + path(relative).string();
}

std::string Sandbox::store() const {
  if (backend_ == Backend::kSqlite) return "sqlite:" + path("store/catalog.db").string();
  return DatabaseServer::shared(backend_).url(database());
}

const std::string& Sandbox::database() const {
  static int serial = 0;
  if (database_.empty()) {
    database_ = "test" + std::to_string(++serial);
    DatabaseServer::shared(backend_).create_database(database_);
  }
  return database_;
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

std::string site_file(const std::map<std::string, std::string>& properties) {
  std::string text = "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<configuration>\r\n";
  for (const auto& [key, value] : properties) {
    absl::StrAppend(&text, "<property>\r\n\t<name> ", key, " </name>\r\n\t<value>\r\n  ", value,
                    "\r\n\t</value>\r\n</property>\r\n");
  }
  return text + "</configuration>\r\n";
}

}  // namespace skep::test
