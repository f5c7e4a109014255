#include "completion.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "query/functions/functions.h"

namespace skep::tools {
namespace {

constexpr size_t kRememberedTables = 12;

constexpr std::string_view kKeywords =
    "add all alter analyze and array as asc between bigint binary boolean buckets by cascade case "
    "cast change char cluster clustered collection column columns comment compute concatenate "
    "create cross cube current data database databases date decimal delimited desc describe "
    "directory distinct distribute double drop else end escaped except exists exit explain "
    "extended external false fields fileformat float following format formatted from full "
    "functions group grouping having if in inner inpath insert int intersect interval into is "
    "items join keys lateral left like limit lines load local location map msck not null nulls on "
    "or orc order outer over overwrite parquet partition partitioned partitions preceding purge "
    "quit range rename repair replace reset right rlike rollup row rows select semi serde "
    "serdeproperties set sets show smallint sort source statistics stored string struct table "
    "tables tablesample tblproperties temporary terminated textfile then timestamp tinyint true "
    "truncate unbounded union use using values varchar view views when where window with";

bool is_name_letter(char letter) { return absl::ascii_isalnum(letter) || letter == '_'; }

bool comes_before_table(std::string_view word) {
  return word == "from" || word == "join" || word == "table" || word == "into" || word == "desc" ||
         word == "describe" || word == "formatted";
}

void add_all(std::set<std::string>& names, const std::vector<std::string>& more) {
  names.insert(more.begin(), more.end());
}

}  // namespace

void Completer::notice(std::string_view text) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(text), absl::ByAnyChar(" \t\n,;()"), absl::SkipEmpty());
  for (size_t i = 1; i < words.size(); ++i) {
    if (!comes_before_table(words[i - 1])) continue;
    const std::vector<std::string> parts =
        absl::StrSplit(words[i], absl::ByAnyChar(".`"), absl::SkipEmpty());
    if (parts.empty()) continue;
    query::ast::TableName name{parts.size() > 1 ? parts.front() : "", parts.back()};
    std::erase_if(tables_, [&](const auto& other) { return other.table == name.table; });
    tables_.push_back(std::move(name));
    if (tables_.size() > kRememberedTables) tables_.erase(tables_.begin());
  }
}

std::string_view Completer::last_word(std::string_view text) {
  size_t start = text.size();
  while (start > 0 && is_name_letter(text[start - 1])) --start;
  return text.substr(start);
}

void Completer::add_columns(std::set<std::string>& names) {
  for (const query::ast::TableName& name : tables_) {
    const std::optional<hms::Table> table = catalog_.find_table(name);
    if (!table) continue;
    for (const hms::FieldSchema& column : table->sd.cols) names.insert(column.name);
    for (const hms::FieldSchema& key : table->partitionKeys) names.insert(key.name);
  }
}

std::vector<std::string> Completer::complete(std::string_view text) try {
  const std::string_view word = last_word(text);
  text.remove_suffix(word.size());
  const std::string before =
      absl::AsciiStrToLower(last_word(text.substr(0, text.find_last_not_of(". \n") + 1)));
  const std::vector<std::string> databases = catalog_.client().database_names();

  std::set<std::string> names;
  if (text.ends_with('.')) {
    if (std::ranges::find(databases, before) == databases.end()) {
      add_columns(names);
    } else {
      add_all(names, catalog_.table_names(before, "*"));
    }
  } else {
    add_all(names, databases);
    if (before != "use") add_all(names, catalog_.table_names(catalog_.database(), "*"));
    if (before != "use" && before != "from" && before != "join") {
      add_columns(names);
      add_all(names, query::function_names());
      add_all(names, absl::StrSplit(kKeywords, ' '));
    }
  }

  const bool is_upper = !word.empty() && absl::ascii_isupper(word.back());
  std::vector<std::string> matches;
  for (const std::string& name : names) {
    if (absl::StartsWithIgnoreCase(name, word) && std::ranges::all_of(name, is_name_letter))
      matches.push_back(is_upper ? absl::AsciiStrToUpper(name) : name);
  }
  return matches;
} catch (const Error&) {
  return {};
}

}  // namespace skep::tools
