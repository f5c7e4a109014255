#include "base/error.h"
#include "command.h"

namespace skep::tools {

int set_password(const Arguments& /*arguments*/) {
  fail(ErrorKind::kUnsupported, "password files are not supported");
}

}  // namespace skep::tools
