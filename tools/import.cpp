#include "command.h"
#include "transfer/transfer.h"

namespace skep::tools {

int import_catalog(const Arguments& arguments) {
  const bool is_complete =
      transfer::import_from(arguments.remote, client_options(arguments),
                            Settings::load(arguments.flags), arguments.transfer);
  return is_complete ? 0 : 1;
}

}  // namespace skep::tools
