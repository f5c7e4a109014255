#include "sql/connection.h"

#include <atomic>

namespace skep::sql {

std::int64_t new_session_number() {
  static std::atomic<std::int64_t> last = 0;
  return ++last;
}

}  // namespace skep::sql
