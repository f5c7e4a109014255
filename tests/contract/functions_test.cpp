#include "support/api.h"

namespace skep::test {

TEST_CASE_METHOD(Fixture, "a function is found in any case, and can be renamed and dropped") {
  hms::Function function = sample_function("db", "Upper");
  function.resourceUris.emplace_back().uri = "file:/udf.jar";
  function.resourceUris[0].resourceType = hms::ResourceType::JAR;
  api.create_function(function);
  hms::Function stored = api.get(&Api::get_function, "DB", "UPPER");
  CHECK(stored.functionName == "upper");
  CHECK(stored.resourceUris == function.resourceUris);
  CHECK(api.get(&Api::get_functions, "db", "u*") == Strings{"upper"});

  stored.dbName = "default";
  stored.functionName = "lower";
  stored.className = "com.example.Lower";
  api.alter_function("db", "upper", stored);
  CHECK(api.get(&Api::get_functions, "db", "*").empty());
  CHECK(api.get(&Api::get_all_functions).functions == std::vector{stored});
  api.drop_function("default", "Lower");
  CHECK(api.get(&Api::get_all_functions).functions.empty());
}

TEST_CASE_METHOD(Fixture, "calls on functions fail with Hive's errors") {
  api.create_function(sample_function("db", "f"));
  api.create_function(sample_function("db", "g"));
  CHECK(FAILURE(api.get(&Api::get_function, "db", "h")) ==
        "NoSuchObject: Function db.h does not exist");
  CHECK(FAILURE(api.drop_function("db", "h")) == "NoSuchObject: Function h does not exist");
  CHECK(FAILURE(api.create_function(sample_function("db", "F"))) ==
        "AlreadyExists: Function f already exists");
  CHECK(FAILURE(api.create_function(sample_function("none", "f"))) ==
        "NoSuchObject: The database none does not exist");
  CHECK(FAILURE(api.create_function(sample_function("db", "a b"))) ==
        "InvalidObject: a b is not a valid object name");
  CHECK(FAILURE(api.alter_function("db", "f", sample_function("db", "g"))) ==
        "Meta: Function g already exists");
  CHECK(api.get(&Api::get_functions, "db", "*") == Strings{"f", "g"});
}

}  // namespace skep::test
