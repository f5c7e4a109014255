#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <unicode/timezone.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <format>

#include "base/error.h"
#include "query/value/calendar.h"

namespace skep::query {
namespace {

struct Abbreviation {
  std::string_view name;
  int minutes;
};

constexpr auto kAbbreviations = std::to_array<Abbreviation>(
    {{"UTC", 0},     {"GMT", 0},    {"WET", 0},    {"WEST", 60},  {"BST", 60},   {"CET", 60},
     {"CEST", 120},  {"EET", 120},  {"EEST", 180}, {"MSK", 180},  {"SAST", 120}, {"EAT", 180},
     {"WAT", 60},    {"CAT", 120},  {"PKT", 300},  {"ICT", 420},  {"WIB", 420},  {"SGT", 480},
     {"HKT", 480},   {"AWST", 480}, {"JST", 540},  {"KST", 540},  {"ACST", 570}, {"ACDT", 630},
     {"AEST", 600},  {"AEDT", 660}, {"NZST", 720}, {"NZDT", 780}, {"BRT", -180}, {"NST", -210},
     {"NDT", -150},  {"AST", -240}, {"ADT", -180}, {"EST", -300}, {"EDT", -240}, {"CST", -360},
     {"CDT", -300},  {"MST", -420}, {"MDT", -360}, {"PST", -480}, {"PDT", -420}, {"AKST", -540},
     {"AKDT", -480}, {"HST", -600}});

std::optional<int> small_number(std::string_view digits) {
  int number = 0;
  if (digits.size() > 2 || !std::ranges::all_of(digits, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(digits, &number)) {
    return std::nullopt;
  }
  return number;
}

// The minutes of `+8`, `GMT-0830` or `UTC+08:30`.
std::optional<int> fixed_offset(std::string_view name) {
  for (const std::string_view prefix : {"GMT", "UTC", "UT"}) {
    if (absl::ConsumePrefix(&name, prefix)) break;
  }
  const bool is_behind = absl::ConsumePrefix(&name, "-");
  if (!is_behind && !absl::ConsumePrefix(&name, "+")) return std::nullopt;
  std::optional<int> minutes = 0;
  if (name.size() > 2) {
    minutes = small_number(name.substr(name.size() - 2));
    name = absl::StripSuffix(name.substr(0, name.size() - 2), ":");
  }
  const std::optional<int> hours = small_number(name);
  if (!hours || !minutes || *hours > 23 || *minutes > 59) return std::nullopt;
  return (is_behind ? -1 : 1) * (*hours * 60 + *minutes);
}

std::string offset_name(int minutes) {
  return std::format("GMT{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                     std::abs(minutes) % 60);
}

// ICU knows Java's three-letter names, and old ones that a machine may have no file for. Empty if
// it is no zone's name, so that only such names become paths.
std::string current_name(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString found;
  icu::TimeZone::getIanaID(icu::UnicodeString::fromUTF8(name), found, status);
  std::string result;
  if (status <= U_ZERO_ERROR) found.toUTF8String(result);
  return result;
}

// Empty if the machine does not say.
std::string local_name() {
  const char* const variable = std::getenv("TZ");
  std::error_code ignored;
  const std::string setting =
      variable != nullptr ? variable
                          : std::filesystem::read_symlink("/etc/localtime", ignored).string();
  constexpr std::string_view kFolder = "zoneinfo/";
  const size_t folder = setting.rfind(kFolder);
  if (folder != std::string::npos) return setting.substr(folder + kFolder.size());
  return std::string(absl::StripPrefix(setting, ":"));
}

}  // namespace

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  TimeZone zone;
  const bool is_local = absl::EqualsIgnoreCase(name, "LOCAL");
  zone.name_ = is_local ? local_name() : std::string(name);
  if (zone.name_ == "UTC" || zone.name_ == "Etc/UTC" || zone.name_ == "Z") return TimeZone();
  if (const auto minutes = fixed_offset(zone.name_)) {
    zone.name_ = offset_name(*minutes);
    zone.rules_ = absl::FixedTimeZone(*minutes * 60);
    return zone;
  }
  const std::string current = current_name(zone.name_);
  if (current.empty()) {
    if (!is_local) return std::nullopt;
    zone.rules_ = absl::LocalTimeZone();
    const int minutes = zone.rules_.At(absl::UnixEpoch()).offset / 60;
    zone.name_ = minutes == 0 ? "UTC" : offset_name(minutes);
    return zone;
  }
  if (!absl::LoadTimeZone(current, &zone.rules_)) {
    fail(ErrorKind::kFailed, "This machine has no rules for the time zone ", current,
         ". Install tzdata, or set TZDIR to its folder.");
  }
  if (zone.name_.size() == 3) zone.name_ = current;
  return zone;
}

std::optional<int> TimeZone::offset_of_abbreviation(std::string_view name) {
  const auto* const found = std::ranges::find_if(kAbbreviations, [name](const Abbreviation& known) {
    return absl::EqualsIgnoreCase(known.name, name);
  });
  if (found == kAbbreviations.end()) return std::nullopt;
  return found->minutes * 60;
}

Int128 TimeZone::from_utc(Int128 utc) const {
  if (rules_ == absl::UTCTimeZone()) return utc;
  const int offset = rules_.At(absl::FromUnixSeconds(Moment::of(utc).seconds)).offset;
  return utc + Int128{offset} * kNanosPerSecond;
}

Int128 TimeZone::to_utc(Int128 local) const {
  if (rules_ == absl::UTCTimeZone()) return local;
  Moment moment = Moment::of(local);
  // As in Java, a time that is skipped or repeated has the offset from before the change.
  moment.seconds = absl::ToUnixSeconds(rules_.At(absl::CivilSecond(1970) + moment.seconds).pre);
  return moment.timestamp();
}

std::string TimeZone::java_date(absl::Time time) const {
  return absl::FormatTime("%a %b %d %H:%M:%S %Z %Y", time, rules_);
}

}  // namespace skep::query
