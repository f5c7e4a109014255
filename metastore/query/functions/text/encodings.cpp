// Base 64 and character sets.

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <unicode/ucnv.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/java_string.h"

namespace skep::query::strings {
namespace {

Term base64(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kString, {call.as(0, Kind::kBinary)},
                      [](std::string_view bytes) { return absl::Base64Escape(bytes); });
}

/// Hive takes both alphabets, skips any other character, and stops at the first `=`.
std::string from_base64(std::string_view text) {
  std::string digits(text.substr(0, text.find('=')));
  std::ranges::replace(digits, '-', '+');
  std::ranges::replace(digits, '_', '/');
  std::erase_if(digits,
                [](unsigned char c) { return !absl::ascii_isalnum(c) && c != '+' && c != '/'; });
  const size_t size = digits.size() * 3 / 4;
  digits.resize((digits.size() + 3) / 4 * 4, 'A');
  std::string bytes;
  if (absl::Base64Unescape(digits, &bytes)) bytes.resize(size);
  return bytes;
}

Term unbase64(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kBinary, {call.as(0, Kind::kString)},
                      [](std::string_view text) { return from_base64(text); });
}

/// Those that Hive documents. ICU's tables for others differ from Java's.
constexpr auto kCharacterSets = std::to_array<std::string_view>(
    {"US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16BE", "UTF-16LE", "UTF-16"});

class CharacterSet {
 public:
  /// Hive fails on what it cannot convert if the set's name is a constant, and else replaces it.
  CharacterSet(std::string_view name, bool is_strict) : name_(name) {
    UErrorCode status = U_ZERO_ERROR;
    converter_.adoptInstead(ucnv_open(name_.c_str(), &status));
    const std::string_view known =
        U_SUCCESS(status) != 0 && !name.empty() ? ucnv_getName(converter_.getAlias(), &status) : "";
    if (std::ranges::find(kCharacterSets, known) == kCharacterSets.end()) {
      fail(ErrorKind::kUnsupported, "the character set '", printable(name), "' is not supported");
    }
    if (known == "UTF-16") converter_.adoptInstead(ucnv_open("UTF-16,version=2", &status));
    if (is_strict) {
      ucnv_setFromUCallBack(converter_.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr,
                            nullptr, &status);
      ucnv_setToUCallBack(converter_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &status);
    } else {
      ucnv_setSubstString(converter_.getAlias(), u"?", 1, &status);
    }
  }

  std::string encode(std::string_view text) {
    const std::u16string units = to_utf16(text);
    std::string bytes((units.size() + 1) * 3, '\0');
    UErrorCode status = U_ZERO_ERROR;
    const int size = ucnv_fromUChars(converter_.getAlias(), bytes.data(), int_size(bytes),
                                     units.data(), int_size(units), &status);
    if (U_FAILURE(status) != 0) {
      fail(ErrorKind::kInvalidInput, "encode was given a character that is not in ", name_);
    }
    bytes.resize(static_cast<size_t>(size));
    return bytes;
  }

  std::string decode(std::string_view bytes) {
    std::u16string units(bytes.size() + 1, u'\0');
    UErrorCode status = U_ZERO_ERROR;
    const int size = ucnv_toUChars(converter_.getAlias(), units.data(), int_size(units),
                                   bytes.data(), static_cast<int>(bytes.size()), &status);
    if (U_FAILURE(status) != 0) {
      fail(ErrorKind::kInvalidInput, "decode was given bytes that are not ", name_);
    }
    units.resize(static_cast<size_t>(size));
    return to_utf8(units);
  }

 private:
  static int int_size(const auto& text) { return static_cast<int>(text.size()); }

  std::string name_;
  icu::LocalUConverterPointer converter_;
};

Term recode(const Call& call) {
  call.expect(2);
  const bool encodes = call.name == "encode";
  const Term name = only_text(call, 1);
  return row_function(
      call, encodes ? Kind::kBinary : Kind::kString,
      {encodes ? only_text(call, 0) : call.as(0, Kind::kBinary), name},
      [encodes, is_strict = name.is_constant](std::string_view text, std::string_view set_name) {
        CharacterSet set(set_name, is_strict);
        return encodes ? set.encode(text) : set.decode(text);
      });
}

}  // namespace

std::vector<Function> encoding_functions() {
  return {
      {"base64", "base64(binary) - in base 64", base64},
      {"unbase64", "unbase64(text) - the bytes that it gives in base 64", unbase64},
      {"encode", "encode(text, character_set) - its bytes in that set", recode},
      {"decode", "decode(binary, character_set) - the text that it is in that set", recode},
  };
}

}  // namespace skep::query::strings
