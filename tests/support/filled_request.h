#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace skep::test {

/// What to put in the fields of these names. Others get a plain value of their type.
struct Filling {
  std::map<std::string, std::string> strings;
  std::map<std::string, std::int64_t> numbers;  ///< Also for enums.
};

/// With those names wherever a database or a table is named.
Filling aimed_at(const std::string& database, const std::string& table);

/// Makes a call of any method from its declaration in `idl/`, with one element in each list.
class RequestFiller {
 public:
  RequestFiller();

  [[nodiscard]] bool knows(std::string_view method) const {
    return structs_.contains(std::string(method));
  }
  [[nodiscard]] std::string request(const std::string& method, const Filling& filling) const;

  struct Field {
    std::int16_t id;
    std::string type;
    std::string name;
  };
  using Structs = std::map<std::string, std::vector<Field>>;

 private:
  Structs structs_;  ///< The arguments of a method are under its name.
};

}  // namespace skep::test
