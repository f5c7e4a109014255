#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The calendar that an ORC file's footer names, which liborc neither reads nor writes.
namespace skep::query {

enum class OrcCalendar : std::uint8_t { kUnknown, kHybrid, kProleptic };

/// `tail` is from `orc::Reader::getSerializedFileTail`.
OrcCalendar calendar_of(std::string_view tail);

/// Changes the last bytes of a file, which include its postscript, so that the footer names the
/// proleptic calendar. Readers in Java would otherwise shift the dates before 1582.
void name_proleptic_calendar(std::string& end, bool is_compressed);

}  // namespace skep::query
