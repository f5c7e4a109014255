#include "query/session/session.h"

#include <absl/strings/ascii.h>

#include <utility>

#include "query/ddl/ddl.h"
#include "query/plan/plan.h"
#include "query/session/explain.h"
#include "query/session/script.h"
#include "query/spark/choice.h"
#include "query/spark/confinement.h"
#include "query/spark/dispatcher.h"
#include "query/syntax/statement.h"
#include "query/write/write.h"

namespace skep::query {
namespace {

/// Rows, with what they are computed from.
class OwningRows : public Rows {
 public:
  OwningRows(std::shared_ptr<void> owned, std::unique_ptr<Rows> rows)
      : Rows(rows->fields()), owned_(std::move(owned)), rows_(std::move(rows)) {}

  Batch next() override { return rows_->next(); }

 private:
  std::shared_ptr<void> owned_;
  std::unique_ptr<Rows> rows_;
};

std::unique_ptr<Rows> line_rows(std::string heading, std::vector<std::string> lines) {
  if (lines.empty()) return nullptr;
  std::vector<Value::List> rows;
  rows.reserve(lines.size());
  for (std::string& line : lines) rows.push_back({{std::move(line)}});
  return fixed_rows({{std::move(heading), Kind::kString}}, std::move(rows));
}

/// Those of Hive's commands that are not SQL.
void refuse_commands(const std::string& word, std::string_view rest) {
  if (word.starts_with('!')) fail(ErrorKind::kUnsupported, "a shell command (!) is not supported");
  if (word == "dfs" || word == "compile" || word == "source")
    fail(ErrorKind::kUnsupported, absl::AsciiStrToUpper(word), " is not supported");
  const std::string object = split_first_word(rest).first;
  if ((word == "add" || word == "list" || word == "delete") &&
      (object.starts_with("jar") || object.starts_with("file") || object.starts_with("archive"))) {
    fail(ErrorKind::kUnsupported, absl::AsciiStrToUpper(absl::StrCat(word, " ", object)),
         " is not supported: Skep runs no Java code and no scripts");
  }
}

Statement parse_statement(Parser& parser) {
  std::optional<ast::Ddl> ddl = parse_ddl(parser);
  Statement statement =
      ddl ? Statement(*std::move(ddl))
          : std::visit([](auto parsed) { return Statement(std::move(parsed)); }, parse_dml(parser));
  parser.expect_end();
  return statement;
}

/// Other statements may plan queries too, but those are Skep's own.
bool has_users_query(const Statement& statement) {
  const auto* ddl = std::get_if<ast::Ddl>(&statement);
  return ddl == nullptr || std::holds_alternative<ast::CreateTable>(ddl->statement);
}

std::unique_ptr<Rows> run_statement(Context& context, const Statement& statement) {
  if (const auto* query = std::get_if<ast::Query>(&statement))
    return run_plan(context, plan_query(context, *query));
  if (const auto* ddl = std::get_if<ast::Ddl>(&statement)) return run_ddl(context, *ddl);
  if (const auto* insert = std::get_if<ast::Insert>(&statement)) run_insert(context, *insert);
  if (const auto* load = std::get_if<ast::Load>(&statement)) run_load(context, *load);
  return nullptr;
}

bool refuses_lossy_comparisons(const Settings& settings) {
  if (settings.checking_mode.empty()) return settings.refuses_lossy_comparisons;
  return settings.checking_mode == "strict";
}

Fetching fetching(const Settings& settings) {
  const std::string name = absl::AsciiStrToLower(settings.fetch_conversion);
  if (name == "more") return Fetching::kMore;
  return name == "minimal" ? Fetching::kMinimal : Fetching::kNone;
}

}  // namespace

/// All that the rows of one statement may refer to.
struct Session::Run {
  Run(Session& session, std::string statement_text, const std::stop_token& cancelling)
      : text(std::move(statement_text)),
        settings(session.settings()),
        execution(session.engine_),
        context{.settings = settings,
                .catalog = session.catalog_,
                .files = session.files_,
                .environment = {.execution = execution,
                                .zone = session.configuration_.zone(),
                                .now = session.configuration_.now(),
                                .database = session.catalog_.database(),
                                .user = session.options_.user,
                                .refuses_lossy_comparisons = refuses_lossy_comparisons(settings),
                                .is_optimized = settings.uses_optimizer,
                                .fetching = fetching(settings)},
                .notify = session.options_.notify,
                .pads_descriptions = session.options_.pads_descriptions},
        on_cancel(cancelling, [this] { execution.cancel(); }) {}

