#include "query/ddl/ddl.h"

#include <type_traits>

#include "query/ddl/statements.h"

namespace skep::query {

std::unique_ptr<Rows> run_ddl(Context& context, const ast::Ddl& statement) {
  const auto run = [&](const auto& form) -> std::unique_ptr<Rows> {
    if constexpr (std::is_void_v<decltype(ddl::run(context, form))>) {
      ddl::run(context, form);
      return nullptr;
    } else {
      return ddl::run(context, form);
    }
  };
  return std::visit(run, statement.statement);
}

}  // namespace skep::query
