#pragma once

#include <thrift/transport/TBufferTransports.h>

#include <string_view>

namespace skep::cache {

/// Where a reply is written. It may block on a slow client, so hold no lock or snapshot over it.
using Output = apache::thrift::transport::TBufferBase;

inline void put(Output& output, std::string_view bytes) {
  output.write(reinterpret_cast<const std::uint8_t*>(bytes.data()),
               static_cast<std::uint32_t>(bytes.size()));
}

}  // namespace skep::cache
