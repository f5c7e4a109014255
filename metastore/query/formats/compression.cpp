#include "query/formats/compression.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/error.h"

namespace skep::query {
namespace {

struct HadoopCodec {
  std::string_view extension;
  std::string_view name;
  Codec codec;  ///< `kNone` if Skep lacks it.
};

constexpr auto kHadoopCodecs = std::to_array<HadoopCodec>({
    {".gz", "GzipCodec", Codec::kGzip},
    {".deflate", "DefaultCodec", Codec::kZlib},
    {".deflate", "DeflateCodec", Codec::kZlib},
    {".bz2", "BZip2Codec", Codec::kBzip2},
    {".zst", "ZStandardCodec", Codec::kZstd},
    {".snappy", "SnappyCodec", Codec::kNone},
    {".lz4", "Lz4Codec", Codec::kNone},
    {".lzo", "LzopCodec", Codec::kNone},
    {".lzo_deflate", "LzoCodec", Codec::kNone},
    {".br", "BrotliCodec", Codec::kNone},
    {".xz", "XZCodec", Codec::kNone},
});

[[noreturn]] void damaged(std::string_view codec) {
  fail(ErrorKind::kFailed, "The ", codec, " data is damaged, or is not ", codec, " data");
}

class Zlib final : public Coder {
 public:
  Zlib(Codec codec, bool compresses) : compresses_(compresses) {
    int window = codec == Codec::kRawDeflate ? -MAX_WBITS : MAX_WBITS;
    if (codec == Codec::kGzip) window += 16;
    const int status = compresses ? deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                                 window, 8, Z_DEFAULT_STRATEGY)
                                  : inflateInit2(&stream_, window);
    if (status != Z_OK) throw std::bad_alloc();
  }
  ~Zlib() override { compresses_ ? deflateEnd(&stream_) : inflateEnd(&stream_); }

  bool step(std::string_view& in, std::span<char>& out, bool is_last) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int flush = is_last ? Z_FINISH : Z_NO_FLUSH;
    const int status = compresses_ ? deflate(&stream_, flush) : inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      damaged("gzip or deflate");
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    return status == Z_STREAM_END;
  }

 private:
  bool compresses_;
  z_stream stream_{};
};

class Bzip2 final : public Coder {
 public:
  explicit Bzip2(bool compresses) : compresses_(compresses) {
    const int status =
        compresses ? BZ2_bzCompressInit(&stream_, 9, 0, 0) : BZ2_bzDecompressInit(&stream_, 0, 0);
    if (status != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { compresses_ ? BZ2_bzCompressEnd(&stream_) : BZ2_bzDecompressEnd(&stream_); }

  bool step(std::string_view& in, std::span<char>& out, bool is_last) override {
    stream_.next_in = const_cast<char*>(in.data());  // The library only reads it.
    stream_.avail_in = static_cast<unsigned>(in.size());
    stream_.next_out = out.data();
    stream_.avail_out = static_cast<unsigned>(out.size());
    const int action = is_last ? BZ_FINISH : BZ_RUN;
    const int status = compresses_ ? BZ2_bzCompress(&stream_, action) : BZ2_bzDecompress(&stream_);
    if (status < 0) damaged("bzip2");
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    return status == BZ_STREAM_END;
  }

 private:
  bool compresses_;
  bz_stream stream_{};
};

class Zstd final : public Coder {
 public:
  explicit Zstd(bool compresses)
      : compressor_(compresses ? ZSTD_createCCtx() : nullptr),
        expander_(compresses ? nullptr : ZSTD_createDCtx()) {
    if (compressor_ == nullptr && expander_ == nullptr) throw std::bad_alloc();
  }
  ~Zstd() override {
    ZSTD_freeCCtx(compressor_);
    ZSTD_freeDCtx(expander_);
  }

  bool step(std::string_view& in, std::span<char>& out, bool is_last) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const ZSTD_EndDirective action = is_last ? ZSTD_e_end : ZSTD_e_continue;
    const size_t left = expander_ == nullptr ? ZSTD_compressStream2(compressor_, &to, &from, action)
                                             : ZSTD_decompressStream(expander_, &to, &from);
    if (ZSTD_isError(left) != 0) damaged("zstd");
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return left == 0 && (is_last || expander_ != nullptr);
  }

 private:
  ZSTD_CCtx* compressor_;
  ZSTD_DCtx* expander_;
};

std::unique_ptr<Coder> new_coder(Codec codec, bool compresses) {
  if (codec == Codec::kBzip2) return std::make_unique<Bzip2>(compresses);
  if (codec == Codec::kZstd) return std::make_unique<Zstd>(compresses);
  return std::make_unique<Zlib>(codec, compresses);
}

std::string coded(std::string_view bytes, Codec codec, bool compresses) {
  if (codec == Codec::kNone) return std::string(bytes);
  std::string result;
  new_coder(codec, compresses)->append(result, bytes, true);
  return result;
}

[[noreturn]] void refuse(std::string_view name) {
  fail(ErrorKind::kUnsupported, "Compression with ", name,
       " is not supported for this format; gzip, deflate, bzip2 and zstd are");
}

}  // namespace

Codec codec_of_file(std::string_view location) {
  for (const HadoopCodec& known : kHadoopCodecs) {
    if (!location.ends_with(known.extension)) continue;
    if (known.codec == Codec::kNone) refuse(absl::StrCat(known.name, " (", location, ")"));
    return known.codec;
  }
  return Codec::kNone;
}

Codec codec_of_class(std::string_view name) {
  const auto* known =
      std::ranges::find(kHadoopCodecs, name.substr(name.rfind('.') + 1), &HadoopCodec::name);
  if (known == kHadoopCodecs.end() || known->codec == Codec::kNone) refuse(name);
  return known->codec;
}

std::string_view extension_of(Codec codec) {
  if (codec == Codec::kNone) return "";
  return std::ranges::find(kHadoopCodecs, codec, &HadoopCodec::codec)->extension;
}

std::unique_ptr<Coder> Coder::compressor(Codec codec) { return new_coder(codec, true); }

std::unique_ptr<Coder> Coder::expander(Codec codec) { return new_coder(codec, false); }

std::string compressed(std::string_view bytes, Codec codec) { return coded(bytes, codec, true); }

std::string expanded(std::string_view bytes, Codec codec) { return coded(bytes, codec, false); }

void Coder::append(std::string& out, std::string_view in, bool is_last) {
  constexpr size_t kStepBytes = 4096;
  while (is_last || !in.empty()) {
    if (out.size() > kMaxBlockBytes)
      fail(ErrorKind::kFailed, "A block is longer than ", kMaxBlockBytes, " bytes");
    out.resize(out.size() + kStepBytes);
    std::span<char> room = std::span(out).last(kStepBytes);
    const size_t unread = in.size();
    const bool has_ended = step(in, room, is_last);
    out.resize(out.size() - room.size());
    if (has_ended) return;
    if (room.size() == kStepBytes && in.size() == unread)
      fail(ErrorKind::kFailed, "A compressed block is cut short");
  }
}

}  // namespace skep::query
