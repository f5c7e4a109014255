#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <random>

#include "model/selector.h"
#include "support/api.h"

namespace skep::test {
namespace {

/// The names that a filter selects, narrowed by its prefix as the server narrows them.
Strings select(const Columns& keys, const Strings& names, const std::string& text) {
  const Selection selection = Selector{Selector::Where{text}}.resolve(keys);
  const std::vector<std::string_view> views(names.begin(), names.end());
  const RowSet rows = selection.filter.select(key_columns(keys, views), names.size());
  Strings selected;
  for (size_t row = 0; row < names.size(); ++row) {
    if (rows[row] && names[row].starts_with(selection.name_prefix)) selected.push_back(names[row]);
  }
  return selected;
}

/// For a table with the one key `k`.
Strings select_values(const std::string& type, const Strings& values, const std::string& text) {
  const Columns keys = {column("k", type)};
  Strings names;
  for (const std::string& value : values) names.push_back(partition_name(keys, {value}));
  Strings selected = select(keys, names, text);
  for (std::string& name : selected) name = parse_partition_name(name).front().second;
  return selected;
}

/// A random filter over `s string` and `n int`, with a test that does the same in plain C++.
struct RandomFilter {
  std::string text;
  std::function<bool(const std::string&, int)> passes;
};

const Strings& texts() {
  static const Strings kTexts = {"a", "a-", "a/b", "a:", "a0", "ab", "b", "é", "ê"};
  return kTexts;
}

RandomFilter random_comparison(std::mt19937& random) {
  const Strings operators = {"=", "!=", "<", "<=", ">", ">="};
  const size_t which = random() % operators.size();
  const auto holds = [which](const auto& left, const auto& right) {
    return std::array{left == right, left != right, left<right, left <= right, left> right,
                      left >= right}[which];
  };
  if (random() % 3 == 0) {
    const int number = static_cast<int>(random() % 12) - 1;
    return {absl::StrCat("n ", operators[which], " ", number),
            [=](const std::string&, int n) { return holds(n, number); }};
  }
  const std::string text = texts()[random() % texts().size()];
  return {absl::StrCat("s ", operators[which], " '", text, "'"),
          [=](const std::string& s, int) { return holds(s, text); }};
}

RandomFilter random_filter(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 4 == 0) return random_comparison(random);
  const RandomFilter left = random_filter(random, depth - 1);
  const RandomFilter right = random_filter(random, depth - 1);
  const bool both = random() % 2 == 0;
  return {absl::StrCat("(", left.text, both ? " and " : " or ", right.text, ")"),
          [=](const std::string& s, int n) {
            return both ? left.passes(s, n) && right.passes(s, n)
                        : left.passes(s, n) || right.passes(s, n);
          }};
}

}  // namespace

TEST_CASE("string keys compare as text") {
  const Strings fruit = {"Berry",  "apple",      "apricot",
                         "cherry", "say \"hi\"", "__HIVE_DEFAULT_PARTITION__"};
  const auto where = [&](const std::string& text) { return select_values("string", fruit, text); };
  CHECK(where("") == fruit);
  CHECK(where(R"(K = "apple")") == Strings{"apple"});
  CHECK(where(R"(`k` = 'berry')").empty());
  CHECK(where(R"(k = 'say "hi"')") == Strings{"say \"hi\""});
  CHECK(where(R"("b" > k AND k <> "apple")") ==
        Strings{"Berry", "apricot", "__HIVE_DEFAULT_PARTITION__"});
  CHECK(where(R"((k) in ("apple", "cherry", "none"))") == Strings{"apple", "cherry"});
  CHECK(where(R"(k between "apple" and "apricot")") == Strings{"apple", "apricot"});
  CHECK(where(R"(k = "Berry" or k = "cherry" and k = "apple")") == Strings{"Berry"});
}

TEST_CASE("LIKE takes the wildcards of old and new clients, and nothing else") {
  const auto like = [](const std::string& pattern) {
    return select_values("varchar(9)", {"apple", "a+b", "a_b", "[a]", "東京"},
                         "k like '" + pattern + "'");
  };
  CHECK(like("ap.*") == Strings{"apple"});
  CHECK(like("%pl_") == Strings{"apple"});
  CHECK(like("a+b") == Strings{"a+b"});
  CHECK(like("a.b") == Strings{"a+b", "a_b"});
  CHECK(like(R"(a\_b)") == Strings{"a_b"});
  CHECK(like("[a]") == Strings{"[a]"});
  CHECK(like("東.") == Strings{"東京"});
}

