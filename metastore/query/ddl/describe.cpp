#include <skep/partition_name.h>

#include <algorithm>

#include "base/masking.h"
#include "base/text.h"
#include "model/accuracy.h"
#include "query/ddl/column_statistics.h"
#include "query/ddl/descriptions.h"
#include "query/ddl/statements.h"

namespace skep::query::ddl {
namespace {

using Detail = ast::Describe::Detail;

constexpr const char* kFromSerde = "from deserializer";

Report::Cells headings() { return {"col_name", "data_type", "comment"}; }

void add_columns(Report& report, const Columns& columns) {
  for (const hms::FieldSchema& column : columns)
    report.add_aligned({column.name, column.type, column.comment});
}

std::unique_ptr<Rows> describe_function(const Context& context, const std::string& name) {
  Report report(context, {"tab_name"});
  const Function* function = find_function(name);
  report.add_lines(function == nullptr ? absl::StrCat("Function '", name, "' does not exist.")
                                       : std::string(function->usage));
  return report.rows();
}

std::unique_ptr<Rows> describe_database(Context& context, const ast::Describe& describe) {
  const hms::Database database = context.catalog.require_database(describe.name);
  const bool shows_parameters = describe.detail != Detail::kPlain && !database.parameters.empty();
  Report report(context,
                {"db_name", "comment", "location", "owner_name", "owner_type", "parameters"});
  report.add({database.name, java_escaped(database.description), masked_text(database.locationUri),
              database.ownerName,
              database.__isset.ownerType ? principal_name(database.ownerType) : "",
              shows_parameters ? java_map(database.parameters) : ""});
  return report.rows();
}

Type member_type(const Type& type, const std::string& name) {
  if (type.kind == Kind::kArray && name == "$elem$") return type.element();
  if (type.kind == Kind::kMap && name == "$key$") return type.key();
  if (type.kind == Kind::kMap && name == "$value$") return type.value();
  const auto field = std::ranges::find(type.fields, name,
                                       [](const Field& member) { return lower_case(member.name); });
  if (type.kind != Kind::kStruct || field == type.fields.end())
    fail(ErrorKind::kInvalidInput, "Type ", type.name(), " has no member ", name);
  return field->type;
}

/// SQLAlchemy learns that a table is missing from these words, with the name as it was written.
hms::Table described_table(Context& context, const ast::TableName& name) {
  std::optional<hms::Table> found = context.catalog.find_table(name);
  if (found) return std::move(*found);
  fail(ErrorKind::kNoSuchObject, "Table not found ", name.database,
       name.database.empty() ? "" : ".", name.table);
}

/// A table, or one of its partitions.
class Description {
 public:
  Description(Context& context, const ast::Describe& describe)
      : context_(context),
        describe_(describe),
        table_(described_table(context, describe.subject.table)) {
    if (!describe.subject.partition.empty())
      partition_ = require_partition(context, table_, describe.subject.partition);
    columns_ = visible_columns(context.files, table_, partition_ ? partition_->sd : table_.sd);
    if (describe.detail != Detail::kFormatted || !describe.column.empty())
      columns_.insert(columns_.end(), table_.partitionKeys.begin(), table_.partitionKeys.end());
  }

  std::unique_ptr<Rows> of_whole() {
    Report report(context_, headings());
    if (describe_.detail == Detail::kFormatted) report.add_aligned(headings(), "# ");
    add_columns(report, columns_);
    if (!table_.partitionKeys.empty()) {
      report.add_section("# Partition Information");
      report.add_aligned(headings(), "# ");
      add_columns(report, table_.partitionKeys);
    }
    if (partition_) {
      add_more(report, "Detailed Partition Information", *partition_);
    } else {
      add_more(report, "Detailed Table Information", table_);
    }
    return report.rows();
  }

  std::unique_ptr<Rows> of_column() {
    const Field field = named_field();
    const bool shows_statistics = describe_.detail == Detail::kFormatted;
    Report report(context_, shows_statistics ? statistics_headings() : headings());
    if (shows_statistics) {
      add_statistics(report, field);
    } else {
      for (const Field& row :
           field.type.kind == Kind::kStruct ? field.type.fields : std::vector{field})
        report.add_aligned({row.name, row.type.name(), kFromSerde});
    }
    const Parameters& parameters = partition_ ? partition_->parameters : table_.parameters;
    if (parameters.contains(kAccuracy))
      report.add_field(kAccuracy, java_escaped(parameters.at(kAccuracy)));
    return report.rows();
  }

 private:
  template <class Object>
  void add_more(Report& report, const char* title, const Object& object) {
    if (describe_.detail == Detail::kFormatted) add_details(context_, report, object);
    if (describe_.detail != Detail::kExtended) return;
    report.add({""});
    report.add({title, java_escaped(java_text(object)), ""});
  }

  [[nodiscard]] Field named_field() const {
    const std::vector<std::string>& path = describe_.column;
    Type type = stored_type(find_column(columns_, path.front())->type);
    for (const std::string& name : std::span(path).subspan(1)) type = member_type(type, name);
    return {path.back(), type};
  }

  void add_statistics(Report& report, const Field& field) {
    Target target{table_.dbName, table_.tableName};
    if (partition_) target.partition = partition_name(table_.partitionKeys, partition_->values);
    std::vector<hms::ColumnStatisticsObj> found;
    if (!is_temporary(table_) && !is_view(table_) && describe_.column.size() == 1)
      found = context_.catalog.client().get_statistics(target, {field.name});
    Report::Cells values =
        statistics_cells(found.empty() ? hms::ColumnStatisticsData() : found.front().statsData);
    values.insert(values.begin(), {field.name, field.type.name()});
    values.emplace_back(kFromSerde);
    for (size_t i = 0; const std::string& heading : statistics_headings())
      report.add_aligned({heading, values.at(i++)});
  }

  static Report::Cells statistics_headings() {
    return {"col_name",    "data_type",   "min",       "max",        "num_nulls", "distinct_count",
            "avg_col_len", "max_col_len", "num_trues", "num_falses", "bitVector", "comment"};
  }

  Context& context_;
  const ast::Describe& describe_;
  hms::Table table_;
  std::optional<hms::Partition> partition_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Rows> run(Context& context, const ast::Describe& describe) {
  if (describe.form == ast::Describe::Form::kFunction)
    return describe_function(context, describe.name);
  if (describe.form == ast::Describe::Form::kDatabase) return describe_database(context, describe);
  Description description(context, describe);
  return describe.column.empty() ? description.of_whole() : description.of_column();
}

}  // namespace skep::query::ddl
