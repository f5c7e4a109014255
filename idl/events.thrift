// Notification events. Conventions are in metastore.thrift.

namespace cpp skep.hms

struct NotificationEvent {
  1: i64 eventId
  2: i32 eventTime
  3: string eventType
  4: optional string dbName
  5: optional string tableName
  6: string message
  7: optional string messageFormat
  8: optional string catName
}

struct NotificationEventRequest {
  1: i64 lastEvent
  2: optional i32 maxEvents
  3: optional list<string> eventTypeSkipList
  4: optional string catName
  5: optional string dbName
  6: optional list<string> tableNames
  7: optional list<string> eventTypeList
}

struct NotificationEventResponse {
  1: list<NotificationEvent> events
}

struct CurrentNotificationEventId {
  1: i64 eventId
}

struct NotificationEventsCountRequest {
  1: i64 fromEventId
  2: string dbName
  3: optional string catName
  4: optional i64 toEventId
  5: optional i64 limit
  6: optional list<string> tableNames
}

struct NotificationEventsCountResponse {
  1: i64 eventsCount
}

struct InsertEventRequestData {
  1: optional bool replace
  2: list<string> filesAdded
  3: optional list<string> filesAddedChecksum
  4: optional list<string> subDirectoryList
  5: optional list<string> partitionVal
}

union FireEventRequestData {
  1: InsertEventRequestData insertData
  2: list<InsertEventRequestData> insertDatas
  3: bool refreshEvent
}

struct FireEventRequest {
  1: bool successful
  2: FireEventRequestData data
  3: optional string dbName
  4: optional string tblName
  5: optional list<string> partitionVals
  6: optional string catName
  7: optional map<string, string> tblParams
  8: optional list<list<string>> batchPartitionValsForRefresh
}

struct FireEventResponse {
  1: list<i64> eventIds
}

struct WriteNotificationLogRequest {
  1: i64 txnId
  2: i64 writeId
  3: string dbName
  4: string tblName
  5: InsertEventRequestData fileInfo
  6: optional list<string> partitionVals
}

struct WriteNotificationLogBatchRequest {
  1: string catName
  2: string dbName
  3: string tblName
  4: list<WriteNotificationLogRequest> requestList
}

struct GetAllWriteEventInfoRequest {
  1: i64 txnId
  2: optional string dbName
  3: optional string tblName
}

struct WriteEventInfo {
  1: i64 writeId
  2: string database
  3: string table
  4: string files
  5: optional string partition
  6: optional string tableObj
  7: optional string partitionObj
}
