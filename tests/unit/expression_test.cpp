#include "model/expression.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <skep/error.h>
#include <skep/partition_name.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <map>
#include <random>

#include "model/selector.h"
#include "support/expressions.h"
#include "support/samples.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using namespace std::string_literals;

struct Table : ExpressionTable {
  /// The numbers of the rows that any of `expressions` selects, or `refused: ` and the message.
  [[nodiscard]] std::string select(const Strings& expressions) const {
    Selection selection;
    try {
      selection = Selector{Selector::Expressions{expressions}}.resolve(keys);
    } catch (const Error& error) {
      return (error.kind() == ErrorKind::kUnsupported ? "refused: "s : "failed: "s) + error.what();
    }
    const std::vector<std::string_view> views(names.begin(), names.end());
    const RowSet rows = selection.filter.select(key_columns(keys, views), names.size());
    std::string selected;
    for (size_t row = 0; row < names.size(); ++row) {
      if (rows[row] && names[row].starts_with(selection.name_prefix))
        absl::StrAppend(&selected, row);
    }
    return selected;
  }
};

std::string select(const std::string& bytes) {
  static const Table kTable;
  return kTable.select({bytes});
}

const std::vector<Recording>& recordings() {
  static const std::vector<Recording> kRecordings = read_recordings();
  return kRecordings;
}

std::string recorded(std::string_view name) {
  const auto found = std::ranges::find(recordings(), name, &Recording::name);
  REQUIRE(found != recordings().end());
  return found->bytes;
}

/// The process's time zone, while this lives.
class TimeZone {
 public:
  explicit TimeZone(const char* name) {
    if (const char* before = std::getenv("TZ")) before_ = before;
    setenv("TZ", name, 1);
  }
  ~TimeZone() { before_ ? setenv("TZ", before_->c_str(), 1) : unsetenv("TZ"); }

 private:
  std::optional<std::string> before_;
};

/// Writes, as Hive 2.3 would, trees that Hive could not. Calls come in the order of the bytes.
class Forger {
 public:
  /// A function. Its arguments follow, and then `end`. Returns its number, for `repeat`.
  size_t begin(size_t arguments) {
    if (!bytes.empty()) name_class(kFunction);
    const size_t number = mark_new();
    object("java.util.ArrayList");
    varint(arguments);
    return number;
  }

  /// For AND, OR, NOT and the null tests.
  void end(std::string_view function) {
    object(absl::StrCat("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOP", function));
    bytes += "\0\0\0"s;
  }

  void is_null(char key) {
    begin(1);
    object("org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc");
    mark_new();
    bytes += "\x82"s + key + "\1\0\0\0"s;
    end("Null");
  }

  void repeat(size_t function) {
    name_class(kFunction);
    varint(function + 2);
  }

  std::string bytes;

 private:
  static constexpr const char* kFunction = "org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc";

