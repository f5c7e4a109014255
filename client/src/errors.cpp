#include "errors.h"

#include <skep/hms/errors_types.h>
#include <thrift/TApplicationException.h>

namespace skep::detail {

namespace thrift = apache::thrift;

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
    return Error(ErrorKind::kFailed, error.message);
  } catch (const thrift::TApplicationException& error) {
    const bool is_unknown = error.getType() == thrift::TApplicationException::UNKNOWN_METHOD;
    return Error(is_unknown ? ErrorKind::kUnsupported : ErrorKind::kFailed, error.what());
  } catch (const thrift::TException&) {
    return std::nullopt;
  }
}

}  // namespace skep::detail
