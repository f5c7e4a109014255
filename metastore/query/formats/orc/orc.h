#pragma once

#include "query/formats/format.h"

namespace skep::query {

const Format& orc_format();

}  // namespace skep::query
