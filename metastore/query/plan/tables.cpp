// What a name after FROM can stand for: a named query, a view or a table.

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "model/parameters.h"
#include "query/plan/planner.h"
#include "query/scan/scan.h"
#include "query/syntax/parser.h"

namespace skep::query {
namespace {

/// Stands on both sides of a read's number, where its scan will go. No literal holds one.
constexpr char kScanMark = '\1';

/// Named queries that each use the one before twice would otherwise take for ever.
constexpr size_t kMostColumns = 1'000'000;
constexpr size_t kMostNested = 200;

}  // namespace

const std::string& text_of_view(const hms::Table& view) {
  return view.viewExpandedText.empty() ? view.viewOriginalText : view.viewExpandedText;
}

/// Spark stores a view's text as it was typed, and beside it the database of that time.
std::string database_of_view(const hms::Table& view) {
  for (const char* key : {"view.catalogAndNamespace.part.1", "view.default.database"}) {
    if (const auto database = parameter(view.parameters, key); !database.empty())
      return std::string(database);
  }
  return view.dbName;
}

Relation Planner::table(const ast::From& from, const Surroundings& around) {
  if (columns_ > kMostColumns)
    fail_at(from.place, ErrorKind::kInvalidInput, "the query has over ", kMostColumns,
            " columns in all");
  const auto refuse_sample = [&] {
    if (from.sample)
      fail_at(from.place, ErrorKind::kUnsupported, "only a table can have TABLESAMPLE");
  };
  ast::TableName name = from.table;
  if (name.database.empty()) {
    if (std::optional<Relation> named = named_query(name.table, around)) {
      refuse_sample();
      return std::move(*named);
    }
    name.database = around.database;
  }
  hms::Table found = context.catalog.table(name);
  expand(around, name.place, quoted_name(name.database) + "." + quoted_name(name.table));
  if (is_temporary(found) && !open_views.empty()) {
    fail_at(name.place, ErrorKind::kInvalidOperation, "a view cannot use the temporary table ",
            name.table);
  }
  if (!is_view(found)) return stored_table(std::move(found), from);
  refuse_sample();
  return view(found, name.place);
}

/// Inside a named query, its own name means what it did before.
std::optional<Relation> Planner::named_query(const std::string& name, const Surroundings& around) {
  for (const Named* named = around.named; named != nullptr; named = named->outer) {
    const auto found = std::ranges::find(named->queries, name, &ast::NamedQuery::name);
    if (found == named->queries.end() || std::ranges::count(open_queries_, &*found) > 0) continue;
    if (open_queries_.size() >= kMostNested)
      fail(ErrorKind::kInvalidInput, "named queries are nested over ", kMostNested, " deep");
    open_queries_.push_back(&*found);
    Relation result =
        query(*found->query,
              {.named = named, .database = around.database, .is_in_view = around.is_in_view});
    open_queries_.pop_back();
    return result;
  }
  return std::nullopt;
}

Relation Planner::stored_table(hms::Table table, const ast::From& from) {
  std::vector<Field> fields = table_columns(context, table);
  const size_t first_key = fields.size() - table.partitionKeys.size();
  Relation result{absl::StrCat(std::string{kScanMark}, reads_.size(), std::string{kScanMark})};
  TableRead& read =
      reads_.emplace_back(std::move(table), from.sample ? from.sample->rows : std::nullopt);
  fields.push_back({"input__file__name", Kind::kString});
  for (size_t i = 0; i < fields.size(); ++i) {
    ScopeColumn column{
        .name = fields[i].name, .term = new_column(fields[i].type), .read = &read, .index = i};
    if (i + 1 == fields.size()) {
      column.reach = ScopeColumn::Reach::kByName;
    } else if (has_handler(read.table())) {
      // A sample is taken before any condition.
      if (!from.sample) column.origins = {{&read, i}};
    } else if (i >= first_key) {
      column.origins = {{&read, i - first_key}};
      column.is_unnamed_key = true;
    }
    result.columns.push_back(std::move(column));
  }
  return result;
}

Relation Planner::view(const hms::Table& view, const Place& place) {
  const std::string name = full_name(view);
  if (absl::EqualsIgnoreCase(parameter(view.parameters, "presto_view"), "true"))
    fail_at(place, ErrorKind::kUnsupported, name, " is a view of Trino's, which is not supported");
  if (std::ranges::find(open_views, name) != open_views.end())
    fail_at(place, ErrorKind::kInvalidOperation, "the view ", name, " would use itself");
  if (open_views.size() >= kMostNested)
    fail_at(place, ErrorKind::kInvalidOperation, "views are nested over ", kMostNested, " deep");
  open_views.push_back(name);
  Relation result;
  try {
    result = query(parse_query(text_of_view(view)),
                   {.database = database_of_view(view), .is_in_view = true});
  } catch (const Error& error) {
    fail_at(place, error.kind(), "in the view ", name, ": ", error.what());
  }
  open_views.pop_back();

  std::vector<hms::FieldSchema> declared = view.sd.cols;
  declared.insert(declared.end(), view.partitionKeys.begin(), view.partitionKeys.end());
  if (declared.size() != result.columns.size()) {
    fail_at(place, ErrorKind::kInvalidOperation, "the view ", name, " has ", declared.size(),
            " column(s), but its query now gives ", result.columns.size());
  }
  for (size_t i = 0; i < declared.size(); ++i) result.columns[i].name = declared[i].name;
  return result;
}

std::string Planner::with_scans(const std::string& sql, std::vector<std::string>& inputs) {
  std::map<std::string_view, std::string> scans;
  std::string whole;
  bool is_number = false;
  for (const std::string_view piece : absl::StrSplit(sql, kScanMark)) {
    if (is_number && !scans.contains(piece)) {
      TableRead::Resolved read = reads_.at(std::stoul(std::string(piece))).resolve(context);
      scans[piece] = "(" + read.sql + ")";
      inputs.push_back(std::move(read.description));
    }
    whole += is_number ? scans[piece] : piece;
    is_number = !is_number;
  }
  return whole;
}

}  // namespace skep::query