TEST_CASE("integer keys compare as numbers, and what is no number as NULL") {
  const Strings values = {
      "-3", "007", "10", "9", "5000000000", "abc", "__HIVE_DEFAULT_PARTITION__"};
  const auto where = [&](const std::string& text) { return select_values("bigint", values, text); };
  CHECK(where("k = 7") == Strings{"007"});
  CHECK(where("9 < k") == Strings{"10", "5000000000"});
  CHECK(where("k != -3 and k <> 5000000000") == Strings{"007", "10", "9"});
  CHECK(where("(k) not in (7, 9)") == Strings{"-3", "10", "5000000000"});
  CHECK(where("k not between 0 and 10") == Strings{"-3", "5000000000"});
  CHECK(where("k = 9 or k = '__HIVE_DEFAULT_PARTITION__'") ==
        Strings{"9", "__HIVE_DEFAULT_PARTITION__"});
}

TEST_CASE("dates and timestamps compare by time") {
  const Strings dates = {"2023-12-31", "2024-2-9", "2024-10-05", "2024-02-30"};
  CHECK(select_values("date", dates, "k = 2024-02-09") == Strings{"2024-2-9"});
  CHECK(select_values("date", dates, R"(k > "2024-01-02")") == Strings{"2024-2-9", "2024-10-05"});
  CHECK(select_values("date", dates, "k in (DATE '2023-12-31')") == Strings{"2023-12-31"});
  const Strings times = {"2024-01-01 00:00:00", "2024-01-01 10:30:00.5"};
  CHECK(select_values("timestamp", times, "k > 2024-01-01 10:30:00.25") == Strings{times[1]});
  CHECK(select_values("timestamp", times, "k = TIMESTAMP '2024-01-01 00:00:00.0'") ==
        Strings{times[0]});
  CHECK(select({column("date", "date")}, {"date=2024-01-01"}, "date = date '2024-01-01'").size() ==
        1);
}

TEST_CASE("a struct of keys can be tested against a list") {
  const Columns keys = {column("s", "string"), column("n", "int")};
  const Strings names = {"s=a/n=1", "s=a/n=2", "s=b/n=1", "s=b/n=2"};
  const std::string list = "in (const struct('a', 1), const struct('b', 2))";
  CHECK(select(keys, names, "(struct(s, n)) " + list) == Strings{"s=a/n=1", "s=b/n=2"});
  CHECK(select(keys, names, "((struct(s, n)) not " + list + ")") == Strings{"s=a/n=2", "s=b/n=1"});
}

TEST_CASE("a bad filter gets Hive's error") {
  const Columns keys = {column("s", "string"), column("n", "int"), column("b", "boolean")};
  for (const char* text : {"s =", "s = 'a", "(s = 'a'", "s = 'a')", "s 'a'", "not s = 'a'",
                           "s = 'a' and", "s = t", "n == 1", "()", "(s) in ()", "s = 'a' s = 'b'",
                           "n = 1.5", "s ~ 'a'", "(struct(s, n)) in (const struct('a'))"}) {
    CAPTURE(text);
    CHECK_THAT(FAILURE(select(keys, {}, text)), StartsWith("Error parsing partition filter; "));
  }
  for (const char* text :
       {"s = 1", "n = '1'", "n like '1'", "b = 'true'", "n = 99999999999999999999"}) {
    CAPTURE(text);
    CHECK_THAT(FAILURE(select(keys, {}, text)),
               StartsWith("Filtering is supported only on partition keys of type string"));
  }
  CHECK(FAILURE(select(keys, {}, "a = 1")) ==
        "Specified key <a> is not a partitioning key for the table");
}

TEST_CASE("a filter may be nested to any depth") {
  constexpr size_t kDepth = 100'000;
  std::string text;
  for (size_t i = 0; i < kDepth; ++i) text += i % 2 == 0 ? "(k > 0 and " : "(k = 0 or ";
  CHECK(select_values("int", {"1", "2"}, text + "k = 2" + std::string(kDepth, ')')) ==
        Strings{"2"});
}

TEST_CASE("random filters select what the same tests in C++ select") {
  std::mt19937 random(2);
  const Columns keys = {column("s", "string"), column("n", "int")};
  for (int round = 0; round < 1500; ++round) {
    const RandomFilter filter = random_filter(random, 3);
    Strings names;
    Strings expected;
    for (const std::string& s : texts()) {
      for (const int n : {0, 2, 10}) {
        names.push_back(partition_name(keys, {s, std::to_string(n)}));
        if (filter.passes(s, n)) expected.push_back(names.back());
      }
    }
    CAPTURE(filter.text);
    REQUIRE(select(keys, names, filter.text) == expected);
  }
}

TEST_CASE("a damaged filter is refused or understood, and nothing worse") {
  std::mt19937 random(3);
  const Columns keys = {column("s", "string"), column("n", "int")};
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = random_filter(random, 2).text;
    text.replace(random() % text.size(), random() % 3, random() % 2,
                 "()'\"\\`, -9\0"[random() % 11]);
    if (FAILURE(select(keys, {"s=a/n=1"}, text)) != "none") ++refused;
  }
  CHECK(refused > 1000);
}

}  // namespace skep::test
