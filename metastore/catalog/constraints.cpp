#include "catalog/constraints.h"

#include <absl/strings/match.h>

#include "catalog/announce.h"
#include "model/column_type.h"
#include "store/constraints.h"

namespace skep::catalog {
namespace {

using Kind = ConstraintColumn::Kind;
using store::ConstraintRecord;

struct KindNames {
  std::string_view prefix;
  event::Type event;
};

KindNames names_of(Kind kind) {
  static constexpr auto kNames = std::to_array<KindNames>({{"pk", event::kAddPrimaryKey},
                                                           {"fk", event::kAddForeignKey},
                                                           {"uk", event::kAddUnique},
                                                           {"nn", event::kAddNotNull},
                                                           {"dc", event::kAddDefault},
                                                           {"cc", event::kAddCheck}});
  return kNames.at(static_cast<size_t>(kind));
}

/// Gives the records the present names of their tables. Those of tables in the trash are left out.
ConstraintColumns named(const Snapshot& snapshot, std::vector<ConstraintRecord> records) {
  std::map<std::int64_t, std::optional<store::TableOutline>> tables;
  const auto table_with = [&](std::int64_t id) -> const auto& {
    if (!tables.contains(id)) tables.emplace(id, store::find_table(snapshot, id));
    return tables.at(id);
  };
  ConstraintColumns columns;
  for (ConstraintRecord& record : records) {
    const auto& table = table_with(record.table_id);
    const auto& parent = record.parent_table_id == 0 ? table : table_with(record.parent_table_id);
    if (!table || !parent) continue;
    ConstraintColumn& column = columns.emplace_back(std::move(record.column));
    column.catalog = table->name.database.catalog;
    column.database = table->name.database.name;
    column.table = table->name.name;
    column.parent_database = parent->name.database.name;
    column.parent_table = parent->name.name;
  }
  return columns;
}

void delete_named(Transaction& transaction, std::int64_t table_id, const std::string& name) {
  for (const ConstraintRecord& record : store::constraints_of(transaction, table_id)) {
    if (record.column.name == name) store::delete_constraint(transaction, record.id);
  }
}

void drop_named(const Context& context, Transaction& transaction, std::int64_t table_id,
                const std::string& name) {
  delete_named(transaction, table_id, name);
  if (const auto table = store::find_table(transaction, table_id))
    Announcer(context, transaction).about(event::kDropConstraint, table->name, {.subject = name});
}

/// A table that constraints are being added to, or refer to.
struct Target {
  Target(const Snapshot& snapshot, const TableName& name) : table{.name = name} {
    auto found = store::find_table(snapshot, name);
    if (!found)
      fail(ErrorKind::kInvalidObject, "Table ", name.text(), " of the constraint not found");
    table = std::move(*found);
    snapshot.sql.foresee([&] { store::constraints_of(snapshot, table.id); });
    for (const auto& fields : {store::read_columns(snapshot, table.id), table.keys}) {
      for (const hms::FieldSchema& field : fields) types.emplace(field.name, field.type);
    }
    for (const ConstraintRecord& record : store::constraints_of(snapshot, table.id)) {
      const bool is_shown =
          record.parent_table_id == 0 || store::find_table(snapshot, record.parent_table_id);
      if (is_shown) {
        constraints[record.column.name].push_back(record.column);
      } else {
        hidden.insert(record.column.name);
      }
    }
  }

  [[nodiscard]] const std::string& type_of(const std::string& column) const {
    if (!types.contains(column))
      fail(ErrorKind::kInvalidObject, "Column ", column, " not found in ", table.name.text());
    return types.at(column);
  }

  /// The name of the primary or unique key that a foreign key's columns refer to.
  [[nodiscard]] std::string key_for(const ConstraintColumns& foreign_key) const {
    for (const auto& [name, key] : constraints) {
      if ((key.front().kind == Kind::kPrimaryKey || key.front().kind == Kind::kUnique) &&
          std::ranges::is_permutation(key, foreign_key, {}, &ConstraintColumn::column,
                                      &ConstraintColumn::parent_column)) {
        return name;
      }
    }
    fail(ErrorKind::kFailed,
         "The foreign key refers to columns that are no primary or unique key of ",
         table.name.text());
  }

