#include "model/names.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace skep {
namespace {

bool is_word_character(char character) {
  return absl::ascii_isalnum(static_cast<unsigned char>(character)) || character == '_';
}

bool is_special_character(char character) {
  return absl::ascii_isprint(static_cast<unsigned char>(character)) && character != '\\';
}

}  // namespace

std::string normalize_name(std::string_view name) {
  return lower_case(absl::StripAsciiWhitespace(name));
}

DatabaseName::DatabaseName(std::string_view database, std::string_view catalog_name) {
  if (database.starts_with('@')) {
    const size_t separator = database.find('#');
    if (separator == std::string_view::npos) {
      fail(ErrorKind::kFailed, database, " starts with the catalog marker but has no '#'");
    }
    catalog_name = database.substr(1, separator - 1);
    database.remove_prefix(separator + 1);
    if (database == "!") database = {};
  }
  catalog = catalog_name.empty() ? std::string(kDefaultCatalog) : normalize_name(catalog_name);
  name = normalize_name(database);
}

TableName::TableName(DatabaseName database_name, std::string_view table)
    : database(std::move(database_name)), name(normalize_name(table)) {}

TableName::TableName(std::string_view database_name, std::string_view table,
                     std::string_view catalog)
    : TableName(DatabaseName(database_name, catalog), table) {}

std::string TableName::text() const { return absl::StrCat(database.name, ".", name); }

bool is_valid_name(std::string_view name, bool allow_special_characters) {
  return !name.empty() && name.size() <= kMaxNameBytes &&
         std::ranges::all_of(name,
                             allow_special_characters ? is_special_character : is_word_character);
}

void check_key_text(std::string_view what, std::string_view name, size_t limit) {
  constexpr size_t kShownBytes = 60;
  if (name.empty()) fail(ErrorKind::kInvalidObject, "The ", what, " is empty");
  if (!is_utf8(name) || name.find('\0') != std::string_view::npos) {
    fail(ErrorKind::kInvalidObject, "The ", what, " is not UTF-8 text");
  }
  if (name.size() > limit) {
    fail(ErrorKind::kInvalidObject, "The ", what, " ", utf8_prefix(name, kShownBytes),
         "... is longer than ", limit, " bytes");
  }
}

void require_field(bool is_set, std::string_view what) {
  if (!is_set) fail(ErrorKind::kFailed, "The ", what, " cannot be null");
}

std::string directory_name(std::string_view name) {
  std::string directory;
  for (const char character : name) {
    if (is_word_character(character)) {
      directory += character;
    } else {
      absl::StrAppend(&directory, "-", static_cast<int>(character), "-");
    }
  }
  return directory;
}

std::string with_lower_case_keys(std::string partition_name) {
  bool is_key = true;
  for (char& letter : partition_name) {
    if (letter == '=' || letter == '/') is_key = letter == '/';
    if (is_key) letter = absl::ascii_tolower(static_cast<unsigned char>(letter));
  }
  return partition_name;
}

}  // namespace skep
