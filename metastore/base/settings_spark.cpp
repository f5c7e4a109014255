#include "base/settings.h"

namespace skep {

std::vector<Setting> spark_settings() {
  using enum Exposure;
  return {
      {{"skep.spark.server"},
       &Settings::spark_server,
       "",
       kPrivate,
       "The `jdbc:hive2://` address of a Spark Thrift server, for [large statements](spark.md)."},
      {{"skep.spark.user"},
       &Settings::spark_user,
       "",
       kPrivate,
       "The user to log in to it as. With none, the caller."},
      {{"skep.spark.password"}, &Settings::spark_password, "", kPrivate, "That user's password."},
      {{"skep.spark.sql"},
       &Settings::spark_program,
       "",
       kPrivate,
       "The path of `spark-sql`, to start for each large statement if there is no such server."},
      {{"skep.spark.conf.*"},
       &Settings::spark_keys,
       "",
       kPrivate,
       "Spark's own settings, such as `skep.spark.conf.spark.master`."},
  };
}

}  // namespace skep
