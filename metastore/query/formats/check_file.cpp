#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "query/formats/format.h"
#include "query/formats/rc/rc_file.h"
#include "query/formats/text/line_format.h"
#include "query/formats/text/lines.h"

namespace skep::query {
namespace {

constexpr size_t kHeadBytes = 256;
constexpr std::int64_t kTailBytes = 4;
constexpr size_t kSampleBytes = size_t{256} * 1024;

/// How files of a kind start, and what is in their last bytes if text could start so too.
struct Signature {
  std::string_view kind;
  std::string_view head;
  std::string_view tail;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"ORC", "ORC", "ORC"},
    {"Parquet", "PAR1", "PAR1"},

    {"SequenceFile", "SEQ\6", ""},
    {"RCFile", "RCF\1", ""},
    {"zip", "PK\3\4", ""},
    {"gzip data without the extension .gz", "\x1F\x8B", ""},
    {"bzip2 data without the extension .bz2", "BZh91AY&SY", ""},
    {"zstd data without the extension .zst", "\x28\xB5\x2F\xFD", ""},
    {"xz data", "\xFD\x37zXZ", ""},
    {"UTF-16 text", "\xFF\xFE", ""},
    {"UTF-16 text", "\xFE\xFF", ""},
});

/// Without a byte order mark, it shows as a zero in most of the even bytes or of the odd ones.
bool looks_like_utf16(std::string_view head) {
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < head.size(); ++i) zeros.at(i % 2) += head[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  const bool has_wide_newline = absl::StrContains(head, std::string_view("\n\0", 2));
  return fewer == 0 && 3 * more > head.size() &&
         (has_wide_newline || !absl::StrContains(head, '\n'));
}

/// Empty if it is none that is known.
std::string_view kind_of(const DataFile& file, const std::shared_ptr<InputFile>& input,
                         Codec codec) {
  const std::string head(ByteStream(input, file.size, 0, codec).peek(kHeadBytes));
  std::string tail(kTailBytes, '\0');
  input->read_at(std::max<std::int64_t>(file.size - kTailBytes, 0), tail);
  // Avro's magic is also a row of Hive's text, but its header names a schema or a codec.
  if (head.starts_with("Obj\1")) return absl::StrContains(head, "avro.") ? "Avro" : "";
  if (head.starts_with("SEQ\6") && absl::StrContains(head, kRcKeyClass)) return "RCFile";
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.head) && absl::StrContains(tail, signature.tail))
      return signature.kind;
  }
  return looks_like_utf16(head) ? "UTF-16 text" : "";
}

std::vector<std::string> first_lines(const Layout& layout, const DataFile& file,
                                     const std::shared_ptr<InputFile>& input) {
  Lines lines({.file = file, .end = file.size}, input, Margins::of(layout));
  std::vector<std::string> sample;
  for (size_t bytes = 0; bytes < kSampleBytes;) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    if (!absl::StripAsciiWhitespace(*line).empty()) sample.emplace_back(*line);
    bytes += line->size() + 1;
  }
  return sample;
}

void check_content(const Layout& layout, const DataFile& file,
                   const std::shared_ptr<InputFile>& input) {
  const std::string_view expected = layout.format->name();
  const auto* text = dynamic_cast<const LineFormat*>(layout.format);
  const std::string_view kind =
      kind_of(file, input, text == nullptr ? Codec::kNone : codec_of_file(file.location));
  if (text != nullptr && kind.empty()) {
    text->check(layout, first_lines(layout, file, input));
    return;
  }
  if (absl::EqualsIgnoreCase(kind, expected)) return;
  fail(ErrorKind::kInvalidInput, "It is ",
       kind.empty() ? "text, another format or cut short" : kind, ", and the table is stored as ",
       expected);
}

}  // namespace

void check_file(const Layout& layout, const DataFile& file, const Files& files) {
  if (file.size == 0) return;
  const std::shared_ptr<InputFile> input = files.open(file);
  try {
    check_content(layout, file, input);
  } catch (const Error& error) {
    fail(error.kind(), "The file ", file.location, " does not match the table's format. ",
         error.what(), ". To load it anyway, SET hive.fileformat.check=false");
  }
}

}  // namespace skep::query
