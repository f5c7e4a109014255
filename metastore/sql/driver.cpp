#include "sql/driver.h"

#include <absl/strings/strip.h>

#include "base/error.h"
#include "sql/sqlite.h"

namespace skep::sql {

std::unique_ptr<Driver> open_driver(std::string_view url, IfMissing if_missing) {
  absl::ConsumePrefix(&url, "jdbc:");
  if (absl::ConsumePrefix(&url, "sqlite:")) return open_sqlite(url, if_missing);
  // Only the scheme is shown: the rest may hold a password.
  const size_t colon = url.find(':');
  if (colon == std::string_view::npos) {
    fail(ErrorKind::kInvalidInput,
         "the store must be a URL, such as sqlite:/var/lib/skep/catalog.db");
  }
  fail(ErrorKind::kUnsupported, "a store of kind '", url.substr(0, colon),
       "' is not supported; give --store sqlite:PATH");
}

}  // namespace skep::sql
