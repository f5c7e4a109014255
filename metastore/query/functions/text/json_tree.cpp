#include "query/functions/text/json_tree.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query::strings {
namespace {

constexpr int kDeepest = 500;
constexpr std::string_view kEscapeLetters = "btnfr\"\\";
constexpr std::string_view kEscaped = "\b\t\n\f\r\"\\";

/// A repeated name keeps its first place and takes its last value.
void merge_repeats(std::vector<Json>& members) {
  std::vector<Json*> sorted(members.size());
  std::iota(sorted.begin(), sorted.end(), members.data());
  std::ranges::sort(sorted, {}, [](const Json* one) {
    return std::pair<std::string_view, const Json*>(one->name, one);
  });
  std::vector<Json*> repeats;
  for (size_t i = sorted.size(); i-- > 1;) {
    if (sorted[i]->name != sorted[i - 1]->name) continue;
    std::swap(*sorted[i - 1], *sorted[i]);
    repeats.push_back(sorted[i]);
  }
  std::ranges::sort(repeats);
  std::erase_if(members, [&](const Json& one) {
    return std::ranges::binary_search(repeats, &one, std::less<>());
  });
}

/// Each step returns whether the text was JSON so far.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool value(Json& out, int depth) {
    if (depth > kDeepest) {
      fail(ErrorKind::kInvalidInput, "JSON is nested more than ", kDeepest, " deep");
    }
    if (token("{")) return items(out, Json::Shape::kObject, depth);
    if (take("[")) return items(out, Json::Shape::kArray, depth);
    if (take("null")) return true;
    if (take("\"")) {
      out.shape = Json::Shape::kString;
      return string(out.text);
    }
    out.shape = Json::Shape::kWord;
    for (const std::string_view word : {"true", "false"}) {
      if (!take(word)) continue;
      out.text = word;
      return true;
    }
    return number(out.text);
  }

 private:
  bool take(std::string_view text) { return absl::ConsumePrefix(&rest_, text); }

  size_t skip(std::string_view any_of) {
    const size_t count = std::min(rest_.find_first_not_of(any_of), rest_.size());
    rest_.remove_prefix(count);
    return count;
  }

  bool token(std::string_view text) {
    skip(" \t\r\n");
    return take(text);
  }

  bool items(Json& out, Json::Shape shape, int depth) {
    out.shape = shape;
    const bool is_object = shape == Json::Shape::kObject;
    const std::string_view close = is_object ? "}" : "]";
    if (token(close)) return true;
    for (bool has_more = true; has_more; has_more = token(",")) {
      Json& item = out.items.emplace_back();
      if (is_object && !(token("\"") && string(item.name) && token(":"))) return false;
      if (!value(item, depth + 1)) return false;
    }
    if (is_object && out.items.size() > 1) merge_repeats(out.items);
    return token(close);
  }

  bool string(std::string& out) {
    while (true) {
      const auto* const stop =
          std::ranges::find_if(rest_, [](char byte) { return byte == '"' || byte == '\\'; });
      out.append(rest_.begin(), stop);
      rest_ = {stop, rest_.end()};
      if (take("\"")) return true;
      if (rest_.size() < 2) return false;
      if (rest_[1] == 'u') {
        if (!code_units(out)) return false;
        continue;
      }
      const size_t known = kEscapeLetters.find(rest_[1]);
      out += known == std::string_view::npos ? rest_[1] : kEscaped[known];
      rest_.remove_prefix(2);
    }
  }

  bool code_units(std::string& out) {
    std::u16string units;
    while (take("\\u")) {
      const std::string_view hex = rest_.substr(0, 4);
      std::uint16_t unit = 0;
      if (std::from_chars(hex.begin(), hex.end(), unit, 16).ptr - hex.begin() != 4) return false;
      units += static_cast<char16_t>(unit);
      rest_.remove_prefix(4);
    }
    out += to_utf8(units);
    return true;
  }

  bool number(std::string& out) {
    constexpr std::string_view kDigits = "0123456789";
    const std::string_view start = rest_;
    take("-");
    if (!take("0") && skip(kDigits) == 0) return false;
    const size_t after_whole = rest_.size();
    if (take(".") && skip(kDigits) == 0) return false;
    if ((take("e") || take("E")) && (skip("+-") > 1 || skip(kDigits) == 0)) return false;
    const std::string_view text = start.substr(0, start.size() - rest_.size());
    if (rest_.size() == after_whole) {
      out = text == "-0" ? "0" : text;
    } else {
      append_double(out, read_double(text).value_or(NAN));
    }
    return true;
  }

  std::string_view rest_;
};

void write_string(std::string& out, std::string_view text) {
  append_json_string(out, text, /*has_upper_hex=*/true);
}

}  // namespace

Json Json::read(std::string_view text) {
  std::string buffer;
  Json json;
  if (!Reader(repaired(text, buffer)).value(json, 0)) return {};
  return json;
}

const Json* Json::member(std::string_view wanted) const {
  const auto found = std::ranges::find(items, wanted, &Json::name);
  return shape == Shape::kObject && found != items.end() ? &*found : nullptr;
}

void Json::write(std::string& out) const {
  if (shape == Shape::kString || text.ends_with("Infinity")) {
    write_string(out, text);
    return;
  }
  if (shape == Shape::kNull || shape == Shape::kWord) {
    out += shape == Shape::kNull ? "null" : text;
    return;
  }
  out += shape == Shape::kObject ? '{' : '[';
  for (const Json& item : items) {
    if (&item != items.data()) out += ',';
    if (shape == Shape::kObject) {
      write_string(out, item.name);
      out += ':';
    }
    item.write(out);
  }
  out += shape == Shape::kObject ? '}' : ']';
}

std::optional<std::string> Json::extracted() const {
  if (shape == Shape::kNull) return std::nullopt;
  if (shape == Shape::kString || shape == Shape::kWord) return text;
  std::string out;
  write(out);
  return out;
}

}  // namespace skep::query::strings
