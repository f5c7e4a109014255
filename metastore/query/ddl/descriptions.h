#pragma once

#include <string>

#include "query/ddl/definitions.h"
#include "query/ddl/report.h"

// The long forms of SHOW and DESCRIBE.
namespace skep::query::ddl {

/// A statement that would make it again, but for its passwords.
std::string create_statement(const hms::Database& database);
/// `name` is as the user wrote it.
std::string create_statement(Context& context, const hms::Table& table, const ast::TableName& name);

/// What DESCRIBE FORMATTED adds after the columns.
void add_details(Context& context, Report& report, const hms::Table& table);
void add_details(Context& context, Report& report, const hms::Partition& partition);

/// What DESCRIBE EXTENDED adds: the object as Java prints it.
std::string java_text(const hms::Table& table);
std::string java_text(const hms::Partition& partition);
std::string java_text(const std::vector<hms::Order>& order);

}  // namespace skep::query::ddl