  store::TableOutline table;
  std::map<std::string, std::string> types;
  std::map<std::string, ConstraintColumns> constraints;
  std::set<std::string> hidden;
};

/// Whole constraints, in order. A column without a name continues the constraint before it if its
/// position does.
std::vector<ConstraintColumns> group(ConstraintColumns columns) {
  std::vector<ConstraintColumns> groups;
  std::map<std::tuple<Kind, std::string, std::string, std::string, std::string>, size_t> by_name;
  for (ConstraintColumn& column : columns) {
    const auto [known, is_new] = by_name.try_emplace(
        {column.kind, column.catalog, column.database, column.table, column.name});
    if (is_new ||
        (column.name.empty() && column.position <= groups[known->second].back().position)) {
      known->second = groups.size();
      groups.emplace_back();
    }
    groups[known->second].push_back(std::move(column));
  }
  return groups;
}

class Addition {
 public:
  explicit Addition(Transaction& transaction) : transaction_(transaction) {}

  void add(ConstraintColumns& constraint) {
    const ConstraintColumn first = constraint.front();
    Target& own = target(first.table_name());
    const std::string name =
        first.name.empty() ? absl::StrCat(names_of(first.kind).prefix, "_", transaction_.next_id())
                           : first.name;
    check(own, name, constraint);
    const std::int64_t parent_id =
        first.kind == Kind::kForeignKey ? link_to_parent(own, constraint) : 0;
    if (own.hidden.erase(name) > 0) delete_named(transaction_, own.table.id, name);
    for (ConstraintColumn& column : constraint) {
      column.name = name;
      store::insert_constraint(transaction_,
                               {transaction_.next_id(), own.table.id, parent_id, column});
    }
    own.constraints[name] = constraint;
    transaction_.touch(store::Scope::of(own.table.name));
  }

 private:
  Target& target(const TableName& name) {
    return targets_
        .try_emplace({name.database.catalog, name.database.name, name.name}, transaction_, name)
        .first->second;
  }

  static void check(const Target& own, const std::string& name,
                    const ConstraintColumns& constraint) {
    check_key_text("constraint name", name, kMaxNameBytes);
    const auto is_primary = [](const auto& entry) {
      return entry.second.front().kind == Kind::kPrimaryKey;
    };
    if (constraint.front().kind == Kind::kPrimaryKey &&
        std::ranges::any_of(own.constraints, is_primary)) {
      fail(ErrorKind::kFailed, "Primary key already exists for: ", own.table.name.text());
    }
    if (own.constraints.contains(name)) {
      fail(ErrorKind::kInvalidObject, "Constraint name already exists: ", own.table.name.text(),
           ".", name);
    }
    std::set<std::string_view> seen;
    for (const ConstraintColumn& column : constraint) {
      if (column.kind == Kind::kCheck && column.column.empty()) continue;
      std::ignore = own.type_of(column.column);
      if (!seen.insert(column.column).second)
        fail(ErrorKind::kInvalidObject, "The constraint ", name, " has the column ", column.column,
             " twice");
    }
  }

  /// Returns the parent's id.
  std::int64_t link_to_parent(const Target& own, ConstraintColumns& foreign_key) {
    const Target& parent = target(foreign_key.front().parent_name());
    const std::string key = parent.key_for(foreign_key);
    for (ConstraintColumn& column : foreign_key) {
      if (column.parent_name() != parent.table.name ||
          !absl::EqualsIgnoreCase(own.type_of(column.column),
                                  parent.type_of(column.parent_column))) {
        fail(ErrorKind::kFailed, "The column ", column.column,
             " of the foreign key does not match ", parent.table.name.text(), ".",
             column.parent_column);
      }
      column.parent_key = key;
    }
    return parent.table.id;
  }

  Transaction& transaction_;
  std::map<std::array<std::string, 3>, Target> targets_;
};

/// For each column that `after` lacks: its new name, or an empty one if it was removed.
std::map<std::string, std::string> lost_columns(const std::vector<hms::FieldSchema>& before,
                                                const std::vector<hms::FieldSchema>& after) {
  const auto names_in = [](const std::vector<hms::FieldSchema>& columns) {
    const std::vector<std::string> names = column_names(columns);
    return std::set<std::string>(names.begin(), names.end());
  };
  const auto old_names = names_in(before);
  const auto new_names = names_in(after);
  std::vector<std::string> gained;
  std::ranges::set_difference(new_names, old_names, std::back_inserter(gained));
  const bool keeps_count = before.size() == after.size();
  std::map<std::string, std::string> lost;
  for (size_t i = 0; i < before.size(); ++i) {
    if (new_names.contains(before[i].name)) continue;
    std::string& new_name = lost[before[i].name];
    if (keeps_count && gained.size() == 1) {
      new_name = gained.front();  // CHANGE COLUMN may move it too.
    } else if (keeps_count && !old_names.contains(after[i].name)) {
      new_name = after[i].name;
    }
  }
  return lost;
}

}  // namespace

ConstraintColumns Constraints::of(const TableName& table) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    const auto found = store::find_table(snapshot, table);
    return found ? named(snapshot, store::constraints_of(snapshot, found->id))
                 : ConstraintColumns();
  });
}

