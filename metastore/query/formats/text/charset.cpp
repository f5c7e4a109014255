#include "query/formats/text/charset.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/error.h"

namespace skep::query {
namespace {

/// No character takes more than this many times its bytes in another encoding.
constexpr size_t kMaxGrowth = 4;

}  // namespace

std::unique_ptr<Charset> Charset::find(const std::string& name) {
  if (name.empty() || ucnv_compareNames(name.c_str(), "UTF-8") == 0) return nullptr;
  return std::make_unique<Charset>(name);
}

Charset::Charset(const std::string& name) : name_(name), converter_(nullptr, &ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(name.c_str(), &status));
  if (converter_ == nullptr || ucnv_getMinCharSize(converter_.get()) > 1)
    fail(ErrorKind::kUnsupported, "The serialization.encoding '", name, "' is not supported");
  ucnv_setFromUCallBack(converter_.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
}

std::string_view Charset::to_utf8(std::string_view text) {
  if (text.empty()) return text;
  UErrorCode status = U_ZERO_ERROR;
  result_.clear();
  icu::UnicodeString(text.data(), static_cast<std::int32_t>(text.size()), converter_.get(), status)
      .toUTF8String(result_);
  if (U_FAILURE(status) != 0) fail(ErrorKind::kFailed, "The text is not in ", name_);
  return result_;
}

std::string_view Charset::from_utf8(std::string_view text) {
  if (text.empty()) return text;
  UErrorCode status = U_ZERO_ERROR;
  result_.resize(kMaxGrowth * (text.size() + 2));
  const std::int32_t size = ucnv_fromAlgorithmic(
      converter_.get(), UCNV_UTF8, result_.data(), static_cast<std::int32_t>(result_.size()),
      text.data(), static_cast<std::int32_t>(text.size()), &status);
  if (U_FAILURE(status) != 0)
    fail(ErrorKind::kInvalidInput, "A value has a character that ", name_, " lacks");
  return {result_.data(), static_cast<size_t>(size)};
}

FirstCharacter::FirstCharacter(std::string_view text) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  bytes = text.substr(0, U8_LENGTH(wide.char32At(0)));
  unit = wide.charAt(0);
}

}  // namespace skep::query
