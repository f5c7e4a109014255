#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/syntax/ddl/ddl.h"

// The parts of the DDL grammar that its files share.
namespace skep::query::grammar {

// Statements, each from after its first word.
ast::Ddl parse_create(Parser& parser);
ast::Ddl parse_alter(Parser& parser);
ast::Ddl parse_show(Parser& parser);
ast::Ddl parse_describe(Parser& parser);

/// Takes `DATABASE` or `SCHEMA`.
bool accept_database(Parser& parser);

/// Refuses the statement, by name, if it is about something that Hive has and Skep lacks.
void refuse_other_objects(Parser& parser, std::string_view verb);

/// The string after `words`, if they come next.
std::optional<std::string> string_after(Parser& parser, std::string_view words);

/// `name [PARTITION (...)]`
ast::Subject parse_subject(Parser& parser);

/// `name type [constraint ...] [COMMENT 'text']`
ast::ColumnDefinition parse_column(Parser& parser, std::vector<ast::Constraint>& constraints);
/// `(column, ..., constraint, ...)`
std::vector<ast::ColumnDefinition> parse_columns(Parser& parser,
                                                 std::vector<ast::Constraint>& constraints);
/// The same where there can be no constraints.
std::vector<ast::ColumnDefinition> parse_columns(Parser& parser);
/// One that names its columns.
ast::Constraint parse_table_constraint(Parser& parser);

/// From after `CLUSTERED BY` and `SKEWED BY`.
ast::Buckets parse_buckets(Parser& parser);
ast::Skew parse_skew(Parser& parser);
/// `number BUCKETS`
int parse_bucket_count(Parser& parser);

/// The query of a view, from after `AS`.
void parse_view_query(Parser& parser, ast::CreateView& view);

}  // namespace skep::query::grammar
