#pragma once

#include <skep/client.h>
#include <skep/tcli/hiveserver2_types.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/engine/rows.h"
#include "query/files/files.h"

// The answers to JDBC's calls about metadata, with Hive's columns. Hive shows no catalogs, so a
// request's catalog narrows nothing.
namespace skep::hs2 {

using Listing = std::unique_ptr<query::Rows>;

// From the catalog. `client` and `files` must outlive the listing.
Listing list_schemas(Client& client, const tcli::TGetSchemasReq& request);
Listing list_tables(Client& client, const tcli::TGetTablesReq& request);
Listing list_columns(Client& client, const query::Files& files,
                     const tcli::TGetColumnsReq& request);
Listing list_primary_keys(Client& client, const tcli::TGetPrimaryKeysReq& request);
Listing list_foreign_keys(Client& client, const tcli::TGetCrossReferenceReq& request);

// The same for every catalog.
Listing list_catalogs();
Listing list_table_types();
Listing list_types();
Listing list_functions(const tcli::TGetFunctionsReq& request);
/// Throws for a question that has no answer.
tcli::TGetInfoValue server_info(tcli::TGetInfoType::type question, const std::string& user);

// What the two kinds share.

/// From the like of `NAME COUNT:int`. A column with no type is a string.
std::vector<query::Field> listing_fields(std::string_view columns);
/// JDBC's `%`, `_` and `\` as the metastore spells them. As in Hive, its own `*`, `.` and `|` work
/// too. An empty one matches all.
std::string name_pattern(std::string_view pattern);

inline query::Value text_cell(std::string_view text) { return {std::string(text)}; }
inline query::Value number_cell(std::optional<std::int64_t> number) {
  return number ? query::Value{*number} : query::Value{};
}

}  // namespace skep::hs2
