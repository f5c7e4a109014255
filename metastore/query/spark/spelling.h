#pragma once

#include <string>
#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

// Spark's spelling of names and values. None of it holds a character that could end a statement,
// start a comment or name a variable, however Spark or `spark-sql` is set to read it.
namespace skep::query::spark {

/// Throws `kUnsupported` for one that has such a character.
std::string spell_name(std::string_view name);
/// In the metastore's catalog, whichever is Spark's default.
std::string spell_database(std::string_view database);
std::string spell_table(std::string_view database, std::string_view table);

/// For where Spark's grammar takes nothing but a literal.
std::string spell_string(std::string_view text);
/// Of a primitive type.
std::string spell_value(const Value& value, const Type& type);

}  // namespace skep::query::spark
