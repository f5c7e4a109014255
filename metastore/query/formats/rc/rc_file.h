#pragma once

#include <string_view>

#include "query/formats/format.h"

namespace skep::query {

/// The SerDes that keep an RCFile's cells as text, and as binary.
inline constexpr std::string_view kColumnarSerde =
    "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe";
inline constexpr std::string_view kBinaryColumnarSerde =
    "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe";

/// An RCFile of the first kind starts as a SequenceFile whose keys have this class.
inline constexpr std::string_view kRcKeyClass = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer";

/// It only reads.
const Format& rc_format();

}  // namespace skep::query
