#include <absl/strings/ascii.h>

#include "query/syntax/ddl/grammar.h"

namespace skep::query::grammar {
namespace {

namespace alter = ast::alter;
using Action = std::optional<alter::Action>;

ast::Owner parse_owner(Parser& parser) {
  ast::Owner owner;
  if (parser.accept("role")) {
    owner.sort = ast::Owner::Sort::kRole;
  } else if (parser.accept("group")) {
    owner.sort = ast::Owner::Sort::kGroup;
  } else {
    parser.expect("user");
  }
  // The names of people keep their letter case.
  const Place start = parser.peek().place;
  parser.name();
  owner.name = parser.text_at(parser.since(start));
  std::erase(owner.name, '`');
  return owner;
}

ast::AlterDatabase parse_database(Parser& parser) {
  ast::AlterDatabase database;
  database.name = parser.name();
  parser.expect("set");
  if (parser.accept("dbproperties")) {
    database.properties = parser.properties();
  } else if (parser.accept("owner")) {
    database.owner = parse_owner(parser);
  } else if (parser.accept("location")) {
    database.location = parser.string();
  } else {
    parser.expected("DBPROPERTIES, OWNER or LOCATION");
  }
  return database;
}

ast::PartitionSpec require_partition(Parser& parser) {
  if (!parser.at("partition")) parser.expected("PARTITION");
  return parse_partition_spec(parser);
}

alter::AddPartitions parse_add_partitions(Parser& parser) {
  alter::AddPartitions add;
  add.if_not_exists = parser.accept("if not exists");
  do {
    alter::AddPartitions::Entry& entry = add.entries.emplace_back();
    entry.partition = require_partition(parser);
    entry.location = string_after(parser, "location");
  } while (parser.at("partition"));
  return add;
}

alter::DropPartitions parse_drop_partitions(Parser& parser) {
  alter::DropPartitions drop;
  parser.accept("if exists");  // Hive passes over a missing one without it too.
  do {
    drop.partitions.push_back(require_partition(parser));
  } while (parser.accept(","));
  drop.purges = parser.accept("purge");
  return drop;
}

alter::ExchangePartitions parse_exchange(Parser& parser) {
  alter::ExchangePartitions exchange;
  exchange.partition = require_partition(parser);
  parser.expect("with table");
  exchange.source = parser.table_name();
  return exchange;
}

alter::UnsetProperties parse_unset(Parser& parser) {
  alter::UnsetProperties unset;
  unset.if_exists = parser.accept("if exists");
  parser.expect("(");
  do {
    unset.keys.push_back(parser.string());
    string_after(parser, "=");
  } while (parser.accept(","));
  parser.expect(")");
  return unset;
}

alter::ChangeColumn parse_change(Parser& parser) {
  alter::ChangeColumn change;
  parser.accept("column");
  change.name = parser.name();
  change.column = parse_column(parser, change.constraints);
  change.goes_first = parser.accept("first");
  if (!change.goes_first && parser.accept("after")) change.after = parser.name();
  return change;
}

alter::ChangeKey parse_key_change(Parser& parser) {
  alter::ChangeKey change;
  parser.expect("(");
  change.key.name = parser.name();
  change.key.type = parse_type(parser);
  change.key.comment = string_after(parser, "comment");
  parser.expect(")");
  return change;
}

alter::SetSerde parse_serde(Parser& parser) {
  alter::SetSerde change;
  change.serde = parser.string();
  if (parser.accept("with serdeproperties")) change.properties = parser.properties();
  return change;
}

alter::SetFormat parse_format(Parser& parser) {
  ast::Storage storage;
  storage.place = parser.peek().place;
  if (parser.accept("inputformat")) {
    storage.input_format = parser.string();
    parser.expect("outputformat");
    storage.output_format = parser.string();
    storage.serde = string_after(parser, "serde").value_or("");
  } else {
    storage.format = parser.name();
  }
  return {storage};
}

Action parse_columns_action(Parser& parser) {
  if (parser.accept("add columns")) return alter::SetColumns{parse_columns(parser), false};
  if (parser.accept("replace columns")) return alter::SetColumns{parse_columns(parser), true};
  if (parser.accept("change")) return parse_change(parser);
  return std::nullopt;
}

alter::SetStatistics parse_statistics(Parser& parser) {
  alter::SetStatistics change;
  if (parser.accept("for")) {
    parser.accept("column");
    change.column = parser.name();
  }
  parser.expect("set");
  change.values = parser.properties();
  string_after(parser, "comment");
  return change;
}

/// For a table or a partition.
Action parse_storage_action(Parser& parser) {
  using Part = alter::SetBuckets::Part;
  if (parser.accept("set serde")) return parse_serde(parser);
  if (parser.accept("set serdeproperties")) return alter::SetSerde{"", parser.properties()};
  if (parser.accept("set fileformat")) return parse_format(parser);
  if (parser.accept("set location")) return alter::SetLocation{parser.string()};
  if (parser.accept("clustered by")) return alter::SetBuckets{parse_buckets(parser)};
  if (parser.accept("not clustered")) return alter::SetBuckets{};
  if (parser.accept("not sorted")) return alter::SetBuckets{{}, Part::kOrder};
  if (parser.accept("into"))
    return alter::SetBuckets{{{}, {}, parse_bucket_count(parser)}, Part::kCount};
  if (parser.accept("update statistics")) return parse_statistics(parser);
  if (parser.accept("concatenate")) return alter::Concatenate{};
  return std::nullopt;
}

Action parse_table_action(Parser& parser, ast::Subject& subject) {
  if (parser.accept("add constraint")) {
    const std::string name = parser.name();
    alter::AddConstraint add{parse_table_constraint(parser)};
    add.constraint.name = name;
    return add;
  }
  if (parser.accept("drop constraint")) return alter::DropConstraint{parser.name()};
  if (parser.accept("skewed by")) return alter::SetSkew{parse_skew(parser)};
  if (parser.accept("not skewed")) return alter::SetSkew{};
  if (parser.accept("not stored as directories")) return alter::SetSkew{{}, true};
  if (parser.accept("set owner")) return alter::SetOwner{parse_owner(parser)};
  if (parser.accept("partition column")) return parse_key_change(parser);
  if (parser.accept("exchange")) return parse_exchange(parser);
  if (parser.accept("touch")) {
    subject.partition = parse_partition_spec(parser);
    return alter::Touch{};
  }
  return std::nullopt;
}

Action parse_table_or_view_action(Parser& parser) {
  if (parser.accept("rename to")) return alter::Rename{parser.table_name()};
  if (parser.accept("set tblproperties")) return alter::SetProperties{parser.properties()};
  if (parser.accept("unset tblproperties")) return parse_unset(parser);
  if (parser.accept("add")) return parse_add_partitions(parser);
  if (parser.accept("drop")) return parse_drop_partitions(parser);
  return std::nullopt;
}

[[noreturn]] void refuse_action(Parser& parser) {
  for (const char* words :
       {"archive", "unarchive", "compact", "update columns", "set skewed location"}) {
    if (parser.at(words))
      parser.unsupported(absl::StrCat("ALTER TABLE ... ", absl::AsciiStrToUpper(words)));
  }
  parser.expected("a change, such as RENAME TO, ADD, DROP or SET");
}

ast::AlterTable parse_table(Parser& parser) {
  ast::AlterTable table;
  ast::Subject& subject = table.subject;
  subject.table = parser.table_name();
  if (parser.at("partition (")) subject.partition = parse_partition_spec(parser);
  const bool is_of_table = subject.partition.empty();

  Action action = parse_columns_action(parser);
  table.cascades = action && !parser.accept("restrict") && parser.accept("cascade");
  if (!action) action = parse_storage_action(parser);
  if (!action && is_of_table) action = parse_table_action(parser, subject);
  if (!action && is_of_table) action = parse_table_or_view_action(parser);
  if (!action && parser.accept("rename to"))
    action = alter::RenamePartition{require_partition(parser)};
  if (!action) refuse_action(parser);
  table.action = std::move(*action);
  return table;
}

ast::Ddl parse_view(Parser& parser) {
  const ast::TableName name = parser.table_name();
  parser.accept("as");
  if (Action action = parse_table_or_view_action(parser))
    return {ast::AlterTable{{name, {}}, /*is_view=*/true, std::move(*action)}};
  ast::CreateView view;
  view.name = name;
  view.if_exists = ast::CreateView::IfExists::kAlter;
  parse_view_query(parser, view);
  return {view};
}

}  // namespace

ast::Ddl parse_alter(Parser& parser) {
  refuse_other_objects(parser, "ALTER");
  if (accept_database(parser)) return {parse_database(parser)};
  if (parser.accept("view")) return parse_view(parser);
  if (!parser.accept("table")) parser.expected("TABLE, VIEW or DATABASE");
  return {parse_table(parser)};
}

}  // namespace skep::query::grammar
