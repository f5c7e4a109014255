#pragma once

#include <skep/hms/Metastore.h>

#include <utility>

#include "rpc/call.h"
#include "rpc/method_table.h"

// How a handler becomes a row of the method table:
//
//   table.insert(writes(SKEP_RPC(drop_table), [](Call& call, auto& args) { ... }));
//
// A handler gets the generated struct of arguments and returns the result. It only converts: the
// rules are in the catalog. Errors become whichever exception the IDL declares for the method.
namespace skep::rpc {

template <class Args, class Result>
struct Rpc {
  std::string_view name;
};

#define SKEP_RPC(name) \
  ::skep::rpc::Rpc<hms::Metastore_##name##_args, hms::Metastore_##name##_result> { #name }

/// Puts the error into the declared exception nearest to its kind. False if there is none.
template <class Result>
bool declare(Result& result, const Error& error) {
  using enum ErrorKind;
  const ErrorKind kind = error.kind();
#define SKEP_DECLARE_AS(exception, condition)     \
  if constexpr (requires { result.exception; }) { \
    if (condition) {                              \
      result.exception.message = error.what();    \
      result.__isset.exception = true;            \
      return true;                                \
    }                                             \
  }
  SKEP_DECLARE_AS(no_such_object, kind == kNoSuchObject)
  SKEP_DECLARE_AS(unknown_table, kind == kNoSuchObject)
  SKEP_DECLARE_AS(unknown_db, kind == kNoSuchObject)
  SKEP_DECLARE_AS(already_exists, kind == kAlreadyExists)
  SKEP_DECLARE_AS(invalid_object, kind == kInvalidObject)
  SKEP_DECLARE_AS(invalid_input, kind == kInvalidInput)
  SKEP_DECLARE_AS(no_such_lock, kind == kNoSuchLock)
  SKEP_DECLARE_AS(no_such_txn, kind == kNoSuchTransaction)
  SKEP_DECLARE_AS(config_val_security, kind == kForbidden)
  SKEP_DECLARE_AS(invalid_operation, kind == kInvalidOperation || kind == kNoSuchObject ||
                                         kind == kAlreadyExists || kind == kInvalidObject)
  SKEP_DECLARE_AS(meta, true)
#undef SKEP_DECLARE_AS
  std::ignore = kind;
  return false;
}

/// The general form, for a `respond(call, args)` that sends the reply itself.
template <class Args, class Result, class Respond>
MethodTable::value_type method(Rpc<Args, Result> rpc, Method::Effect effect, Respond respond) {
  const auto serve = [respond](Call& call) {
    auto args = call.decode<Args>();
    try {
      respond(call, args);
    } catch (const std::exception&) {
      const Error error = call.current_error();
      if (Result result; declare(result, error)) {
        call.reply(result);
      } else {
        call.reply_failure(apache::thrift::TApplicationException::INTERNAL_ERROR, error.what());
      }
    }
  };
  return {rpc.name, Method{effect, serve}};
}

template <class Result, class Handler, class Args>
Result result_of(const Handler& handler, Call& call, Args& args) {
  Result result;
  if constexpr (requires { result.success; }) {
    result.success = handler(call, args);
    result.__isset.success = true;
  } else {
    handler(call, args);
  }
  return result;
}

template <class Args, class Result, class Handler>
auto returning(Rpc<Args, Result> rpc, Method::Effect effect, Handler handler) {
  return method(rpc, effect, [handler](Call& call, Args& args) {
    call.reply(result_of<Result>(handler, call, args));
  });
}

/// A call that does not change the store.
auto reads(auto rpc, auto handler) { return returning(rpc, Method::Effect::kReads, handler); }

auto writes(auto rpc, auto handler) { return returning(rpc, Method::Effect::kWrites, handler); }

/// A read whose answer depends only on its arguments and on what `scope_of(args)` covers.
template <class Args, class Result, class ScopeOf, class Handler>
auto cached(Rpc<Args, Result> rpc, ScopeOf scope_of, Handler handler) {
  return method(rpc, Method::Effect::kReads, [scope_of, handler](Call& call, Args& args) {
    if (call.cache.is_on()) {
      call.reply_cached(scope_of(args),
                        [&] { return encode(result_of<Result>(handler, call, args)); });
    } else {
      call.reply(result_of<Result>(handler, call, args));
    }
  });
}

/// The table that arguments or a request struct name.
TableName table_in(const auto& args) {
  if constexpr (requires { args.request; }) {
    return {args.request.dbName, args.request.tblName, args.request.catName};
  } else {
    return {args.db, args.table};
  }
}

/// The properties of the call's EnvironmentContext; none for a variant that has no such argument.
Parameters context_in(auto& args) {
  if constexpr (requires { args.context; }) {
    return std::move(args.context.properties);
  } else {
    return {};
  }
}

inline catalog::DropOptions drop_options(bool delete_data, const Parameters& call_context) {
  return {.delete_data = delete_data, .purge = is_true(call_context, "ifPurge")};
}

inline constexpr auto kTableScope = [](const auto& args) {
  return store::Scope::of(table_in(args));
};
inline constexpr auto kDatabaseScope = [](const auto& args) {
  return store::Scope::of(DatabaseName(args.db));
};

}  // namespace skep::rpc
