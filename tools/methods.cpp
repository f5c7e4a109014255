#include <absl/strings/str_join.h>

#include <iostream>
#include <map>
#include <set>

#include "command.h"
#include "print.h"
#include "rpc/method_table.h"

namespace skep::tools {
namespace {

std::string_view support(rpc::Method::Effect effect) {
  if (effect == rpc::Method::Effect::kFindsNothing) return "finds nothing";
  return effect == rpc::Method::Effect::kUnsupported ? "not supported" : "served";
}

}  // namespace

int methods(const Arguments& arguments) {
  using Group = std::tuple<bool, std::string_view, std::string_view>;
  std::map<Group, std::set<std::string_view>> groups;
  for (const auto& [name, method] : rpc::method_table()) {
    groups[{support(method.effect) != "served", method.subject, support(method.effect)}].insert(
        name);
  }
  if (arguments.markdown) std::cout << "| Subject | Answer | Calls |\n|---|---|---|\n";
  std::vector<std::vector<std::string>> rows;
  for (const auto& [group, names] : groups) {
    const auto& [is_lacking, subject, answer] = group;
    if (arguments.markdown) {
      std::cout << "| " << subject << " | " << answer << " | `" << absl::StrJoin(names, "`, `")
                << "` |\n";
      continue;
    }
    for (const std::string_view name : names)
      rows.push_back({std::string(name), std::string(subject), std::string(answer)});
  }
  print_rows(rows);
  return 0;
}

}  // namespace skep::tools
