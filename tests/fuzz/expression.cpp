#include "selection.h"

namespace skep::test {

void fuzz(std::string_view input) {
  check_selection({Selector::Expressions{{std::string(input)}}});
}

Strings seeds() {
  Strings all;
  for (const Recording& recording : read_recordings()) all.push_back(recording.bytes);
  return all;
}

}  // namespace skep::test
