#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <tuple>

#include "hs2/listings.h"
#include "hs2/types.h"
#include "model/parameters.h"
#include "model/pattern.h"
#include "query/ddl/definitions.h"
#include "src/connection.h"

namespace skep::hs2 {
namespace {

using detail::Link;
using query::Value;
using Lines = std::vector<Value::List>;
using Names = std::vector<std::string>;

/// A listing whose parts are made as they are reached.
class PartedRows : public query::Rows {
 public:
  using Parts = std::deque<std::function<Lines()>>;

  PartedRows(std::vector<query::Field> fields, Parts parts)
      : Rows(std::move(fields)), parts_(std::move(parts)), part_(rows_of({})) {}

  query::Batch next() override {
    query::Batch batch = part_->next();
    for (; batch.rows == 0 && !parts_.empty(); parts_.pop_front()) {
      part_ = rows_of(parts_.front()());
      batch = part_->next();
    }
    return batch;
  }

 private:
  [[nodiscard]] Listing rows_of(Lines lines) const {
    return query::fixed_rows(fields(), std::move(lines));
  }

  Parts parts_;
  Listing part_;
};

Value text_if(bool is_set, std::string_view text) { return is_set ? text_cell(text) : Value{}; }

Names sorted(Names names) {
  std::ranges::sort(names);
  return names;
}

Names databases_like(Client& client, const std::string& pattern) {
  return sorted(client.database_names(name_pattern(pattern)));
}

std::string_view jdbc_table_type(std::string_view type) {
  if (type == table_type::kManaged || type == table_type::kExternal) return "TABLE";
  return type == table_type::kView ? "VIEW" : type;
}

/// By JDBC's name or by Hive's.
bool is_among(const Names& wanted, std::string_view type) {
  return wanted.empty() || std::ranges::any_of(wanted, [&](std::string_view name) {
           name = absl::StripAsciiWhitespace(name);
           return absl::EqualsIgnoreCase(name, jdbc_table_type(type)) || name == type;
         });
}

/// Those that still exist, in order.
std::vector<hms::Table> tables_named(Client& client, const std::string& database,
                                     const Names& names) {
  std::vector<hms::Table> tables = detail::connection_of(client).run([&](Link& link) {
    if (link.kind() == ServerKind::kHive2)
      return link.call(&detail::Service::get_table_objects_by_name, database, names);
    hms::ClientCapabilities capabilities;
    capabilities.values = {hms::ClientCapability::INSERT_ONLY_TABLES};
    hms::GetTablesRequest request;
    request.dbName = database;
    request.__set_tblNames(names);
    request.__set_capabilities(capabilities);
    link.set_catalog(request);
    return link.call(&detail::Service::get_table_objects_by_name_req, request).tables;
  });
  std::ranges::sort(tables, {}, &hms::Table::tableName);
  return tables;
}

/// None if there is no such table, or the metastore is too old to keep any.
std::vector<hms::SQLPrimaryKey> primary_key(Client& client, const std::string& database,
                                            const std::string& table) {
  try {
    return detail::connection_of(client).run([&](Link& link) {
      hms::TableConstraintsRequest request;
      request.dbName = database;
      request.tblName = table;
      request.catName = link.catalog().empty() ? "hive" : link.catalog();
      return link.call(&detail::Service::get_primary_keys, request).constraints;
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject && error.kind() != ErrorKind::kUnsupported) throw;
    return {};
  }
}

Value::List column_line(const hms::Table& table, const hms::FieldSchema& column,
                        std::int64_t position, bool is_nullable) {
  const query::Type type = query::stored_type(column.type);
  const JdbcType& jdbc = jdbc_type(type);
  return {{},
          text_cell(table.dbName),
          text_cell(table.tableName),
          text_cell(column.name),
          number_cell(jdbc.code),
          text_cell(jdbc.is_complex() ? std::string_view(column.type) : jdbc.name),
          number_cell(type.precision > 0 ? type.precision : jdbc.size),
          {},
          number_cell(type.kind == query::Kind::kDecimal ? type.scale : jdbc.digits),
          jdbc.is_number ? number_cell(10) : Value{},
          number_cell(is_nullable ? 1 : 0),
          text_if(column.__isset.comment, column.comment),
          {},
          {},
          {},
          {},
          number_cell(position),
          text_cell(is_nullable ? "YES" : "NO"),
          {},
          {},
          {},
          {},
          text_cell("NO")};
}

/// As DESCRIBE has them, so from an Avro table's schema. One table must not spoil a whole listing.
std::vector<hms::FieldSchema> data_columns(const query::Files& files, const hms::Table& table) {
  try {
    return query::ddl::visible_columns(files, table, table.sd);
  } catch (const Error&) {
    return table.sd.cols;
  }
}

void add_columns(Lines& lines, Client& client, const query::Files& files, const hms::Table& table,
                 const Pattern& wanted) {
  const std::vector<hms::FieldSchema> data = data_columns(files, table);
  std::optional<std::vector<hms::SQLPrimaryKey>> key;
  std::int64_t position = 0;
  for (const auto* columns : {&data, &table.partitionKeys}) {
    for (const hms::FieldSchema& column : *columns) {
      ++position;
      if (!wanted.matches(column.name)) continue;
      if (!key) key = primary_key(client, table.dbName, table.tableName);
      const bool is_nullable =
          std::ranges::count(*key, column.name, &hms::SQLPrimaryKey::column) == 0;
      lines.push_back(column_line(table, column, position, is_nullable));
    }
  }
}

std::vector<hms::SQLForeignKey> foreign_keys(Client& client,
                                             const tcli::TGetCrossReferenceReq& wanted) {
  hms::ForeignKeysRequest request;
  if (!wanted.parentSchemaName.empty()) request.__set_parentDbName(wanted.parentSchemaName);
  if (!wanted.parentTableName.empty()) request.__set_parentTblName(wanted.parentTableName);
  if (!wanted.foreignSchemaName.empty()) request.__set_dbName(wanted.foreignSchemaName);
  if (!wanted.foreignTableName.empty()) request.__set_tblName(wanted.foreignTableName);
  std::vector<hms::SQLForeignKey> keys;
  detail::succeeds_unless(ErrorKind::kNoSuchObject, [&] {
    keys = detail::connection_of(client).run([&](Link& link) {
      link.set_catalog(request);
      return link.call(&detail::Service::get_foreign_keys, request).constraints;
    });
  });
  return keys;
}

}  // namespace

Listing list_schemas(Client& client, const tcli::TGetSchemasReq& request) {
  Lines lines;
  for (const std::string& database : databases_like(client, request.schemaName))
    lines.push_back({text_cell(database), text_cell("")});
  return query::fixed_rows(listing_fields("TABLE_SCHEM TABLE_CATALOG"), std::move(lines));
}

Listing list_tables(Client& client, const tcli::TGetTablesReq& request) {
  std::vector<hms::TableMeta> tables = detail::connection_of(client).run([&](Link& link) {
    return link.call(&detail::Service::get_table_meta,
                     link.qualified(name_pattern(request.schemaName)),
                     name_pattern(request.tableName), Names());
  });
  std::erase_if(tables, [&](const hms::TableMeta& table) {
    return !is_among(request.tableTypes, table.tableType);
  });
  std::ranges::sort(tables, {}, [](const hms::TableMeta& table) {
    return std::tuple<std::string_view, std::string_view, std::string_view>(
        jdbc_table_type(table.tableType), table.dbName, table.tableName);
  });
  std::vector<query::Field> fields = listing_fields(
      "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME "
      "SELF_REFERENCING_COL_NAME REF_GENERATION");
  Lines lines;
  for (const hms::TableMeta& table : tables) {
    lines.push_back({text_cell(""), text_cell(table.dbName), text_cell(table.tableName),
                     text_cell(jdbc_table_type(table.tableType)),
                     text_if(table.__isset.comments, table.comments)});
    lines.back().resize(fields.size());
  }
  return query::fixed_rows(std::move(fields), std::move(lines));
}

Listing list_columns(Client& client, const query::Files& files,
                     const tcli::TGetColumnsReq& request) {
  constexpr std::ptrdiff_t kTablesInCall = 100;
  const Pattern wanted = Pattern::for_names(name_pattern(request.columnName));
  PartedRows::Parts parts;
  for (const std::string& database : databases_like(client, request.schemaName)) {
    const Names names = sorted(client.table_names(database, name_pattern(request.tableName)));
    for (auto first = names.begin(); first != names.end();) {
      const auto end = first + std::min(kTablesInCall, names.end() - first);
      parts.emplace_back([&client, &files, database, wanted, some = Names(first, end)] {
        Lines lines;
        for (const hms::Table& table : tables_named(client, database, some))
          add_columns(lines, client, files, table, wanted);
        return lines;
      });
      first = end;
    }
  }
  return std::make_unique<PartedRows>(
      listing_fields("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME "
                     "COLUMN_SIZE:int BUFFER_LENGTH:tinyint DECIMAL_DIGITS:int NUM_PREC_RADIX:int "
                     "NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int "
                     "CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG "
                     "SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT"),
      std::move(parts));
}

Listing list_primary_keys(Client& client, const tcli::TGetPrimaryKeysReq& request) {
  Lines lines;
  for (const std::string& database :
       request.schemaName.empty() ? databases_like(client, "") : Names{request.schemaName}) {
    for (const hms::SQLPrimaryKey& key : primary_key(client, database, request.tableName)) {
      lines.push_back({text_if(request.__isset.catalogName, request.catalogName),
                       text_cell(key.dbName), text_cell(key.tblName), text_cell(key.column),
                       number_cell(key.position), text_if(key.__isset.name, key.name)});
    }
  }
  return query::fixed_rows(
      listing_fields("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME"),
      std::move(lines));
}

Listing list_foreign_keys(Client& client, const tcli::TGetCrossReferenceReq& request) {
  Lines lines;
  for (const hms::SQLForeignKey& key : foreign_keys(client, request)) {
    lines.push_back({text_if(request.__isset.parentCatalogName, request.parentCatalogName),
                     text_cell(key.parentDbName), text_cell(key.parentTblName),
                     text_cell(key.parentColumn),
                     text_if(request.__isset.foreignCatalogName, request.foreignCatalogName),
                     text_cell(key.dbName), text_cell(key.tblName), text_cell(key.column),
                     number_cell(key.position), number_cell(key.updateRule),
                     number_cell(key.deleteRule), text_if(key.__isset.name, key.name),
                     text_if(key.__isset.parentKeyName, key.parentKeyName), number_cell(0)});
  }
  return query::fixed_rows(
      listing_fields("PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT "
                     "FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int "
                     "DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int"),
      std::move(lines));
}

}  // namespace skep::hs2
