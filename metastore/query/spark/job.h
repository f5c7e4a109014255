#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/context/context.h"

namespace skep::query::spark {

/// Statements for one new session of Spark's, which shares this metastore.
using Script = std::vector<std::string>;

/// Runs one statement with Hive's semantics and the session's settings, and returns when it is over
/// or has been stopped. Throws `kUnsupported` if Spark refuses to start it.
void run_job(Context& context, const std::string& statement, bool reads_timestamps);

// The two ways there.
void run_on_server(Context& context, const Script& script);
void run_in_program(Context& context, const Script& script);

/// Throws the cause that is in a report of Spark's, which may have logs and stack traces around it.
[[noreturn]] void raise_report(std::string_view report);

inline constexpr std::string_view kWayOut = "; to run it here, SET hive.execution.engine=local";

}  // namespace skep::query::spark
