#include "query/plan/scope.h"

namespace skep::query {

using Form = ast::Expr::Form;
using Reach = ScopeColumn::Reach;

const ScopeColumn* Relation::find(const ast::Expr& reference) const {
  if (reference.form == Form::kName) return find("", reference.name, reference.place);
  if (reference.form != Form::kField) return nullptr;
  const ast::Expr& owner = reference.arguments.front();
  const bool names_table = owner.form == Form::kName ||
                           (owner.form == Form::kField && owner.arguments[0].form == Form::kName &&
                            find(owner) == nullptr && find(owner.arguments[0]) == nullptr);
  return names_table ? find(owner.name, reference.name, reference.place) : nullptr;
}

const ScopeColumn* Relation::find(const std::string& qualifier, const std::string& name,
                                  const Place& place) const {
  const ScopeColumn* found = nullptr;
  for (const ScopeColumn& column : columns) {
    if (column.name != name) continue;
    if (qualifier.empty() ? column.reach == Reach::kQualified : column.qualifier != qualifier)
      continue;
    if (found != nullptr) {
      fail_at(place, ErrorKind::kInvalidInput, "the column ", name,
              " is ambiguous: there are several of that name");
    }
    found = &column;
  }
  return found;
}

std::vector<const ScopeColumn*> Relation::expand(const ast::Expr& star) const {
  std::vector<const ScopeColumn*> found;
  for (const ScopeColumn& column : columns) {
    if (star.name.empty() ? column.reach == Reach::kAny
                          : column.reach != Reach::kByName && column.qualifier == star.name) {
      found.push_back(&column);
    }
  }
  if (found.empty() && star.name.empty())
    fail_at(star.place, ErrorKind::kInvalidInput, "* needs a FROM");
  if (found.empty())
    fail_at(star.place, ErrorKind::kInvalidInput, "there is no table or alias ", star.name);
  return found;
}

void Relation::forget_origins() {
  for (ScopeColumn& column : columns) column.origins.clear();
}

}  // namespace skep::query
