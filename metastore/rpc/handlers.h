#pragma once

#include <skep/hms/Metastore.h>

#include <utility>

#include "catalog/change.h"
#include "rpc/arguments.h"
#include "rpc/call.h"
#include "rpc/demands.h"
#include "rpc/method_table.h"

// How a handler becomes a row of the method table:
//
//   table.insert(writes(SKEP_RPC(drop_table), on_table(Right::kDrop), [](Call& call, auto& args) {
//   ... }));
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
  SKEP_DECLARE_AS(txn_aborted, kind == kTransactionAborted)
  SKEP_DECLARE_AS(txn_open, kind == kInvalidOperation)
  SKEP_DECLARE_AS(invalid_partition, kind == kInvalidObject)
  SKEP_DECLARE_AS(config_val_security, kind == kForbidden)
  SKEP_DECLARE_AS(invalid_operation, kind == kInvalidOperation || kind == kNoSuchObject ||
                                         kind == kAlreadyExists || kind == kInvalidObject)
  SKEP_DECLARE_AS(meta, true)
#undef SKEP_DECLARE_AS
  std::ignore = kind;
  return false;
}

[[noreturn]] inline void refuse_ungated_write(const store::Snapshot& /*snapshot*/) {
  throw std::logic_error("a call that is not declared as a write tried one");
}

/// The general form, for a `respond(call, args)` that sends the reply itself.
template <class Args, class Result, class Respond>
MethodTable::value_type method(Rpc<Args, Result> rpc, Method::Effect effect, Respond respond) {
  const auto serve = [respond](Call& call) {
    auto args = call.decode<Args>();
    const store::WriteCondition only_if_gated(refuse_ungated_write);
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

/// A handler that returns nothing leaves the result, if the call has one, as the IDL defaults it.
void fill_result(auto& result, const auto& handler, Call& call, auto& args) {
  if constexpr (std::is_void_v<decltype(handler(call, args))>) {
    handler(call, args);
  } else {
    result.success = handler(call, args);
  }
  if constexpr (requires { result.success; }) result.__isset.success = true;
}

template <class Result>
Result result_of(const auto& handler, Call& call, auto& args) {
  Result result;
  fill_result(result, handler, call, args);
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

/// The only way for a handler to write. `demands_of(args)` says what it will change.
template <class Args, class Result, class DemandsOf, class Handler>
auto gated(Rpc<Args, Result> rpc, DemandsOf demands_of, Handler handler, bool is_news = true) {
  return [=](Call& call, Args& args) {
    Result result;
    catalog::Change(call.catalog.context, call.caller, rpc.name, is_news)
        .run(demands_of(std::as_const(args)), [&] { fill_result(result, handler, call, args); });
    call.reply(result);
  };
}

auto writes(auto rpc, auto demands_of, auto handler) {
  return method(rpc, Method::Effect::kWrites, gated(rpc, demands_of, handler));
}

/// A write that only keeps a lock or a transaction alive.
auto renews(auto rpc, auto demands_of, auto handler) {
  return method(rpc, Method::Effect::kWrites, gated(rpc, demands_of, handler, /*is_news=*/false));
}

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

/// A listing of things that Skep does not keep. The empty result is the truth.
template <class Args, class Result>
auto finds_nothing(Rpc<Args, Result> rpc) {
  return returning(rpc, Method::Effect::kFindsNothing, [](Call& /*call*/, Args& /*args*/) {});
}

/// Marks a call that Hive 4 makes early on, and no older client makes at all.
inline MethodTable::value_type since_hive_4(MethodTable::value_type row) {
  row.second.shows_hive_4 = true;
  return row;
}

/// For a call whose clients expect one kind of error, whatever the cause.
auto failing_as(ErrorKind kind, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(kind, error.what());
  }
}

/// For a `respond` whose errors of one kind must arrive as none of the exceptions that it declares.
auto undeclared(ErrorKind kind,
                apache::thrift::TApplicationException::TApplicationExceptionType type,
                auto respond) {
  return [=](Call& call, auto& args) {
    try {
      respond(call, args);
    } catch (const Error& error) {
      if (error.kind() != kind) throw;
      call.reply_failure(type, call.current_error().what());
    }
  };
}

/// For a drop with IF EXISTS.
void unless_missing(bool may_be_missing, const auto& drop) {
  try {
    drop();
  } catch (const Error& error) {
    if (!may_be_missing || error.kind() != ErrorKind::kNoSuchObject) throw;
  }
}

}  // namespace skep::rpc
