#include "query/formats/orc/footer.h"

#include <algorithm>

#include "base/error.h"

namespace skep::query {
namespace {

// Numbers of fields.
constexpr unsigned kFooterOfTail = 2;
constexpr unsigned kCalendarOfFooter = 11;
constexpr unsigned kFooterLengthOfPostscript = 1;

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

/// The bytes of a field of a Protocol Buffers message that holds only varints and strings.
std::string_view message_field(std::string_view message, std::uint64_t number) {
  constexpr unsigned kHasLength = 2;
  while (!message.empty()) {
    const std::uint64_t tag = take_varint(message);
    std::string_view field = message;
    const std::uint64_t length = take_varint(message);
    if ((tag & 7U) == kHasLength) {
      field = message;
      message.remove_prefix(std::min<size_t>(length, message.size()));
    }
    if (tag >> 3U == number) return field.substr(0, field.size() - message.size());
  }
  return {};
}

std::string varint_field(unsigned number, std::uint64_t value) {
  std::string field(1, static_cast<char>(number << 3U));
  for (; value >= 0x80; value >>= 7U) field.push_back(static_cast<char>(value | 0x80U));
  field.push_back(static_cast<char>(value));
  return field;
}

}  // namespace

OrcCalendar calendar_of(std::string_view tail) {
  std::string_view field = message_field(message_field(tail, kFooterOfTail), kCalendarOfFooter);
  return static_cast<OrcCalendar>(take_varint(field));
}

void name_proleptic_calendar(std::string& end, bool is_compressed) {
  // A message gains a field by having it appended: here, as a chunk that is not compressed.
  std::string added =
      varint_field(kCalendarOfFooter, static_cast<std::uint64_t>(OrcCalendar::kProleptic));
  if (is_compressed) added.insert(0, {static_cast<char>(added.size() * 2 + 1), '\0', '\0'});

  const size_t length = static_cast<std::uint8_t>(end.back());
  const size_t start = end.size() - 1 - length;
  std::string_view rest = std::string_view(end).substr(start, length);
  if (take_varint(rest) != kFooterLengthOfPostscript << 3U) {
    fail(ErrorKind::kFailed, "liborc wrote a postscript of an unknown form");
  }
  std::string postscript =
      varint_field(kFooterLengthOfPostscript, take_varint(rest) + added.size());
  postscript += rest;
  end.resize(start);
  end += added + postscript + static_cast<char>(postscript.size());
}

}  // namespace skep::query
