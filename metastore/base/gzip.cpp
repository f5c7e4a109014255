#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "base/error.h"

namespace skep {

std::string gzip(std::string_view bytes) {
  constexpr int kWithGzipHeader = 16;
  constexpr int kMemoryLevel = 6;  // The default clears more memory than a short text is worth.
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END || stream.total_in != bytes.size()) {
    fail(ErrorKind::kFailed, "cannot compress ", bytes.size(), " bytes");
  }
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace skep
