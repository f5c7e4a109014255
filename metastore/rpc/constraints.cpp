#include "rpc/handlers.h"

namespace skep::rpc {
namespace {

template <class Wire>
void fill(std::vector<Wire>& list, const ConstraintColumns& columns) {
  list = constraints_as<Wire>(columns);
}

/// A read of the kind that its result lists. Only foreign keys depend on another table.
template <class Args, class Result>
auto lists(Rpc<Args, Result> rpc) {
  return cached(rpc, kTableScope, [](Call& call, Args& args) {
    decltype(Result::success) response;
    fill(response.constraints, call.catalog.constraints.of(table_in(args)));
    return response;
  });
}

hms::AllTableConstraintsResponse all_constraints(
    Call& call, const hms::Metastore_get_all_table_constraints_args& args) {
  const ConstraintColumns columns = call.catalog.constraints.of(table_in(args));
  hms::AllTableConstraintsResponse response;
  hms::SQLAllTableConstraints& all = response.constraints;
  fill(all.primaryKeys, columns);
  fill(all.foreignKeys, columns);
  fill(all.uniqueConstraints, columns);
  fill(all.notNullConstraints, columns);
  fill(all.defaultConstraints, columns);
  fill(all.checkConstraints, columns);
  return response;
}

hms::ForeignKeys foreign_keys(Call& call, const hms::Metastore_get_foreign_keys_args& args) {
  const hms::ForeignKeysRequest& request = args.request;
  const auto if_named = [&](const std::string& database, const std::string& table) {
    return table.empty() ? std::nullopt
                         : std::optional(TableName(database, table, request.catName));
  };
  hms::ForeignKeys response;
  fill(response.constraints,
       call.catalog.constraints.foreign_keys(if_named(request.parentDbName, request.parentTblName),
                                             if_named(request.dbName, request.tblName)));
  return response;
}

/// Hive throws InvalidObjectException from these calls without declaring it, and its clients know
/// the cause by that.
auto changes(auto rpc, ErrorKind undeclared_kind, auto demands_of, auto change) {
  return method(rpc, Method::Effect::kWrites,
                undeclared(undeclared_kind, apache::thrift::TApplicationException::INTERNAL_ERROR,
                           gated(rpc, demands_of, change)));
}

ConstraintColumns columns_in(const auto& args) {
  ConstraintColumns columns;
  append_constraints(columns, args.request.constraints);
  return columns;
}

auto adds(auto rpc) {
  const auto demands_of = [](const auto& args) {
    Demands demands;
    add_demands(demands, columns_in(args));
    return demands;
  };
  return changes(rpc, ErrorKind::kInvalidObject, demands_of, [](Call& call, auto& args) {
    call.catalog.constraints.add(call.caller, columns_in(args));
  });
}

}  // namespace

void add_constraint_methods(MethodTable& table) {
  table.insert({
      lists(SKEP_RPC(get_primary_keys)),
      lists(SKEP_RPC(get_unique_constraints)),
      lists(SKEP_RPC(get_not_null_constraints)),
      lists(SKEP_RPC(get_default_constraints)),
      lists(SKEP_RPC(get_check_constraints)),
      cached(SKEP_RPC(get_foreign_keys), kRelationsScope, foreign_keys),
      cached(SKEP_RPC(get_all_table_constraints), kRelationsScope, all_constraints),
      adds(SKEP_RPC(add_primary_key)),
      adds(SKEP_RPC(add_foreign_key)),
      adds(SKEP_RPC(add_unique_constraint)),
      adds(SKEP_RPC(add_not_null_constraint)),
      adds(SKEP_RPC(add_default_constraint)),
      adds(SKEP_RPC(add_check_constraint)),
      changes(SKEP_RPC(drop_constraint), ErrorKind::kNoSuchObject, on_table(Right::kAlter),
              [](Call& call, auto& args) {
                call.catalog.constraints.drop(call.caller, table_in(args), args.request.name);
              }),
  });
}

}  // namespace skep::rpc
