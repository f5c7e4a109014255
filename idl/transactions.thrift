// Transactions and write ids, for ACID tables. Conventions are in metastore.thrift.

include "locks.thrift"

namespace cpp skep.hms

enum TxnState {
  COMMITTED = 1
  ABORTED = 2
  OPEN = 3
}

enum TxnType {
  DEFAULT = 0
  REPL_CREATED = 1
  READ_ONLY = 2
  COMPACTION = 3
  MATER_VIEW_REBUILD = 4
  SOFT_DELETE = 5
  REBALANCE_COMPACTION = 6
}

struct OpenTxnRequest {
  1: i32 num_txns
  2: string user
  3: string hostname
  4: optional string agentInfo = "Unknown"
  5: optional string replPolicy
  7: optional TxnType txn_type = TxnType.DEFAULT
}

struct OpenTxnsResponse {
  1: list<i64> txn_ids
}

struct CommitTxnKeyValue {
  1: i64 tableId
  2: string key
  3: string value
}

struct CommitTxnRequest {
  1: i64 txnid
  2: optional string replPolicy
  5: optional CommitTxnKeyValue keyValue
  6: optional bool exclWriteEnabled
}

struct AbortTxnRequest {
  1: i64 txnid
  2: optional string replPolicy
}

struct AbortTxnsRequest {
  1: list<i64> txn_ids
}

struct HeartbeatTxnRangeRequest {
  1: i64 min
  2: i64 max
}

struct HeartbeatTxnRangeResponse {
  1: set<i64> aborted
  2: set<i64> nosuch
}

struct GetOpenTxnsRequest {
  1: optional list<TxnType> excludeTxnTypes
}

struct GetOpenTxnsResponse {
  1: i64 txn_high_water_mark
  2: list<i64> open_txns
  3: optional i64 min_open_txn
  4: binary abortedBits
}

struct TxnInfo {
  1: i64 id
  2: TxnState state
  3: string user
  4: string hostname
  5: optional string agentInfo
  8: optional i64 startedTime
  9: optional i64 lastHeartbeatTime
}

struct GetOpenTxnsInfoResponse {
  1: i64 txn_high_water_mark
  2: list<TxnInfo> open_txns
}

struct SeedTxnIdRequest {
  1: i64 seedTxnId
}

struct AddDynamicPartitions {
  1: i64 txnid
  2: i64 writeid
  3: string dbName
  4: string tblName
  5: list<string> names
  6: optional locks.DataOperationType operationType
}

struct TxnToWriteId {
  1: i64 txnId
  2: i64 writeId
}

struct AllocateTableWriteIdsRequest {
  1: string dbName
  2: string tblName
  3: optional list<i64> txnIds
  4: optional string replPolicy
  6: optional bool reallocate
}

struct AllocateTableWriteIdsResponse {
  1: list<TxnToWriteId> txnToWriteIds
}

struct GetValidWriteIdsRequest {
  1: list<string> fullTableNames
  2: optional string validTxnList
  3: optional i64 writeId
}

struct TableValidWriteIds {
  1: string fullTableName
  2: i64 writeIdHighWaterMark
  3: list<i64> invalidWriteIds
  4: optional i64 minOpenWriteId
  5: binary abortedBits
}

struct GetValidWriteIdsResponse {
  1: list<TableValidWriteIds> tblValidWriteIds
}

struct MaxAllocatedTableWriteIdRequest {
  1: string dbName
  2: string tblName
}

struct MaxAllocatedTableWriteIdResponse {
  1: i64 maxWriteId
}

struct SeedTableWriteIdsRequest {
  1: string dbName
  2: string tblName
  3: i64 seedWriteId
}

struct Materialization {
  1: bool sourceTablesUpdateDeleteModified
  2: bool sourceTablesCompacted
}

struct LockMaterializationRebuildRequest {
  1: string catName
  2: string dbName
  3: string tblName
  4: i64 txnId
}