ConstraintColumns Constraints::foreign_keys(const std::optional<TableName>& parent,
                                            const std::optional<TableName>& child) const {
  if (child) {
    ConstraintColumns columns = of(*child);
    std::erase_if(columns, [&](const ConstraintColumn& column) {
      return column.kind != Kind::kForeignKey || (parent && column.parent_name() != *parent);
    });
    return columns;
  }
  if (!parent) fail(ErrorKind::kFailed, "The request for foreign keys names no table");
  return context_.store.read([&](const Snapshot& snapshot) {
    const auto found = store::find_table(snapshot, *parent);
    return found ? named(snapshot, store::constraints_referring_to(snapshot, found->id))
                 : ConstraintColumns();
  });
}

void Constraints::add(const Caller& /*caller*/, const ConstraintColumns& columns) const {
  context_.store.write(
      [&](Transaction& transaction) { add_constraints(context_, transaction, columns); });
}

void Constraints::drop(const Caller& /*caller*/, const TableName& table,
                       std::string_view name) const {
  const std::string stored = normalize_name(name);
  context_.store.write([&](Transaction& transaction) {
    const std::int64_t id = store::require_table(transaction, table).id;
    transaction.sql.foresee([&] {
      store::find_table(transaction, id);
      store::constraints_of(transaction, id);
      store::constraints_referring_to(transaction, id);
    });
    const ConstraintColumns own = named(transaction, store::constraints_of(transaction, id));
    if (std::ranges::find(own, stored, &ConstraintColumn::name) == own.end()) {
      fail(ErrorKind::kNoSuchObject, "The constraint: ", stored,
           " does not exist for the associated table: ", table.text());
    }
    for (const ConstraintColumn& child :
         named(transaction, store::constraints_referring_to(transaction, id))) {
      if (child.parent_key != stored) continue;
      fail(ErrorKind::kFailed, "The foreign key ", child.name, " of ", child.table_name().text(),
           " refers to ", stored, "; drop it first");
    }
    drop_named(context_, transaction, id, stored);
    transaction.touch(store::Scope::of(table));
  });
}

void add_constraints(const Context& context, Transaction& transaction, ConstraintColumns columns) {
  Addition addition(transaction);
  for (ConstraintColumns& constraint : group(std::move(columns))) {
    addition.add(constraint);
    const ConstraintColumn& first = constraint.front();
    Announcer(context, transaction)
        .about(names_of(first.kind).event,
               first.kind == Kind::kForeignKey ? first.parent_name() : first.table_name(),
               {.constraints = constraint});
  }
}

void follow_columns(const Context& context, Transaction& transaction, std::int64_t table_id,
                    const std::vector<hms::FieldSchema>& before,
                    const std::vector<hms::FieldSchema>& after) {
  if (before == after) return;
  const auto lost = lost_columns(before, after);
  const auto follow = [&](std::vector<ConstraintRecord> records,
                          std::string ConstraintColumn::* member) {
    std::set<std::pair<std::int64_t, std::string>> broken;
    for (ConstraintRecord& record : records) {
      const auto change = lost.find(record.column.*member);
      if (change == lost.end()) continue;
      if (change->second.empty()) broken.emplace(record.table_id, record.column.name);
      record.column.*member = change->second;
      store::delete_constraint(transaction, record.id);
      store::insert_constraint(transaction, record);
    }
    for (const auto& [owner_id, name] : broken) drop_named(context, transaction, owner_id, name);
  };
  follow(store::constraints_of(transaction, table_id), &ConstraintColumn::column);
  follow(store::constraints_referring_to(transaction, table_id), &ConstraintColumn::parent_column);
}

}  // namespace skep::catalog
