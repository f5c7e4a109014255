#pragma once

#include "base/setting_types.h"

namespace skep {

/// Those of the HiveQL runner. `SET` changes them for one session.
struct QuerySettings {
  bool prints_header = false;
  bool prints_current_database = false;
  bool prefixes_column_names = false;
  bool substitutes_variables = false;
  bool ignores_errors = false;
  std::string time_zone;
  Bytes query_memory;
  Limit query_threads;
  FileName spill_directory;

  bool uses_optimizer = false;
  std::string fetch_conversion;
  bool groups_by_position = false;
  bool orders_by_position = false;
  std::string quoted_identifiers;
  std::string checking_mode;
  bool refuses_lossy_comparisons = false;
  bool reads_subdirectories = false;
  bool parquet_by_position = false;
  bool parquet_skips_conversion = false;
  bool orc_by_position = false;

  std::string default_format;
  bool checks_loaded_files = false;
  bool allows_dynamic_partitions = false;
  std::string dynamic_partition_mode;
  Limit max_dynamic_partitions;
  Limit max_dynamic_partitions_per_node;
  Limit max_created_files;
  bool merges_map_files = false;
  bool merges_reduce_files = false;
  bool merges_tez_files = false;
  Bytes merged_file_size;
  Bytes small_file_size;
  bool compresses_output = false;
  std::string output_codec;

  std::string statement_timeout;
  std::string execution_engine;
  bool runs_small_jobs_locally = false;
  Bytes most_local_bytes;
  Limit most_local_pieces;
  std::string job_tracker;

  std::string hbase_gateway;
  std::chrono::milliseconds handler_timeout{};
};

}  // namespace skep
