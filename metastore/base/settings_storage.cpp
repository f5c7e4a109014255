#include "base/settings.h"

namespace skep {

std::vector<Setting> storage_settings() {
  using enum Exposure;
  return {
      {{"fs.defaultFS", "fs.default.name"},
       &Settings::default_file_system,
       "file:///",
       kPrivate,
       "The file system of a location that has no scheme."},
      {{"fs.s3a.*"},
       &Settings::s3_keys,
       "",
       kPrivate,
       "How to reach `s3://` and `s3a://`; see [remote storage](storage.md)."},
      {{"fs.gs.*"}, &Settings::gcs_keys, "", kPrivate, "How to reach `gs://`."},
      {{"fs.azure.*"}, &Settings::azure_keys, "", kPrivate, "How to reach `abfs[s]://`."},
      {{"dfs.*", "hadoop.security.authentication", "fs.permissions.umask-mode"},
       &Settings::hdfs_keys,
       "",
       kPrivate,
       "How to reach `hdfs://`."},
      {{"skep.storage.ca.file"},
       &Settings::storage_ca_file,
       "",
       kPrivate,
       "The authorities that S3 and HDFS are checked against over TLS, as PEM. By default, the "
       "public ones."},
      {{"skep.storage.timeout"},
       &Settings::storage_timeout,
       "10s",
       kPrivate,
       "How long remote storage may stay silent on one request."},
      {{"skep.storage.move.wait"},
       &Settings::move_wait,
       "5s",
       kPrivate,
       "How long a drop on an object store waits for its files to reach the trash, and a start for "
       "interrupted moves on remote storage. The rest goes on in the background."},
  };
}

}  // namespace skep
