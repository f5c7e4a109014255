// The layouts of Hive 1.2 and 2.3, where later versions gave a field's id another meaning. Each
// `Arguments` struct reads a call a second time, and finds nothing in one from a newer client.

include "locks.thrift"

namespace cpp skep.hms

struct OlderInsertEventRequestData {
  1: optional list<string> filesAdded
  2: optional list<string> filesAddedChecksum
}

struct OlderFireEventRequestData {
  1: OlderInsertEventRequestData insertData
}

struct OlderFireEventRequest {
  2: OlderFireEventRequestData data
}

struct OlderFireEventArguments {
  1: OlderFireEventRequest request
}

struct OlderAddDynamicPartitions {
  1: i64 txnid
  2: string dbName
  3: string tblName
  4: list<string> names
  5: optional locks.DataOperationType operationType
}

struct OlderAddDynamicPartitionsArguments {
  1: OlderAddDynamicPartitions request
}