  /// The rest of `text`. If Spark is in use, it also sets up the choice of an engine.
  void parse(Parser& parser) {
    const bool uses_spark = spark::is_in_use(settings);
    const size_t start = parser.peek().place.begin;
    std::optional<spark::ForeignStatement> foreign;
    try {
      statement = parse_statement(parser);
    } catch (const Error& error) {
      if (uses_spark && !context.files.is_confined() && error.kind() == ErrorKind::kUnsupported)
        foreign = spark::find_foreign_query(std::string_view(text).substr(start));
      if (!foreign) throw;
      Parser frame(foreign->frame);
      statement = parse_statement(frame);
    }
    const auto* ddl = std::get_if<ast::Ddl>(&statement);
    if (ddl != nullptr && context.files.is_confined() && spark::is_set_up(settings))
      spark::check_cannot_steer_spark(*ddl);
    const bool writes = !std::holds_alternative<ast::Query>(statement);
    if (uses_spark && has_users_query(statement))
      context.dispatcher = &dispatcher.emplace(context, std::move(foreign), writes);
  }

  std::string text;
  Statement statement;
  Settings settings;
  Execution execution;
  Context context;
  std::optional<spark::SparkDispatcher> dispatcher;
  std::stop_callback<std::function<void()>> on_cancel;
};

Session::Session(Engine& engine, const Files& files, Client& client, Settings settings,
                 SessionOptions options)
    : engine_(engine),
      files_(files),
      options_(std::move(options)),
      configuration_(std::move(settings), options_.properties, client, options_.user,
                     options_.notify, options_.is_remote),
      catalog_(client, files) {}

Result Session::execute(std::string_view statement, const std::stop_token& cancelling) {
  std::string text = configuration_.substitute(statement);
  const auto [word, rest] = split_first_word(text);
  if (word == "set") return {line_rows("set", configuration_.run_set(rest)), true};
  if (word == "reset") {
    configuration_.run_reset(rest);
    return {nullptr, true};
  }
  refuse_commands(word, rest);

  std::shared_ptr<Run> run = start(std::move(text), cancelling);
  Parser parser(run->text);
  const bool explains = accept_explain(parser);
  run->parse(parser);
  spark::SparkDispatcher* dispatcher = run->dispatcher ? &*run->dispatcher : nullptr;
  if (explains) return {line_rows("Explain", explain(run->context, run->statement, dispatcher))};
  const auto* insert = std::get_if<ast::Insert>(&run->statement);
  if (insert != nullptr && dispatcher != nullptr && dispatcher->insert_through_spark(*insert))
    return {};
  std::unique_ptr<Rows> rows = run_statement(run->context, run->statement);
  if (!rows) return {};
  return {std::make_unique<OwningRows>(std::move(run), std::move(rows))};
}

std::shared_ptr<Session::Run> Session::start(std::string text, const std::stop_token& cancelling) {
  auto run = std::make_shared<Run>(*this, std::move(text), cancelling);
  const std::scoped_lock lock(mutex_);
  current_ = run;
  return run;
}

std::shared_ptr<Session::Run> Session::current() const {
  const std::scoped_lock lock(mutex_);
  return current_.lock();
}

void Session::cancel() {
  if (const std::shared_ptr<Run> run = current()) run->execution.cancel();
}

std::optional<double> Session::progress() const {
  const std::shared_ptr<Run> run = current();
  return run ? run->execution.progress() : std::nullopt;
}

}  // namespace skep::query
