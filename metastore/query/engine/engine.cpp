#include "query/engine/engine.h"

#include <algorithm>
#include <list>

#include "query/engine/callbacks.h"
#include "query/engine/database.h"
#include "query/engine/sql_text.h"

namespace skep::query {
namespace {

using SharedConnection = std::shared_ptr<std::remove_pointer_t<duckdb_connection>>;

/// On a connection of its own, since a connection streams one result at a time.
class StreamedRows : public Rows {
 public:
  StreamedRows(std::vector<Field> fields, SharedConnection connection,
               std::shared_ptr<Signals> signals)
      : Rows(std::move(fields)), connection_(std::move(connection)), signals_(std::move(signals)) {}
  StreamedRows(const StreamedRows&) = delete;
  StreamedRows& operator=(const StreamedRows&) = delete;
  ~StreamedRows() override {
    // A connection that closes while an exception is on its way does not wait for its query's
    // threads, which then use freed memory. Another query makes it wait.
    if (!has_ended_) {
      duckdb_interrupt(connection_.get());
      duckdb_query(connection_.get(), "SELECT 1", nullptr);
    }
    duckdb_destroy_result(&result_);
  }

  void start(const std::string& sql) {
    limit_read_ahead();
    duckdb_prepared_statement prepared = nullptr;
    const duckdb_state parsed = duckdb_prepare(connection_.get(), sql.c_str(), &prepared);
    statement_.reset(prepared);
    if (parsed != DuckDBSuccess) signals_->raise(duckdb_prepare_error(prepared));

    duckdb_pending_result begun = nullptr;
    const duckdb_state planned = duckdb_pending_prepared_streaming(prepared, &begun);
    const Owned<duckdb_pending_result, duckdb_destroy_pending> pending(begun);
    if (planned != DuckDBSuccess) signals_->raise(duckdb_pending_error(begun));
    signals_->check_cancelled();  // DuckDB forgets an interrupt from before this point.
    if (duckdb_execute_pending(begun, &result_) != DuckDBSuccess)
      signals_->raise(duckdb_result_error(&result_));
  }

  Batch next() override {
    signals_->check_cancelled();
    if (has_ended_) return {};
    if (duckdb_data_chunk chunk = duckdb_fetch_chunk(result_)) return {chunk, fields()};
    if (const char* error = duckdb_result_error(&result_)) signals_->raise(error);
    has_ended_ = true;
    return {};
  }

  /// A column of another type would be read as garbage.
  void check_types() {
    for (size_t i = 0; i < fields().size(); ++i) {
      const LogicalType found(duckdb_column_logical_type(&result_, i));
      const LogicalType expected = logical_type(fields()[i].type);
      if (!found || duckdb_get_type_id(found.get()) != duckdb_get_type_id(expected.get()) ||
          duckdb_decimal_width(found.get()) != duckdb_decimal_width(expected.get())) {
        fail(ErrorKind::kFailed, "internal error: column ", i + 1, " is not ",
             fields()[i].type.name());
      }
    }
  }

 private:
  /// DuckDB counts sixteen bytes for a string of any length, so it would compute 60,000 rows ahead
  /// of the reader however wide they are.
  void limit_read_ahead() {
    const auto has_any_length = [](const Field& field) {
      return field.type.is_text() || field.type.kind == Kind::kBinary || !field.type.is_primitive();
    };
    if (std::ranges::none_of(fields(), has_any_length)) return;
    const std::string sql =
        absl::StrCat("SET streaming_buffer_size = '", kBatchRows * 16 * fields().size(), "B'");
    if (duckdb_query(connection_.get(), sql.c_str(), nullptr) != DuckDBSuccess)
      fail(ErrorKind::kFailed, "DuckDB refused ", sql);
  }

