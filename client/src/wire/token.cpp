#include <skep/wire/token.h>

#include <skep/error.h>
#include <skep/wire/bytes.h>

#include <algorithm>
#include <bit>

namespace skep::wire {
namespace {

// Hadoop's numbers of variable length: a first byte from here up is the number itself. One below
// gives the sign, and the count of the bytes that follow.
constexpr int kLeastSmallNumber = -112;
constexpr int kLeastPositiveMark = -120;
constexpr unsigned kByteBits = 8;

[[noreturn]] void refuse(const std::string& fault = "the delegation token is malformed") {
  throw Error(ErrorKind::kInvalidInput, fault);
}

/// Reads what Hadoop's `Writable` types write.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::int64_t number() {
    const int first =
        std::bit_cast<std::int8_t>(take(1).front());  // NOLINT(bugprone-signed-char-misuse)
    if (first >= kLeastSmallNumber) return first;
    const bool is_negative = first < kLeastPositiveMark;
    std::uint64_t value = 0;
    for (const char byte : take((is_negative ? kLeastPositiveMark : kLeastSmallNumber) - first))
      value = value << kByteBits | static_cast<std::uint8_t>(byte);
    return static_cast<std::int64_t>(is_negative ? ~value : value);
  }

  std::string text() { return std::string(take(static_cast<size_t>(number()))); }
  Token token() { return {text(), text(), text(), text()}; }

  void expect_end() const {
    if (!rest_.empty()) refuse();
  }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) refuse();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

std::string written(std::int64_t number) {
  if (number >= kLeastSmallNumber && number <= INT8_MAX) return {static_cast<char>(number)};
  std::string bytes;
  for (auto value = static_cast<std::uint64_t>(number < 0 ? ~number : number); value != 0;
       value >>= kByteBits)
    bytes.insert(bytes.begin(), static_cast<char>(value));
  const int mark = number < 0 ? kLeastPositiveMark : kLeastSmallNumber;
  return static_cast<char>(mark - std::ssize(bytes)) + bytes;
}

std::string written(const std::string& text) { return written(std::ssize(text)) + text; }

}  // namespace

TokenIdentifier TokenIdentifier::decode(std::string_view bytes) {
  Reader reader(bytes);
  if (reader.number() != 0) refuse();  // The version.
  TokenIdentifier identifier{reader.text(),   reader.text(),   reader.text(),  reader.number(),
                             reader.number(), reader.number(), reader.number()};
  reader.expect_end();
  return identifier;
}

std::string TokenIdentifier::encode() const {
  return written(0) + written(owner) + written(renewer) + written(real_user) + written(issued_at) +
         written(ends_at) + written(sequence_number) + written(master_key_id);
}

Token Token::decode(std::string_view text) {
  // Older Hadoops break it into lines.
  std::string joined(text);
  std::erase_if(joined, [](char character) { return character == '\r' || character == '\n'; });
  const auto bytes = from_base64(std::move(joined));
  if (!bytes) refuse();
  Reader reader(*bytes);
  Token token = reader.token();
  reader.expect_end();
  return token;
}

Token Token::find_in(std::string_view contents) {
  constexpr std::string_view kMagic = "HDTS";
  if (!contents.starts_with(kMagic)) return decode(contents);
  Reader reader(contents.substr(kMagic.size()));
  if (reader.number() != 0)
    refuse("the credentials file is not in Hadoop's default format, which it calls `java`");
  for (std::int64_t left = reader.number(); left > 0; --left) {
    reader.text();  // Its alias.
    if (Token token = reader.token(); token.kind == Token().kind) return token;
  }
  refuse("the credentials file holds no " + Token().kind);
}

std::string Token::encode() const {
  std::string text =
      to_base64(written(identifier) + written(password) + written(kind) + written(service));
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

}  // namespace skep::wire
