#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "base/error.h"

namespace skep {
namespace {

namespace fs = std::filesystem;

/// zlib reads and writes plain files too.
class File {
 public:
  File(const fs::path& path, const char* mode)
      : name_(path.string()), handle_(gzopen(path.c_str(), mode), gzclose) {
    if (!handle_) fail_by_errno();
  }

  [[nodiscard]] bool is_gzipped() const { return gzdirect(handle_.get()) == 0; }

  /// Leaves in `buffer` what it has read.
  bool read(std::string& buffer) const {
    buffer.resize(gzfread(buffer.data(), 1, buffer.size(), handle_.get()));
    int status = Z_OK;
    gzerror(handle_.get(), &status);
    if (status == Z_ERRNO) fail_by_errno();
    if (status != Z_OK) fail(ErrorKind::kInvalidInput, name_, " is damaged or cut short");
    return !buffer.empty();
  }

  void fill_from(const File& source) {
    for (std::string buffer(size_t{1} << 20U, '\0'); source.read(buffer);) {
      if (gzfwrite(buffer.data(), buffer.size(), 1, handle_.get()) != 1) fail_by_errno();
    }
    if (gzclose(handle_.release()) != Z_OK) fail_by_errno();
  }

 private:
  [[noreturn]] void fail_by_errno() const {
    fail(ErrorKind::kFailed, name_, ": ", std::generic_category().message(errno));
  }

  std::string name_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> handle_;
};

}  // namespace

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

void gzip_file(const fs::path& source, const fs::path& target) {
  File(target, "wb1").fill_from(File(source, "rb"));
}

void gunzip_file(const fs::path& source, const fs::path& target) {
  File(target, "wbT").fill_from(File(source, "rb"));
}

std::string gunzip_start(const fs::path& file, size_t size) {
  const File opened(file, "rb");
  std::string start(size, '\0');
  return opened.read(start) && opened.is_gzipped() ? start : "";
}

}  // namespace skep
