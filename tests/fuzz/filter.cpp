#include "selection.h"

namespace skep::test {

void fuzz(std::string_view input) {
  check_selection({Selector::Where{std::string(input)}});
  check_selection({Selector::Where{std::string(input), /*compares_text=*/true}});
}

Strings seeds() {
  return {R"(s = "a" and v = 'b')",
          R"(s = "x/y" or s <> "b")",
          "n between -3 and 7 or l not between 1 and 5000000000",
          R"((y >= 1 and h < 300) or (7 = n and s like "x.*"))",
          R"(s in ("a", "b") and n not in (7, 10))",
          "d > 2024-02-09 and d <= date'2024-10-05'",
          R"(t = timestamp'2024-02-09 10:30:00' or c != "b")",
          R"((struct(s, n)) in (const struct("a", 7), const struct("b", 10)))",
          "`s` = 'é東😀' and n = '007'"};
}

}  // namespace skep::test
