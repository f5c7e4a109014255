#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/error.h"
#include "hs2/listings.h"
#include "hs2/types.h"
#include "model/pattern.h"
#include "query/functions/functions.h"

namespace skep::hs2 {
namespace {

using query::Value;

/// Those that cannot be names here, and that ODBC does not list already.
constexpr const char* kKeywords = "DIV,LATERAL,MINUS,REGEXP,RLIKE,TABLESAMPLE";
constexpr std::int64_t kLongestName = 128;

// In `java.sql.DatabaseMetaData`.
constexpr int kNullable = 1;
constexpr int kNotSearchable = 0;
constexpr int kSearchable = 3;
constexpr int kGivesNoTable = 1;
constexpr int kGivesTable = 2;

Value::List type_row(const JdbcType& type) {
  return {text_cell(type.name),
          number_cell(type.code),
          type.is_number ? number_cell(type.size) : Value{},
          {},
          {},
          {},
          number_cell(kNullable),
          {type.id == tcli::TTypeId::STRING_TYPE},
          number_cell(type.is_complex() ? kNotSearchable : kSearchable),
          {!type.is_number},
          {false},
          {false},
          {},
          number_cell(0),
          number_cell(0),
          {},
          {},
          type.is_number ? number_cell(10) : Value{}};
}

}  // namespace

std::vector<query::Field> listing_fields(std::string_view columns) {
  std::vector<query::Field> fields;
  for (const std::string_view column : absl::StrSplit(columns, ' ')) {
    const std::pair<std::string, std::string_view> parts = absl::StrSplit(column, ':');
    fields.push_back(
        {parts.first, query::stored_type(parts.second.empty() ? "string" : parts.second)});
  }
  return fields;
}

std::string name_pattern(std::string_view pattern) {
  if (pattern.empty()) return "*";
  return absl::StrReplaceAll(pattern,
                             {{"\\\\", "\\"}, {"\\%", "%"}, {"\\_", "_"}, {"%", "*"}, {"_", "."}});
}

Listing list_catalogs() { return query::fixed_rows(listing_fields("TABLE_CAT"), {}); }

Listing list_table_types() {
  std::vector<Value::List> rows;
  for (const char* type : {"MATERIALIZED_VIEW", "TABLE", "VIEW"}) rows.push_back({text_cell(type)});
  return query::fixed_rows(listing_fields("TABLE_TYPE"), std::move(rows));
}

Listing list_types() {
  std::vector<Value::List> rows;
  for (const JdbcType& type : jdbc_types()) rows.push_back(type_row(type));
  return query::fixed_rows(
      listing_fields("TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX "
                     "CREATE_PARAMS NULLABLE:smallint CASE_SENSITIVE:boolean SEARCHABLE:smallint "
                     "UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean "
                     "LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint "
                     "SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int"),
      std::move(rows));
}

Listing list_functions(const tcli::TGetFunctionsReq& request) {
  std::vector<std::string> names;
  // They belong to no schema.
  if (request.catalogName.empty() && name_pattern(request.schemaName) == "*") {
    names = Pattern::for_names(name_pattern(request.functionName))
                .keep_matching(query::function_names());
  }
  std::vector<Value::List> rows;
  for (const std::string& name : names) {
    const query::Function& function = *query::find_function(name);
    const bool gives_table = function.role == query::Function::Role::kGenerator;
    rows.push_back({{},
                    {},
                    text_cell(name),
                    text_cell(function.usage),
                    number_cell(gives_table ? kGivesTable : kGivesNoTable),
                    text_cell(name)});
  }
  return query::fixed_rows(listing_fields("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS "
                                          "FUNCTION_TYPE:int SPECIFIC_NAME"),
                           std::move(rows));
}

tcli::TGetInfoValue server_info(tcli::TGetInfoType::type question, const std::string& user) {
  using tcli::TGetInfoType;
  tcli::TGetInfoValue answer;
  switch (question) {
    case TGetInfoType::CLI_SERVER_NAME:
      answer.__set_stringValue("Hive");
      break;
    // Tools choose their dialect of SQL by these two.
    case TGetInfoType::CLI_DBMS_NAME:
      answer.__set_stringValue("Apache Hive");
      break;
    case TGetInfoType::CLI_DBMS_VER:
      answer.__set_stringValue("3.1.3");
      break;
    case TGetInfoType::CLI_USER_NAME:
      answer.__set_stringValue(user);
      break;
    case TGetInfoType::CLI_ODBC_KEYWORDS:
      answer.__set_stringValue(kKeywords);
      break;
    case TGetInfoType::CLI_MAX_COLUMN_NAME_LEN:
    case TGetInfoType::CLI_MAX_SCHEMA_NAME_LEN:
    case TGetInfoType::CLI_MAX_TABLE_NAME_LEN:
      answer.__set_lenValue(kLongestName);
      break;
    default:
      fail(ErrorKind::kUnsupported, "GetInfo is not supported for ", tcli::to_string(question));
  }
  return answer;
}

}  // namespace skep::hs2
