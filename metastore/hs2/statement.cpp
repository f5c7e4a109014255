#include "hs2/statement.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/error.h"
#include "query/session/script.h"
#include "query/syntax/parser.h"

namespace skep::hs2 {
namespace {

using Overlay = std::map<std::string, std::string>;

/// Each has a thread.
constexpr size_t kMostWaiting = 100;

/// Without its comments and its `;`.
std::string only_statement(std::string_view text) {
  // The splitter drops a carriage return from the end of each line, but in a literal that is data.
  std::vector<query::ScriptStatement> all =
      query::split_script(absl::StrReplaceAll(text, {{"\r\n", "\r\r\n"}}));
  if (all.empty()) fail(ErrorKind::kInvalidInput, "the statement is empty");
  if (all.size() == 1) return std::move(all.front().text);
  // As in Hive, the value of a setting may hold a `;`.
  if (query::split_first_word(text).first == "set")
    return std::string(text.substr(0, text.find_last_not_of("; \t\r\n") + 1));
  fail(ErrorKind::kInvalidInput, "a call takes one statement, and this has ", all.size());
}

bool inserts(const query::Parser& parser) {
  for (size_t ahead = 0; parser.peek(ahead).sort != query::Token::Sort::kEnd; ++ahead) {
    if (parser.at("insert into", ahead) || parser.at("insert overwrite", ahead)) return true;
  }
  return false;
}

/// By its words alone, so that it holds for statements that only Spark can parse.
bool gives_rows(std::string_view text) {
  const auto [word, rest] = query::split_first_word(text);
  if (word == "set") {
    const auto [second, third] = query::split_first_word(rest);
    return !absl::StrContains(rest, '=') && (second != "time" || third.empty());
  }
  const query::Parser parser(text);
  if (parser.at_any("with from")) return !inserts(parser);
  return parser.at_any("select ( values show describe desc explain");
}

bool promises_rows(ClientSession& session, const Queue::Place& turn, const std::string& text) {
  try {
    return gives_rows(turn.is_admitted() ? session.runner().configuration().substitute(text)
                                         : text);
  } catch (const Error&) {
    return query::split_first_word(text).first == "select";
  }
}

/// Hive's server logs what MSCK finds, and gives it no result.
void log_rows(query::Rows& rows, Notices& notices) {
  for (const query::Value::List& row : rows.values()) notices.add(row.front().text());
}

std::unique_ptr<query::Rows> run(Operation& operation, const std::string& text) {
  query::Session& runner = operation.session().runner();
  operation.limit_time(statement_timeout(runner.settings()));
  std::unique_ptr<query::Rows> rows = runner.execute(text, operation.stop_token()).rows;
  if (!rows || query::split_first_word(text).first != "msck") return rows;
  log_rows(*rows, operation.notices());
  return nullptr;
}

std::unique_ptr<query::Rows> run_with(Operation& operation, const std::string& text,
                                      const Overlay& overlay) {
  query::Session& runner = operation.session().runner();
  // These are about the session's own settings, and must be able to mend a bad time limit.
  if (const std::string word = query::split_first_word(text).first;
      word == "set" || word == "reset")
    return runner.execute(text).rows;
  if (overlay.empty()) return run(operation, text);

  query::Configuration& configuration = runner.configuration();
  const query::Configuration before = configuration;
  std::unique_ptr<query::Rows> rows;
  try {
    for (const auto& [key, value] : overlay) configuration.set("hiveconf:" + key, value);
    rows = run(operation, text);
  } catch (...) {
    configuration.restore(before);
    throw;
  }
  configuration.restore(before);
  return rows;
}

}  // namespace

Job statement_job(ClientSession& session, const tcli::TExecuteStatementReq& request) {
  std::string text = only_statement(request.statement);
  if (session.turns().waiting() >= kMostWaiting) {
    fail(ErrorKind::kInvalidOperation, kMostWaiting,
         " statements of this session are waiting already");
  }
  auto turn = std::make_unique<Queue::Place>(session.turns());
  const bool has_rows = promises_rows(session, *turn, text);
  return {.run = [text = std::move(text), overlay = request.confOverlay](
                     Operation& operation) { return run_with(operation, text, overlay); },
          .promises_rows = has_rows,
          .turn = std::move(turn)};
}

}  // namespace skep::hs2
