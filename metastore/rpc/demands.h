#pragma once

// What calls on several subjects demand of their callers.

#include "catalog/demands.h"
#include "model/constraints.h"
#include "rpc/arguments.h"
#include "rpc/call.h"

namespace skep::rpc {

namespace demand = catalog::demand;
using catalog::Demands;
using catalog::Right;

/// For a call whose arguments name its one table.
constexpr auto on_table(Right right) {
  return [right](const auto& args) { return Demands{demand::OnTable{right, table_in(args)}}; };
}

constexpr auto for_admins(const char* subject) {
  return [subject](const auto& /*args*/) { return Demands{demand::Admin{subject}}; };
}

constexpr auto for_anyone(const char* subject) {
  return [subject](const auto& /*args*/) { return Demands{demand::Nothing{subject}}; };
}

/// Each constraint names its own table, whatever the call is about.
inline void add_demands(Demands& demands, const ConstraintColumns& columns) {
  for (const ConstraintColumn& column : columns) {
    demands.emplace_back(demand::OnTable{Right::kAlter, column.table_name()});
    if (column.kind == ConstraintColumn::Kind::kForeignKey)
      demands.emplace_back(demand::OnTable{Right::kUse, column.parent_name()});
  }
}

/// A materialized view keeps its sources from being dropped.
inline void add_demands(Demands& demands, const hms::CreationMetadata& metadata,
                        std::string_view catalog_name) {
  for (TableName& source : catalog::source_names(metadata, catalog_name))
    demands.emplace_back(demand::OnTable{Right::kUse, std::move(source)});
}

/// Makes the caller the owner of a new object, unless they may name the one that they sent.
void vouch_for_owner(const Call& call, auto& definition) {
  const store::Principal sent = catalog::owner_of(definition);
  const store::Principal owner = catalog::vouched_for(call.catalog.context, call.caller, sent);
  if (owner == sent) return;
  definition.__set_ownerType(owner.type);
  if constexpr (requires { definition.owner; }) {
    definition.__set_owner(owner.name);
  } else {
    definition.__set_ownerName(owner.name);
  }
}

}  // namespace skep::rpc
