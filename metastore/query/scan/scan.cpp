#include "query/scan/scan.h"

#include <absl/strings/str_cat.h>

#include "base/error.h"
#include "query/engine/sql_text.h"
#include "query/scan/direct.h"
#include "query/scan/observer.h"
#include "query/scan/source.h"

namespace skep::query {
namespace {

ScanSource own_reader(Context& context, TableScan scan) {
  ScanSource relation;
  for (size_t i = 0; i < scan.outputs.size(); ++i) {
    relation.outputs.push_back("files." + sql_field(i));
  }
  // DuckDB has no tables without columns.
  if (scan.outputs.empty()) {
    scan.outputs.push_back({"", Kind::kBoolean});
    scan.indexes.push_back(TableScan::kNoColumn);
  }
  relation.from =
      absl::StrCat(context.environment.execution.scan(table_source(std::move(scan), context.files)),
                   " AS files");
  return relation;
}

ScanSource file_reader(Context& context, const ScanRequest& request) {
  TableScan scan = prepare_scan(context, request);
  if (context.observer != nullptr) context.observer->see_scan(request, scan);
  std::optional<ScanSource> relation = direct_parquet(scan, context.files);
  return relation ? std::move(*relation) : own_reader(context, std::move(scan));
}

ScanSource handler_reader(Context& context, const ScanRequest& request) {
  Source source = request.handler->scan(request.predicates);
  ScanSource relation;
  for (const ScanRequest::Output& output : request.outputs) {
    if (output.index >= source.fields.size()) {
      fail(ErrorKind::kUnsupported, "INPUT__FILE__NAME is not supported for ",
           full_name(request.table), ", which has a storage handler");
    }
    relation.outputs.push_back("served." + sql_field(output.index));
  }
  relation.from = context.environment.execution.scan(std::move(source)) + " AS served";
  return relation;
}

}  // namespace

std::string scan_table(Context& context, const ScanRequest& request) {
  const ScanSource relation =
      request.handler ? handler_reader(context, request) : file_reader(context, request);
  std::string sql = request.outputs.empty() ? "SELECT true" : "SELECT ";
  for (size_t i = 0; i < request.outputs.size(); ++i) {
    absl::StrAppend(&sql, i == 0 ? "" : ", ", relation.outputs[i], " AS ",
                    request.outputs[i].alias);
  }
  return absl::StrCat(sql, " FROM ", relation.from);
}

}  // namespace skep::query