  SharedConnection connection_;
  std::shared_ptr<Signals> signals_;
  Owned<duckdb_prepared_statement, duckdb_destroy_prepare> statement_;
  duckdb_result result_{};
  bool has_ended_ = false;
};

/// A kernel whose arguments are constant.
struct ConstantCall {
  Kernel kernel;
  std::vector<Term> arguments;
};

Value compute(Execution& execution, const ConstantCall& call, const Type& result) {
  std::vector<Field> fields;
  fields.reserve(call.arguments.size() + 1);
  for (const Term& argument : call.arguments) fields.push_back({"", argument.type});
  fields.push_back({"", result});
  Batch row(fields);
  for (size_t i = 0; i < call.arguments.size(); ++i)
    row.columns[i].set_value(0, execution.constant(call.arguments[i]).value_or(Value{}));
  call.kernel(std::span(row.columns).first(call.arguments.size()), row.columns.back(), 1);
  return row.columns.back().value(0);
}

/// A table in DuckDB, for as long as this lives.
class KeptTable {
 public:
  explicit KeptTable(DuckConnection connection) : connection_(std::move(connection)) {
    static std::atomic<std::int64_t> count = 0;
    name_ = absl::StrCat("kept_", ++count);
    drop_ = "DROP TABLE IF EXISTS " + name_;
  }
  KeptTable(const KeptTable&) = delete;
  KeptTable& operator=(const KeptTable&) = delete;
  ~KeptTable() { duckdb_query(connection_.get(), drop_.c_str(), nullptr); }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  DuckConnection connection_;
  std::string name_;
  std::string drop_;
};

}  // namespace

class Execution::State {
 public:
  std::shared_ptr<Signals> signals = std::make_shared<Signals>();
  std::list<Registration> registrations;
  std::map<std::string, std::string> calls;  ///< The SQL of each, by what makes it the same.
  std::map<std::string, ConstantCall> constant_calls;  ///< By SQL.
  std::map<std::string, Value> constants;
  std::list<KeptTable> tables;
  std::mutex mutex;
  std::vector<SharedConnection::weak_type> connections;
};

Term literal(Value value, Type type) {
  std::string sql = sql_literal(value, type);
  return {std::move(type), std::move(sql), std::move(value), true};
}

Execution::Execution(Engine& engine) : engine_(engine), state_(std::make_shared<State>()) {}
Execution::~Execution() = default;

Term Execution::call(std::string_view name, Type result, std::span<const Term> arguments,
                     Kernel kernel, bool is_volatile) {
  Callback callback{.signals = state_->signals, .kernel = std::move(kernel), .result = result};
  std::string key = absl::StrCat(name, " ", result.name());
  std::string operands;
  for (const Term& argument : arguments) {
    callback.parameters.push_back(argument.type);
    absl::StrAppend(&key, " ", argument.type.name());
    absl::StrAppend(&operands, ", ", sql_cast(argument.sql, argument.type));
  }
  // Equal expressions get equal text, by which the planner knows a grouping key. Volatile ones may
  // each have a state of their own.
  std::string& sql = state_->calls[key + operands];
  const bool is_constant = !is_volatile && std::ranges::all_of(arguments, &Term::is_constant);
  if (sql.empty() || is_volatile) {
    Kernel copy = is_constant ? callback.kernel : nullptr;
    const std::string function = engine_.database().kernel_function(name, result, is_volatile);
    sql = absl::StrCat(function, "(", state_->registrations.emplace_back(std::move(callback)).sql(),
                       operands, ")");
    if (is_constant)
      state_->constant_calls[sql] = {std::move(copy), {arguments.begin(), arguments.end()}};
  }
  return {.type = std::move(result), .sql = sql, .is_constant = is_constant};
}

std::string Execution::scan(Source source) {
  const Registration& added = state_->registrations.emplace_back(
      Callback{.signals = state_->signals, .source = std::move(source)});
  return absl::StrCat(kScanFunction, "(", added.sql(), ")");
}

std::unique_ptr<Rows> Execution::run(const std::string& sql, std::vector<Field> fields) {
  SharedConnection connection = engine_.database().connect();
  {
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->connections, [](const auto& other) { return other.expired(); });
    state_->connections.push_back(connection);
  }
  auto rows = std::make_unique<StreamedRows>(std::move(fields), connection, state_->signals);
  rows->start(sql);
  rows->check_types();
  return rows;
}

std::string Execution::keep(const std::string& sql) {
  const std::string& name = state_->tables.emplace_back(engine_.database().connect()).name();
  run(absl::StrCat("CREATE TABLE ", name, " AS ", sql), {{"rows", Kind::kBigint}})->values();
  return name;
}

std::optional<Value> Execution::constant(const Term& term) {
  if (term.value || !term.is_constant) return term.value;
  const std::string sql = "SELECT " + sql_cast(term.sql, term.type);
  if (const auto found = state_->constants.find(sql); found != state_->constants.end())
    return found->second;
  if (const auto call = state_->constant_calls.find(term.sql); call != state_->constant_calls.end())
    return state_->constants[sql] = compute(*this, call->second, term.type);
  // Only DuckDB can compute its own functions.
  return state_->constants[sql] = run(sql, {{"", term.type}})->values().at(0).at(0);
}

void Execution::cancel() {
  state_->signals->cancel();
  const std::scoped_lock lock(state_->mutex);
  for (const auto& weak : state_->connections) {
    if (const SharedConnection connection = weak.lock()) duckdb_interrupt(connection.get());
  }
}

void Execution::check_cancelled() const { state_->signals->check_cancelled(); }

std::optional<double> Execution::progress() const {
  const Signals& signals = *state_->signals;
  if (signals.splits == 0) return std::nullopt;
  return static_cast<double>(signals.splits_read) / static_cast<double>(signals.splits);
}

}  // namespace skep::query
