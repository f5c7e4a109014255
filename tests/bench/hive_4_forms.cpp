#include "hive_4_forms.h"

#include "support/wire.h"

namespace skep::bench {
namespace {

using Service = hms::MetastoreClient;
using test::request;

/// A request that has been read as far as its arguments.
class OldCall {
 public:
  explicit OldCall(const std::string& bytes) {
    encoder_.protocol().getTransport()->write(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                              static_cast<std::uint32_t>(bytes.size()));
    apache::thrift::protocol::TMessageType type = apache::thrift::protocol::T_CALL;
    std::int32_t sequence_id = 0;
    encoder_.protocol().readMessageBegin(name_, type, sequence_id);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  template <class Args>
  Args arguments() {
    Args args;
    args.read(&encoder_.protocol());
    return args;
  }

 private:
  Encoder encoder_;
  std::string name_;
};

/// As HiveServer2 declares them.
std::vector<std::string> capabilities() {
  return {"EXTWRITE",
          "EXTREAD",
          "HIVEBUCKET2",
          "HIVEFULLACIDREAD",
          "HIVEFULLACIDWRITE",
          "HIVECACHEINVALIDATE",
          "HIVEMANAGESTATS",
          "HIVEMANAGEDINSERTWRITE",
          "HIVEMANAGEDINSERTREAD",
          "HIVESQL",
          "HIVEMQT",
          "HIVEONLYMQTWRITE"};
}

template <class Request>
Request about(const std::string& database, const std::string& table) {
  Request made;
  made.dbName = database;
  made.tblName = table;
  if constexpr (requires { made.catName; }) made.__set_catName("hive");
  if constexpr (requires { made.processorCapabilities; })
    made.__set_processorCapabilities(capabilities());
  return made;
}

Hive4Form partition_read(OldCall& call) {
  if (call.name() == "get_partition") {
    const auto args = call.arguments<hms::Metastore_get_partition_args>();
    auto wanted = about<hms::GetPartitionRequest>(args.db, args.table);
    wanted.values = args.values;
    return {request(&Service::send_get_partition_req, wanted)};
  }
  if (call.name() == "get_partitions_by_names") {
    const auto args = call.arguments<hms::Metastore_get_partitions_by_names_args>();
    auto wanted = about<hms::GetPartitionsByNamesRequest>("@hive#" + args.db, args.table);
    wanted.__set_names(args.names);
    return {request(&Service::send_get_partitions_by_names_req, wanted), true};
  }
  if (call.name() == "get_partitions_by_filter") {
    const auto args = call.arguments<hms::Metastore_get_partitions_by_filter_args>();
    auto wanted = about<hms::GetPartitionsByFilterRequest>(args.db, args.table);
    wanted.filter = args.filter;
    return {request(&Service::send_get_partitions_by_filter_req, wanted)};
  }
  const auto args = call.arguments<hms::Metastore_get_partitions_args>();
  const auto wanted = about<hms::PartitionsRequest>(args.db, args.table);
  if (call.name() == "get_partition_names")
    return {request(&Service::send_fetch_partition_names_req, wanted)};
  return {request(&Service::send_get_partitions_req, wanted), true};
}

Hive4Form addition(const std::vector<hms::Partition>& partitions) {
  auto wanted =
      about<hms::AddPartitionsRequest>(partitions.front().dbName, partitions.front().tableName);
  wanted.partitions = partitions;
  wanted.needResult = partitions.size() == 1;  // As the old calls answer.
  return {request(&Service::send_add_partitions_req, wanted)};
}

}  // namespace

Hive4Form as_hive_4(const std::string& old_request) {
  OldCall call(old_request);
  if (call.name() == "get_database") {
    hms::GetDatabaseRequest wanted;
    wanted.__set_catName("hive");
    wanted.__set_dbName(call.arguments<hms::Metastore_get_database_args>().db);
    return {request(&Service::send_get_database_req, wanted)};
  }
  if (call.name() == "get_all_tables") {
    return {request(&Service::send_get_table_names_by_filter,
                    "@hive#" + call.arguments<hms::Metastore_get_all_tables_args>().db,
                    R"(hive_filter_field_tableName__ like "(?i).*")", std::int16_t{-1})};
  }
  if (call.name() == "get_table") {
    const auto args = call.arguments<hms::Metastore_get_table_args>();
    return {
        request(&Service::send_get_table_req, about<hms::GetTableRequest>(args.db, args.table))};
  }
  if (call.name() == "create_table") {
    hms::CreateTableRequest wanted;
    wanted.definition = call.arguments<hms::Metastore_create_table_args>().definition;
    wanted.__set_processorCapabilities(capabilities());
    return {request(&Service::send_create_table_req, wanted)};
  }
  if (call.name() == "alter_table") {
    const auto args = call.arguments<hms::Metastore_alter_table_args>();
    auto wanted = about<hms::AlterTableRequest>(args.db, args.table);
    wanted.definition = args.definition;
    return {request(&Service::send_alter_table_req, wanted)};
  }
  if (call.name() == "add_partition")
    return addition({call.arguments<hms::Metastore_add_partition_args>().partition});
  if (call.name() == "add_partitions")
    return addition(call.arguments<hms::Metastore_add_partitions_args>().partitions);
  return partition_read(call);
}

}  // namespace skep::bench
