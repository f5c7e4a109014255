#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::query {

TEST_CASE("floating numbers print with Java's digits, even where fewer would do") {
  const std::vector<std::pair<double, std::string>> doubles = {
      {100, "100.0"},
      {0.001, "0.001"},
      {-1e-4, "-1.0E-4"},
      {2e23, "1.9999999999999998E23"},
      {0x1p63, "9.223372036854776E18"},
      {2.82879384806159e17, "2.82879384806159008E17"},
      {4.9e-324, "4.9E-324"},
      {1.7976931348623157e308, "1.7976931348623157E308"}};
  for (const auto& [number, text] : doubles) CHECK(printed({number}, Kind::kDouble) == text);

  const std::vector<std::pair<float, std::string>> floats = {{123456789.0F, "1.23456792E8"},
                                                             {0x1p31F, "2.14748365E9"},
                                                             {1e10F, "1.0E10"},
                                                             {1.4e-45F, "1.4E-45"}};
  for (const auto& [number, text] : floats) CHECK(printed({double{number}}, Kind::kFloat) == text);
}

TEST_CASE("any printed floating number reads back as itself") {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int i = 0; i < 20'000; ++i) {
    const auto wide = std::bit_cast<double>(random());
    const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (std::isnan(wide) || std::isnan(narrow)) continue;
    REQUIRE(read_double(printed({wide}, Kind::kDouble)) == wide);
    REQUIRE(read_float(printed({double{narrow}}, Kind::kFloat)) == narrow);
  }
}

TEST_CASE("reading a printed decimal as another type is the same as rescaling it") {
  std::mt19937_64 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto below = [&](int limit) {
    return static_cast<int>(random() % static_cast<unsigned>(limit));
  };
  const auto any_type = [&] {
    const int precision = 1 + below(kMaxPrecision);
    return Type::decimal(precision, below(precision + 1));
  };
  for (int i = 0; i < 20'000; ++i) {
    const Type from = any_type();
    const Type to = any_type();
    const Int128 bits = Int128{static_cast<std::int64_t>(random())} * (random() | 1U);
    const Int128 number = bits % power_of_ten(from.precision);
    const std::string text = printed({number}, from);
    INFO(text << " as " << to.name());
    REQUIRE((read_decimal(text, from) == number));
    REQUIRE((read_decimal(text, to) == rescale(number, from.scale, to)));
    REQUIRE(Decimal{number, from.scale}.to_double() == read_double(text));
  }
}

TEST_CASE("text that is not a number reads as nothing") {
  for (const char* text : {"", ".", "-", "+-1", "1e", "1e+-2", "1 2", "0x10", "inf", "nan", "d"}) {
    INFO(text);
    CHECK_FALSE(read_integer(text, Kind::kBigint).has_value());
    CHECK_FALSE(read_double(text).has_value());
    CHECK_FALSE(read_decimal(text, Type::decimal(10, 2)).has_value());
  }
  CHECK(read_integer("-9223372036854775808", Kind::kBigint) == INT64_MIN);
  CHECK_FALSE(read_integer("9223372036854775808", Kind::kBigint).has_value());
  CHECK(read_double("1e999") == HUGE_VAL);
  CHECK(read_double(" 0x1.8p1 ") == 3.0);
}

TEST_CASE("a decimal's exponent has at most two digits, as in Hive") {
  const Type type = Type::decimal(10, 2);
  for (const char* text : {"1e-99", "1e-099", "0e99"}) CHECK((read_decimal(text, type) == 0));
  for (const char* text : {"1e-100", "1e-400", "0e100"})
    CHECK_FALSE(read_decimal(text, type).has_value());
}

}  // namespace skep::query
