#include "sql/text.h"

#include <mutex>
#include <set>

namespace skep::sql {
namespace {

const char* intern(std::string text) {
  static std::mutex mutex;
  static std::set<std::string> texts;
  const std::scoped_lock lock(mutex);
  return texts.insert(std::move(text)).first->c_str();
}

}  // namespace

Generated::Generated(std::string text) : text_(intern(std::move(text))) {}

}  // namespace skep::sql
