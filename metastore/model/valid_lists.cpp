#include "model/valid_lists.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace skep {
namespace {

std::int64_t parse_id(std::string_view text) {
  constexpr size_t kShownBytes = 40;
  const auto id = parse_integer(text);
  if (!id) {
    fail(ErrorKind::kInvalidInput, "The list of valid transactions has '",
         utf8_prefix(text, kShownBytes), "' where an id belongs");
  }
  return *id;
}

}  // namespace

ValidList ValidList::parse(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, absl::MaxSplits(':', 3));
  ValidList list{parse_id(parts.front())};
  if (parts.size() < 3) return list;
  for (const std::string_view item : absl::StrSplit(parts[2], ',', absl::SkipEmpty())) {
    const size_t dash = item.find('-');
    list.open[parse_id(item.substr(0, dash))] = parse_id(item.substr(dash + 1));
  }
  return list;
}

bool ValidList::sees(std::int64_t id) const {
  const auto after = open.upper_bound(id);
  return id <= high_water_mark && (after == open.begin() || std::prev(after)->second < id);
}

std::int64_t ValidList::first_unseen() const {
  const std::int64_t beyond =
      std::min(high_water_mark, std::numeric_limits<std::int64_t>::max() - 1) + 1;
  return open.empty() ? beyond : std::min(beyond, open.begin()->first);
}

std::map<std::string, ValidList> parse_view_snapshot(std::string_view text) {
  // `transaction$table:list$table:list`, which Hive 4 wraps in JSON.
  const auto wrapped = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  std::map<std::string, ValidList> lists;
  try {
    const std::string plain =
        wrapped.is_object() ? wrapped.value("validTxnList", "") : std::string(text);
    for (const std::string_view item : absl::StrSplit(plain, '$')) {
      const size_t colon = item.find(':');
      if (colon != std::string_view::npos)
        lists.emplace(item.substr(0, colon), ValidList::parse(item.substr(colon + 1)));
    }
  } catch (const std::exception&) {
    return {};
  }
  return lists;
}

TableName parse_full_name(std::string_view text, std::string_view catalog) {
  const size_t dot = text.find('.');
  if (dot == std::string_view::npos) {
    fail(ErrorKind::kInvalidInput, "'", utf8_prefix(text, kMaxNameBytes),
         "' is not of the form database.table");
  }
  return {text.substr(0, dot), text.substr(dot + 1), catalog};
}

std::string bit_set_bytes(const std::vector<bool>& bits) {
  std::string bytes;
  for (size_t bit = 0; bit < bits.size(); ++bit) {
    if (!bits[bit]) continue;
    bytes.resize(bit / 8 + 1);
    bytes.back() = static_cast<char>(static_cast<unsigned char>(bytes.back()) | (1U << (bit % 8)));
  }
  return bytes;
}

}  // namespace skep
