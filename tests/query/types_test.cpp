#include <catch2/catch_test_macros.hpp>

#include "query/value/type.h"

namespace skep::query {

TEST_CASE("a stored type reads as Hive prints it") {
  CHECK(stored_type("MAP<string, array<DECIMAL>>").name() == "map<string,array<decimal(10,0)>>");
  CHECK(stored_type("struct<`a,b`:int,C:char(3)>").name() == "struct<a,b:int,C:char(3)>");
  for (const char* text : {"uniontype<int,string>", "decimal(39,0)", "varchar", "array<int", ""})
    CHECK(stored_type(text) == Type::opaque(text));
}

}  // namespace skep::query
