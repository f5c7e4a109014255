#pragma once

// What Hive writes in a table's definition, where several layers have to know it.

namespace skep::query {

// Statistics.
inline constexpr const char* kRowCount = "numRows";
inline constexpr const char* kRawSize = "rawDataSize";
inline constexpr const char* kFileCount = "numFiles";
inline constexpr const char* kTotalSize = "totalSize";

inline constexpr const char* kStorageHandler = "storage_handler";
inline constexpr const char* kHBaseHandler = "org.apache.hadoop.hive.hbase.HBaseStorageHandler";
inline constexpr const char* kMongoHandler = "com.mongodb.hadoop.hive.MongoStorageHandler";

inline constexpr const char* kTextSerde = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
inline constexpr const char* kHeaderLines = "skip.header.line.count";
inline constexpr const char* kFooterLines = "skip.footer.line.count";

}  // namespace skep::query
