// Locks. Conventions are in metastore.thrift.

namespace cpp skep.hms

enum LockType {
  SHARED_READ = 1
  SHARED_WRITE = 2
  EXCLUSIVE = 3
  EXCL_WRITE = 4
}

enum LockLevel {
  DB = 1
  TABLE = 2
  PARTITION = 3
}

enum LockState {
  ACQUIRED = 1
  WAITING = 2
  ABORT = 3
  NOT_ACQUIRED = 4
}

enum DataOperationType {
  SELECT = 1
  INSERT = 2
  UPDATE = 3
  DELETE = 4
  UNSET = 5
  NO_TXN = 6
}

struct LockComponent {
  1: LockType type
  2: LockLevel level
  3: string dbname
  4: optional string tablename
  5: optional string partitionname
  6: optional DataOperationType operationType
  7: optional bool isTransactional
  8: optional bool isDynamicPartitionWrite
  9: optional string catName
}

struct LockRequest {
  1: list<LockComponent> component
  2: optional i64 txnid
  3: string user
  4: string hostname
  5: optional string agentInfo = "Unknown"
  6: optional bool zeroWaitReadEnabled
  7: optional bool exclusiveCTAS
}

struct LockResponse {
  1: i64 lockid
  2: LockState state
  3: optional string errorMessage
}

struct CheckLockRequest {
  1: i64 lockid
  2: optional i64 txnid
}

struct UnlockRequest {
  1: i64 lockid
}

struct HeartbeatRequest {
  1: optional i64 lockid
  2: optional i64 txnid
}

struct ShowLocksRequest {
  1: optional string dbname
  2: optional string tablename
  3: optional string partname
  5: optional i64 txnid
  6: optional string catname
}

struct ShowLocksResponseElement {
  1: i64 lockid
  2: string dbname
  3: optional string tablename
  4: optional string partname
  5: LockState state
  6: LockType type
  7: optional i64 txnid
  8: i64 lastheartbeat
  9: optional i64 acquiredat
  10: string user
  11: string hostname
  13: optional string agentInfo
  14: optional i64 blockedByExtId
  15: optional i64 blockedByIntId
  16: optional i64 lockIdInternal
  17: string catname
}

struct ShowLocksResponse {
  1: list<ShowLocksResponseElement> locks
}
