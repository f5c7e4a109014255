// Column statistics. Conventions are in metastore.thrift.

namespace cpp skep.hms

struct Decimal {
  1: binary unscaled
  3: i16 scale
}

struct Date {
  1: i64 daysSinceEpoch
}

struct Timestamp {
  1: i64 secondsSinceEpoch
}

struct BooleanColumnStatsData {
  1: i64 numTrues
  2: i64 numFalses
  3: i64 numNulls
  4: optional binary bitVectors
}

struct LongColumnStatsData {
  1: optional i64 lowValue
  2: optional i64 highValue
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
  6: optional binary histogram
}

struct DoubleColumnStatsData {
  1: optional double lowValue
  2: optional double highValue
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
  6: optional binary histogram
}

struct StringColumnStatsData {
  1: i64 maxColLen
  2: double avgColLen
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
}

struct BinaryColumnStatsData {
  1: i64 maxColLen
  2: double avgColLen
  3: i64 numNulls
  4: optional binary bitVectors
}

struct DecimalColumnStatsData {
  1: optional Decimal lowValue
  2: optional Decimal highValue
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
  6: optional binary histogram
}

struct DateColumnStatsData {
  1: optional Date lowValue
  2: optional Date highValue
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
  6: optional binary histogram
}

struct TimestampColumnStatsData {
  1: optional Timestamp lowValue
  2: optional Timestamp highValue
  3: i64 numNulls
  4: i64 numDVs
  5: optional binary bitVectors
  6: optional binary histogram
}

union ColumnStatisticsData {
  1: BooleanColumnStatsData booleanStats
  2: LongColumnStatsData longStats
  3: DoubleColumnStatsData doubleStats
  4: StringColumnStatsData stringStats
  5: BinaryColumnStatsData binaryStats
  6: DecimalColumnStatsData decimalStats
  7: DateColumnStatsData dateStats
  8: TimestampColumnStatsData timestampStats
}

struct ColumnStatisticsObj {
  1: string colName
  2: string colType
  3: ColumnStatisticsData statsData
}

struct ColumnStatisticsDesc {
  1: bool isTblLevel
  2: string dbName
  3: string tableName
  4: optional string partName
  5: optional i64 lastAnalyzed
  6: optional string catName
}

struct ColumnStatistics {
  1: ColumnStatisticsDesc statsDesc
  2: list<ColumnStatisticsObj> statsObj
  4: optional string engine = "hive"
}

struct AggrStats {
  1: list<ColumnStatisticsObj> colStats
  2: i64 partsFound
}

struct TableStatsRequest {
  1: string dbName
  2: string tblName
  3: list<string> colNames
  4: optional string catName
  6: optional string engine = "hive"
}

struct TableStatsResult {
  1: list<ColumnStatisticsObj> tableStats
}

struct PartitionsStatsRequest {
  1: string dbName
  2: string tblName
  3: list<string> colNames
  4: list<string> partNames
  5: optional string catName
  7: optional string engine = "hive"
}

struct PartitionsStatsResult {
  1: map<string, list<ColumnStatisticsObj>> partStats
}

struct SetPartitionsStatsRequest {
  1: list<ColumnStatistics> colStats
  2: optional bool needMerge
  5: optional string engine = "hive"
}

struct SetPartitionsStatsResponse {
  1: bool result
}

struct DeleteColumnStatisticsRequest {
  1: optional string catName
  2: string dbName
  3: string tblName
  4: optional list<string> partNames
  5: optional list<string> colNames
  6: optional string engine = "hive"
  7: optional bool tableLevel
}

struct UpdateTransactionalStatsRequest {
  1: i64 tableId
  2: i64 insertCount
  3: i64 updatedCount
  4: i64 deletedCount
}

struct RuntimeStat {
  1: optional i32 createTime
  2: i32 weight
  3: binary payload
}

struct GetRuntimeStatsRequest {
  1: i32 maxWeight
  2: i32 maxCreateTime
}
