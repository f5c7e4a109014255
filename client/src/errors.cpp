#include "errors.h"

#include <skep/hms/errors_types.h>
#include <thrift/TApplicationException.h>

namespace skep::detail {

namespace thrift = apache::thrift;

namespace {

/// Skep says when it has lost its database, and whether that was in the middle of a commit.
Error failure(const std::string& message) {
  if (message.starts_with("Permission denied")) return {ErrorKind::kForbidden, message};
  if (!message.starts_with("the store ") || !message.ends_with("(JDODataStoreException)"))
    return {ErrorKind::kFailed, message};
  const bool is_in_doubt = message.find("may have been made") != std::string::npos;
  return {is_in_doubt ? ErrorKind::kOutcomeUnknown : ErrorKind::kUnreachable, message};
}

}  // namespace

std::optional<Error> error_from_server() {
  try {
    throw;
  } catch (const hms::NoSuchObjectException& error) {
    return Error(ErrorKind::kNoSuchObject, error.message);
  } catch (const hms::UnknownDBException& error) {
    return Error(ErrorKind::kNoSuchObject, error.message);
  } catch (const hms::UnknownTableException& error) {
    return Error(ErrorKind::kNoSuchObject, error.message);
  } catch (const hms::AlreadyExistsException& error) {
    return Error(ErrorKind::kAlreadyExists, error.message);
  } catch (const hms::InvalidObjectException& error) {
    return Error(ErrorKind::kInvalidObject, error.message);
  } catch (const hms::InvalidPartitionException& error) {
    return Error(ErrorKind::kInvalidObject, error.message);
  } catch (const hms::InvalidOperationException& error) {
    return Error(ErrorKind::kInvalidOperation, error.message);
  } catch (const hms::TxnOpenException& error) {
    return Error(ErrorKind::kInvalidOperation, error.message);
  } catch (const hms::InvalidInputException& error) {
    return Error(ErrorKind::kInvalidInput, error.message);
  } catch (const hms::NoSuchLockException& error) {
    return Error(ErrorKind::kNoSuchLock, error.message);
  } catch (const hms::NoSuchTxnException& error) {
    return Error(ErrorKind::kNoSuchTransaction, error.message);
  } catch (const hms::TxnAbortedException& error) {
    return Error(ErrorKind::kTransactionAborted, error.message);
  } catch (const hms::ConfigValSecurityException& error) {
    return Error(ErrorKind::kForbidden, error.message);
  } catch (const hms::MetaException& error) {
    return failure(error.message);
  } catch (const thrift::TApplicationException& error) {
    const bool is_unknown = error.getType() == thrift::TApplicationException::UNKNOWN_METHOD;
    return is_unknown ? Error(ErrorKind::kUnsupported, error.what()) : failure(error.what());
  } catch (const thrift::TException&) {
    return std::nullopt;
  }
}

}  // namespace skep::detail
