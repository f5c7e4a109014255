#pragma once

#include "query/formats/format.h"

namespace skep::query {

const Format& parquet_format();

}  // namespace skep::query
