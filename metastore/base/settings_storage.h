#pragma once

#include "base/setting_types.h"

namespace skep {

struct StorageSettings {
  std::string default_file_system;
  KeyFamily s3_keys;
  KeyFamily gcs_keys;
  KeyFamily azure_keys;
  KeyFamily hdfs_keys;
  FileName storage_ca_file;
  std::chrono::milliseconds storage_timeout{};
  std::chrono::milliseconds move_wait{};
};

}  // namespace skep
