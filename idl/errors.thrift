// The exceptions that calls declare. Conventions are in metastore.thrift.

namespace cpp skep.hms

exception MetaException {
  1: string message
}

exception NoSuchObjectException {
  1: string message
}

exception AlreadyExistsException {
  1: string message
}

exception InvalidObjectException {
  1: string message
}

exception InvalidOperationException {
  1: string message
}

exception InvalidInputException {
  1: string message
}

exception UnknownDBException {
  1: string message
}

exception UnknownTableException {
  1: string message
}

exception InvalidPartitionException {
  1: string message
}

exception ConfigValSecurityException {
  1: string message
}

exception NoSuchLockException {
  1: string message
}

exception NoSuchTxnException {
  1: string message
}

exception TxnAbortedException {
  1: string message
}

exception TxnOpenException {
  1: string message
}