  void varint(size_t number) {
    for (; number > 0x7F; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }

  void name_class(const std::string& name) {
    const auto [entry, is_new] = classes_.try_emplace(name, classes_.size());
    varint(1);
    varint(entry->second);
    if (!is_new) return;
    bytes += name;
    bytes.back() = static_cast<char>(bytes.back() | 0x80);
  }

  size_t mark_new() {
    varint(1);
    return objects_++;
  }

  void object(const std::string& name) {
    name_class(name);
    mark_new();
  }

  std::map<std::string, size_t> classes_;
  size_t objects_ = 0;
};

std::string negations(size_t depth) {
  Forger forger;
  for (size_t i = 0; i < depth; ++i) forger.begin(1);
  forger.is_null('n');
  for (size_t i = 0; i < depth; ++i) forger.end("Not");
  return forger.bytes;
}

/// `x OR x`, where x is the same again, down to `depth`.
std::string doublings(size_t depth) {
  Forger forger;
  std::vector<size_t> levels;
  levels.reserve(depth + 1);
  for (size_t i = 0; i < depth; ++i) levels.push_back(forger.begin(2));
  levels.push_back(levels.back() + 2);
  forger.is_null('n');
  for (size_t i = depth; i > 0; --i) {
    forger.repeat(levels[i]);
    forger.end("Or");
  }
  return forger.bytes;
}

std::string replaced(std::string bytes, const std::string& from, const std::string& to) {
  REQUIRE(bytes.find(from) != std::string::npos);
  return bytes.replace(bytes.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("expressions from every Hive select what its evaluator does, or are refused by name") {
  const TimeZone zone("UTC");
  for (const Recording& recording : recordings()) {
    CAPTURE(recording.name);
    if (recording.expected.starts_with("refused ")) {
      CHECK_THAT(select(recording.bytes),
                 StartsWith("refused: ") && ContainsSubstring(recording.expected.substr(8)));
    } else {
      CHECK(select(recording.bytes) == recording.expected);
    }
  }
}

TEST_CASE("several expressions select what any of them does, unless one is refused") {
  const Table table;
  const std::string seven = recorded("2.3.10 new: n = 7");
  CHECK(table.select({seven, recorded("4.0.1 new: s < b")}) == "012");
  CHECK(table.select({seven, recorded("2.3.10 new: n is null"), seven}) == "124");
  CHECK(table.select({recorded("4.0.1 new: false"), seven}) == "12");
  CHECK_THAT(table.select({seven, recorded("2.3.10 new: s like a%")}), StartsWith("refused: "));
  CHECK(Selector{Selector::Expressions{}}.resolve(table.keys).names == Strings{});
}

TEST_CASE("an expression is checked against the table's keys") {
  Table table;
  table.keys[5].type = "string";
  CHECK_THAT(table.select({recorded("4.0.1 new: n = 7")}), ContainsSubstring("with the int '7'"));
  table.keys[5].name = "other";
  CHECK_THAT(table.select({recorded("4.0.1 new: n = 7")}), StartsWith("failed: Specified key <n>"));
  for (const char* type : {"decimal(19,2)", "decimal(9,0)", "double"}) {
    table.keys[10].type = type;
    CHECK_THAT(table.select({recorded("4.0.1 new: m = 1.5")}), StartsWith("refused: "));
  }
}

TEST_CASE("an expression narrows the names to read, except on a padded key") {
  const auto prefix = [](const Columns& keys, std::string_view name) {
    return Selector{Selector::Expressions{{recorded(name)}}}.resolve(keys).name_prefix;
  };
  CHECK(prefix({column("s", "string"), column("n", "int")}, "4.0.1 new: s = b and n = 7") ==
        "s=b/");
  CHECK(
      prefix({column("c", "char(4)"), column("n", "int")}, "4.0.1 new: c = the string b").empty());
}

TEST_CASE("a date from Hive 2 counts only if it is a midnight in the server's time zone") {
  const std::string in_utc = recorded("2.3.10 new: d between 1969-12-31 and 2024-02-09");
  const auto instant = [](std::int64_t seconds) {
    std::string bytes;
    for (int shift = 56; shift >= 0; shift -= 8)
      bytes += static_cast<char>(seconds * 1000 >> shift);
    return bytes;
  };
  std::string nine_hours_east = in_utc;
  for (const std::int64_t midnight : {-86'400, 1'707'436'800}) {
    nine_hours_east = replaced(nine_hours_east, instant(midnight), instant(midnight - 32'400));
  }
  {
    const TimeZone zone("UTC");
    CHECK_THAT(select(nine_hours_east), ContainsSubstring("time zone"));
  }
  const TimeZone zone("Fixed/UTC+09:00:00");  // Abseil knows this one without a zone file.
  CHECK(select(nine_hours_east) == "01");
  CHECK_THAT(select(in_utc), ContainsSubstring("time zone"));
}

TEST_CASE("bytes that two versions of Hive would read differently are refused") {
  // With this list both Kryos write the same, but a short is 5 to one and 1280 to the other.
  std::string bytes = recorded("2.3.10 new: n = 7 in Arrays.asList");
  bytes = replaced(replaced(bytes, "in\xf4", "smallin\xf4"), "\x02\x0e", "\x08\0\5"s);
  CHECK_THAT(select(bytes), ContainsSubstring("read it differently"));
}

TEST_CASE("values of boolean, decimal and date keys are read as Hive reads them") {
  const Numbering decimal("decimal(4, 2)");
  CHECK(decimal("-01.5") == -150);
  CHECK(decimal("15E-1") == 150);
  CHECK(decimal("-.005") == -1);
  CHECK(decimal("99.994") == 9999);
  CHECK(decimal.exactly("1.500") == 150);
  CHECK_FALSE(decimal.exactly("1.501"));
  for (const char* text : {"99.995", "", ".", "1.2.3", "1e", "1e99", "1e-999", "--1", "one"}) {
    CAPTURE(text);
    CHECK_FALSE(decimal(text));
  }
  CHECK(Numbering("boolean")("No") == 0);
  CHECK(Numbering("boolean")("1") == 1);
  CHECK(Numbering("date")("1969-12-31 10:00:00") == Numbering("date")("1969-12-31"));
}

TEST_CASE("an expression may be nested as deeply as its size allows") {
  CHECK(select(negations(100'000)) == "4");
  CHECK(select(negations(100'001)) == "0123");
  CHECK_THAT(select(negations(200'000)), ContainsSubstring("longer than"));
  CHECK_THAT(Table().select(Strings(9, std::string(kMaxExpressionBytes, 'x'))),
             ContainsSubstring("together"));
}

TEST_CASE("back-references and lengths cannot multiply the work") {
  CHECK(select(doublings(3)) == "4");
  CHECK_THAT(select(doublings(100)), ContainsSubstring("repeats"));

  Forger cycle;
  cycle.repeat(cycle.begin(1));
  cycle.end("Not");
  CHECK_THAT(select(cycle.bytes), ContainsSubstring("not in the format"));

  Forger long_lists;
  for (int i = 0; i < 10'000; ++i) long_lists.begin(INT32_MAX);
  CHECK_THAT(select(long_lists.bytes), ContainsSubstring("not in the format"));
}

TEST_CASE("an expression that is cut short or runs on is refused") {
  std::mt19937 random(4);
  CHECK_THAT(select(""), StartsWith("refused: "));
  for (const Recording& recording : recordings()) {
    CAPTURE(recording.name);
    const std::string& bytes = recording.bytes;
    REQUIRE_THAT(select(bytes + '\0'), StartsWith("refused: "));
    for (size_t size = bytes.size() - 1; size < bytes.size(); size -= 1 + random() % 40) {
      CAPTURE(size);
      REQUIRE_THAT(select(bytes.substr(0, size)), StartsWith("refused: "));
    }
  }
}

TEST_CASE("a damaged expression is refused or understood, and nothing worse") {
  std::mt19937 random(5);
  int refused = 0;
  constexpr int kRounds = 20'000;
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes = recordings()[random() % recordings().size()].bytes;
    for (auto left = 1 + random() % 2; left > 0; --left) {
      // Most bytes are in names of classes, where damage is soon noticed.
      size_t at = random() % bytes.size();
      while (at + 1 < bytes.size() && bytes[at] >= '.') ++at;
      const auto byte = static_cast<char>(random() % (random() % 2 == 0 ? 24 : 256));
      const size_t removed = random() % 4 == 0 ? random() % 3 : 1;
      bytes.replace(at, removed, random() % 8 == 0 ? 0 : 1, byte);
    }
    if (select(bytes).starts_with("refused: ")) ++refused;
  }
  CHECK(refused > kRounds / 2);
  CHECK(refused < kRounds);
}

}  // namespace skep::test
