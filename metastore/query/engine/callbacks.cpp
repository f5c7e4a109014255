#include "query/engine/callbacks.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <shared_mutex>

#include "query/engine/handles.h"
#include "query/engine/sql_text.h"

namespace skep::query {
namespace {

using Shared = std::shared_ptr<const Callback>;

struct Registry {
  std::shared_mutex mutex;
  std::map<std::int64_t, Shared> callbacks;
  std::int64_t latest = 0;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

Shared find_callback(std::int64_t number) {
  const std::shared_lock lock(registry().mutex);
  return registry().callbacks.at(number);
}

/// No exception may pass through DuckDB's C interface.
template <class Info, class Work>
void guarded(Info info, void (*report)(Info, const char*), const Callback& callback, Work work) {
  try {
    callback.signals->check_cancelled();
    work();
  } catch (const Error& error) {
    callback.signals->remember(error);
    report(info, error.what());
  } catch (const std::exception& error) {
    callback.signals->remember(Error(ErrorKind::kFailed, error.what()));
    report(info, error.what());
  }
}

template <class T>
void destroy(void* object) {
  delete static_cast<T*>(object);
}

void run_kernel(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const size_t rows = duckdb_data_chunk_get_size(input);
  if (rows == 0) return;
  const Shared callback = find_callback(
      *static_cast<std::int64_t*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 0))));
  guarded(info, duckdb_scalar_function_set_error, *callback, [&] {
    std::vector<Column> arguments;
    for (const Type& type : callback->parameters)
      arguments.emplace_back(duckdb_data_chunk_get_vector(input, arguments.size() + 1), type);
    Column result(output, callback->result);
    callback->kernel(arguments, result, rows);
  });
}

/// One reading of a source, by all its threads.
struct Scan {
  Shared callback;
  std::vector<size_t> outputs;  ///< DuckDB's columns; 0 is the spare one.
  std::vector<size_t> wanted;
  std::atomic<size_t> next_split = 0;
};

using Reader = std::unique_ptr<RowReader>;

void bind_scan(duckdb_bind_info info) {
  const Owned<duckdb_value, duckdb_destroy_value> number(duckdb_bind_get_parameter(info, 0));
  const Shared callback = find_callback(duckdb_get_int64(number.get()));
  guarded(info, duckdb_bind_set_error, *callback, [&] {
    const Source& source = callback->source;
    duckdb_bind_add_result_column(info, "spare", logical_type(Kind::kBoolean).get());
    for (size_t i = 0; i < source.fields.size(); ++i) {
      duckdb_bind_add_result_column(info, sql_field(i).c_str(),
                                    logical_type(source.fields[i].type).get());
    }
    duckdb_bind_set_cardinality(info, std::max<std::int64_t>(source.estimated_rows, 1), false);
    duckdb_bind_set_bind_data(info, new Shared(callback), destroy<Shared>);
  });
}

void start_scan(duckdb_init_info info) {
  auto* scan = new Scan{.callback = *static_cast<Shared*>(duckdb_init_get_bind_data(info))};
  duckdb_init_set_init_data(info, scan, destroy<Scan>);
  const Source& source = scan->callback->source;
  for (idx_t i = 0; i < duckdb_init_get_column_count(info); ++i) {
    const idx_t index = duckdb_init_get_column_index(info, i);
    scan->outputs.push_back(index <= source.fields.size() ? index : 0);
    if (scan->outputs.back() > 0) scan->wanted.push_back(index - 1);
  }
  scan->callback->signals->splits += source.splits;
  duckdb_init_set_max_threads(info, std::max<size_t>(source.splits, 1));
}

void start_thread(duckdb_init_info info) {
  duckdb_init_set_init_data(info, new Reader, destroy<Reader>);
}

size_t read_next(Scan& scan, Reader& reader, std::span<Column> columns) {
  const Callback& callback = *scan.callback;
  for (;; ++callback.signals->splits_read) {
    if (!reader) {
      const size_t split = scan.next_split++;
      if (split >= callback.source.splits) return 0;
      callback.signals->check_cancelled();
      reader = callback.source.open(split, scan.wanted);
    }
    if (const size_t rows = reader->read(columns); rows > 0) return rows;
    reader.reset();
  }
}

