#include "transfer/report.h"

#include <absl/strings/str_cat.h>

#include <format>
#include <iostream>

#include "base/text.h"

namespace skep::transfer {
namespace {

std::string shown(const std::optional<std::string>& value) {
  constexpr size_t kShownBytes = 200;
  if (!value) return "unset";
  return absl::StrCat("'", utf8_prefix(*value, kShownBytes),
                      value->size() > kShownBytes ? "...'" : "'");
}

}  // namespace

std::string_view word_for(Kind kind) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"catalog", "database", "table", "partition", "statistics", "constraint", "function", "role",
       "membership", "grant", "counter"});
  return kWords.at(static_cast<size_t>(kind));
}

void Report::finding(std::string_view verdict, std::string_view kind, std::string_view object,
                     std::string_view detail) {
  ++findings_;
  std::string line = absl::StrCat(verdict, ": ", kind, " ", object);
  if (catalog_ != kDefaultCatalog) absl::StrAppend(&line, " in catalog ", catalog_);
  if (!detail.empty()) absl::StrAppend(&line, ": ", detail);
  progress_.clear();
  std::cout << printable(line) << '\n';
}

void Report::note(std::string_view text) {
  progress_.clear();
  std::cout << "note: " << printable(text) << '\n';
}

void Report::not_copied(std::string_view kind, std::string_view object, std::string_view reason) {
  // Hive may send a whole stack trace.
  finding("not copied", kind, object, reason.substr(0, reason.find("\n\tat ")));
}

void Report::not_compared(Kind kind, std::string_view object, std::string_view reason) {
  finding("not compared", word_for(kind), object, reason.substr(0, reason.find("\n\tat ")));
}

void Report::compared(Kind kind, std::string_view object, const std::vector<Difference>& found) {
  ++(found.empty() ? row(kind).equal : row(kind).different);
  for (const auto& [field, source, target] : found) {
    finding("differs", word_for(kind), object,
            absl::StrCat(field, " is ", shown(source), " on the source and ", shown(target),
                         " on the target"));
  }
}

void Report::missing(Kind kind, std::string_view object) {
  ++row(kind).missing;
  finding("missing", word_for(kind), object);
}

void Report::extra(Kind kind, std::string_view object) {
  ++row(kind).extra;
  finding("extra", word_for(kind), object);
}

bool Report::finish() {
  progress_.clear();
  std::cout << "KIND          COPIED     EQUAL DIFFERENT   MISSING     EXTRA\n";
  for (size_t i = 0; i < rows_.size(); ++i) {
    const Row& counts = rows_.at(i);
    std::cout << std::format("{:10}{:10}{:10}{:10}{:10}{:10}\n", word_for(static_cast<Kind>(i)),
                             counts.copied, counts.equal, counts.different, counts.missing,
                             counts.extra);
  }
  std::cout << (findings_ == 0 ? "The two sides are equal.\n"
                               : "The copy is not exact: see the lines above.\n");
  return findings_ == 0;
}

}  // namespace skep::transfer
