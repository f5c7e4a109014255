#pragma once

#include <absl/strings/str_cat.h>
#include <skep/error.h>

namespace skep {

/// Throws an `Error` whose message is `parts` joined together.
template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, absl::StrCat(parts...));
}

}  // namespace skep
