#pragma once

#include "query/formats/format.h"

namespace skep::query {

/// Hadoop's SequenceFile, with a row of Hive's text in each value. The keys are ignored.
const Format& sequence_format();

}  // namespace skep::query
