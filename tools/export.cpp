#include "command.h"
#include "transfer/transfer.h"

namespace skep::tools {

int export_catalog(const Arguments& arguments) {
  const bool is_complete = transfer::export_to(arguments.remote, client_options(arguments),
                                               Settings::load(arguments.flags), arguments.transfer);
  return is_complete ? 0 : 1;
}

}  // namespace skep::tools
