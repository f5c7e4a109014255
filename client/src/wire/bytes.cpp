#include <skep/wire/bytes.h>

#include <arpa/inet.h>
#include <openssl/evp.h>
#include <skep/error.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace skep::wire {
namespace {

constexpr size_t kPieceBytes = size_t{16} * 1024;
constexpr size_t kKeptBytes = 4 * kPieceBytes;

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::uint8_t* space_of(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }

}  // namespace

void send(Transport& transport, std::string_view bytes) {
  transport.write(bytes_of(bytes), static_cast<std::uint32_t>(bytes.size()));
}

bool receive_some(Transport& transport, std::string& bytes, size_t most) {
  std::array<std::uint8_t, kPieceBytes> piece;
  const size_t size =
      transport.read(piece.data(), static_cast<std::uint32_t>(std::min(most, piece.size())));
  bytes.append(reinterpret_cast<const char*>(piece.data()), size);
  return size > 0;
}

std::string receive_exactly(Transport& transport, size_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    if (!receive_some(transport, bytes, size - bytes.size()))
      throw apache::thrift::transport::TTransportException("the connection was closed");
  }
  return bytes;
}

std::uint32_t Backlog::take(std::uint8_t* target, std::uint32_t most) {
  const size_t size = bytes_.copy(reinterpret_cast<char*>(target), most, taken_);
  taken_ += size;
  if (empty()) {
    taken_ = 0;
    bytes_.clear();
    if (bytes_.capacity() > kKeptBytes) bytes_.shrink_to_fit();
  }
  return static_cast<std::uint32_t>(size);
}

std::string length_prefix(size_t length) {
  const std::uint32_t word = htonl(static_cast<std::uint32_t>(length));
  return {reinterpret_cast<const char*>(&word), sizeof word};
}

size_t prefixed_length(std::string_view bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.begin(), sizeof word);
  return ntohl(word);
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(space_of(text), bytes_of(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::optional<std::string> from_base64(std::string text) {
  text.erase(text.find_last_not_of('=') + 1);
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  if (text.size() % 4 == 1 || text.find_first_of("= \t\r\n") != std::string::npos)
    return std::nullopt;
  const size_t size = text.size() * 3 / 4;
  text.resize((text.size() + 3) / 4 * 4, 'A');
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(space_of(bytes), bytes_of(text), static_cast<int>(text.size())) < 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

std::string read_whole_file(const std::string& path) {
  const Owned<std::FILE, std::fclose> file(std::fopen(path.c_str(), "re"));
  std::string contents;
  std::array<char, kPieceBytes> piece{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0)
    contents.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(ErrorKind::kInvalidInput,
                "cannot read " + path + ": " + std::generic_category().message(errno));
  }
  return contents;
}

}  // namespace skep::wire