void continue_scan(duckdb_function_info info, duckdb_data_chunk output) {
  Scan& scan = *static_cast<Scan*>(duckdb_function_get_init_data(info));
  guarded(info, duckdb_function_set_error, *scan.callback, [&] {
    std::vector<Column> columns;
    for (size_t i = 0; i < scan.outputs.size(); ++i) {
      duckdb_vector vector = duckdb_data_chunk_get_vector(output, i);
      if (scan.outputs[i] == 0) {
        std::memset(duckdb_vector_get_data(vector), 0, kBatchRows);
      } else {
        columns.emplace_back(vector, scan.callback->source.fields[scan.outputs[i] - 1].type);
      }
    }
    Reader& reader = *static_cast<Reader*>(duckdb_function_get_local_init_data(info));
    duckdb_data_chunk_set_size(output, read_next(scan, reader, columns));
  });
}

}  // namespace

void Signals::check_cancelled() const {
  if (is_cancelled_) fail(ErrorKind::kFailed, "the statement was cancelled");
}

void Signals::remember(const Error& error) {
  const std::scoped_lock lock(mutex_);
  latest_ = error;
}

void Signals::raise(std::string_view message) const {
  check_cancelled();
  // The second form is DuckDB's exception on its way through a callback. Both advise DuckDB's own
  // settings.
  if (message.starts_with("Out of Memory Error") ||
      absl::StrContains(message, R"({"exception_type":"Out of Memory")")) {
    fail(ErrorKind::kFailed,
         "Out of memory: what cannot spill to disk does not fit in skep.sql.memory; raise that, or "
         "lower skep.sql.threads");
  }
  const std::scoped_lock lock(mutex_);
  if (latest_ && absl::StrContains(message, latest_->what())) throw Error(*latest_);
  // The lines after the first quote SQL that the user did not write.
  fail(ErrorKind::kFailed, message.substr(0, message.find('\n')));
}

Registration::Registration(Callback callback) {
  const std::scoped_lock lock(registry().mutex);
  number_ = ++registry().latest;
  registry().callbacks.emplace(number_, std::make_shared<Callback>(std::move(callback)));
}

Registration::~Registration() {
  const std::scoped_lock lock(registry().mutex);
  registry().callbacks.erase(number_);
}

std::string Registration::sql() const { return absl::StrCat(number_); }

void define_kernel_function(duckdb_connection connection, const std::string& name,
                            const Type& result, bool is_volatile) {
  const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> function(
      duckdb_create_scalar_function());
  duckdb_scalar_function_set_name(function.get(), name.c_str());
  duckdb_scalar_function_add_parameter(function.get(), logical_type(Kind::kBigint).get());
  duckdb_scalar_function_set_varargs(
      function.get(), LogicalType(duckdb_create_logical_type(DUCKDB_TYPE_ANY)).get());
  duckdb_scalar_function_set_return_type(function.get(), logical_type(result).get());
  duckdb_scalar_function_set_special_handling(function.get());  // It is given nulls.
  if (is_volatile) duckdb_scalar_function_set_volatile(function.get());
  duckdb_scalar_function_set_function(function.get(), run_kernel);
  if (duckdb_register_scalar_function(connection, function.get()) != DuckDBSuccess)
    fail(ErrorKind::kFailed, "DuckDB refused the function ", name);
}

void define_scan_function(duckdb_connection connection) {
  const Owned<duckdb_table_function, duckdb_destroy_table_function> function(
      duckdb_create_table_function());
  duckdb_table_function_set_name(function.get(), kScanFunction);
  duckdb_table_function_add_parameter(function.get(), logical_type(Kind::kBigint).get());
  duckdb_table_function_supports_projection_pushdown(function.get(), true);
  duckdb_table_function_set_bind(function.get(), bind_scan);
  duckdb_table_function_set_init(function.get(), start_scan);
  duckdb_table_function_set_local_init(function.get(), start_thread);
  duckdb_table_function_set_function(function.get(), continue_scan);
  if (duckdb_register_table_function(connection, function.get()) != DuckDBSuccess)
    fail(ErrorKind::kFailed, "DuckDB refused the function ", kScanFunction);
}

}  // namespace skep::query
