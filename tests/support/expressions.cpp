#include "support/expressions.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <skep/partition_name.h>

#include <fstream>

namespace skep::test {

ExpressionTable::ExpressionTable() {
  const std::vector<Strings> columns = {
      {"s", "string", "a", "b", "x/y", "é東😀"},
      {"v", "varchar(5)", "a", "b", "b ", "c"},
      {"c", "char(4)", "a", "b   ", "b", "cd"},
      {"y", "tinyint", "-3", "1", "2", "100"},
      {"h", "smallint", "-300", "5", "300", "1280"},
      {"n", "int", "-3", "7", "007", "10"},
      {"l", "bigint", "-5000000000", "7", "10", "5000000000"},
      {"d", "date", "1969-12-31", "2024-02-09", "2024-02-10", "2024-10-05"},
      {"t", "timestamp", "1969-12-31 23:59:59", "2024-02-09 00:00:00", "2024-02-09 10:30:00.25",
       "2024-02-09 10:30:00.250000001"},
      {"b", "boolean", "false", "true", "TRUE", "false"},
      {"m", "decimal(18,2)", "-1.5", "0", "1.50", "1234567890123456.78"},
  };
  std::vector<Strings> rows(5);
  for (const Strings& each : columns) {
    keys.push_back(column(each[0], each[1]));
    for (size_t row = 0; row < 4; ++row) rows[row].push_back(each[row + 2]);
    rows.back().emplace_back(kDefaultPartition);
  }
  for (const Strings& row : rows) names.push_back(partition_name(keys, row));
}

std::vector<Recording> read_recordings() {
  std::ifstream file(SKEP_SOURCE_DIR "/tests/unit/expressions.txt");
  Strings texts;
  std::vector<Recording> found;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('=')) texts.push_back(line.substr(1));
    if (line.starts_with('=') || line.starts_with('#')) continue;
    const Strings columns = absl::StrSplit(line, '\t');
    const Strings about = absl::StrSplit(columns.at(0), " -> ");
    const Strings pieces = absl::StrSplit(columns.at(1), absl::ByAnyChar("<>"));
    Recording& recording = found.emplace_back(about.at(0), about.at(1));
    for (size_t i = 0; i < pieces.size(); ++i) {
      std::string piece = i % 2 == 0 ? "" : texts.at(std::stoul(pieces[i]));
      if (i % 2 == 0 && !absl::HexStringToBytes(pieces[i], &piece))
        throw std::runtime_error("not hexadecimal: " + pieces[i]);
      recording.bytes += piece;
    }
  }
  if (found.size() < 100) throw std::runtime_error("the recorded expressions are missing");
  return found;
}

}  // namespace skep::test
