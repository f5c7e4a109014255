#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/plan/scope.h"

namespace skep::query {

class Planner;

/// The rows of those parts of a FROM that all the branches of a multi-insert must see alike, and
/// that might come out otherwise a second time.
class KeptSources {
 public:
  /// Nothing if they have not been kept.
  std::optional<Relation> find(Planner& planner, const ast::From& from) const;
  /// Computes the rows now, and gives the relation that reads them again.
  Relation keep(Planner& planner, const ast::From& from, Relation rows);

 private:
  /// With a table of DuckDB's for its SQL. Its columns there are named by `sql_field`.
  std::map<const ast::From*, Relation> kept_;
};

}  // namespace skep::query
