#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace skep::query {

enum class Codec : std::uint8_t { kNone, kGzip, kZlib, kRawDeflate, kBzip2, kZstd };

/// By the end of a file's name, as Hadoop decides. Throws for a codec that Skep lacks.
Codec codec_of_file(std::string_view location);
/// By the name of Hadoop's class. Throws for a codec that Skep lacks.
Codec codec_of_class(std::string_view name);
std::string_view extension_of(Codec codec);

/// Compresses or expands one stream.
class Coder {
 public:
  /// Not for `kNone`.
  static std::unique_ptr<Coder> compressor(Codec codec);
  static std::unique_ptr<Coder> expander(Codec codec);

  Coder() = default;
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;
  virtual ~Coder() = default;

  /// Takes from the start of `in` and fills the start of `out`, and shortens both. `is_last` says
  /// that no input will follow. Returns whether the stream has ended.
  virtual bool step(std::string_view& in, std::span<char>& out, bool is_last) = 0;

  /// Steps through all of `in`, and with `is_last` to the end of the stream. Throws if `out` would
  /// grow past `kMaxBlockBytes`.
  void append(std::string& out, std::string_view in, bool is_last);
};

/// Of a whole stream in memory.
std::string compressed(std::string_view bytes, Codec codec);
std::string expanded(std::string_view bytes, Codec codec);

/// The most that is held in memory for one line, or one block of rows.
inline constexpr size_t kMaxBlockBytes = size_t{256} * 1024 * 1024;

}  // namespace skep::query
