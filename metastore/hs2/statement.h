#pragma once

#include "hs2/operation.h"

namespace skep::hs2 {

/// Takes the statement's place among those of the session. Throws if there are too many, or if the
/// text is not one statement.
Job statement_job(ClientSession& session, const tcli::TExecuteStatementReq& request);

}  // namespace skep::hs2
