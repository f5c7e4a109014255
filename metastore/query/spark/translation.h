#pragma once

#include <string>

#include "query/spark/survey.h"
#include "query/syntax/write.h"

namespace skep::query::spark {

/// The query in Spark's SQL, written from its syntax tree, so that nothing reaches Spark which the
/// parser did not understand. Views and named queries are spelled out. It adds to the survey, and
/// throws `kUnsupported`, with the reason, for a query that Spark must not run.
std::string translate(Context& context, const ast::Query& query, Survey& survey);

/// `INSERT ... TABLE name [PARTITION (...)] [(columns)]`
std::string translate(Context& context, const ast::Destination& destination);

}  // namespace skep::query::spark
