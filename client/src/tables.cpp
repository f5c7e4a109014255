#include "tables.h"

#include "connection.h"
#include "errors.h"

namespace skep {
namespace {

namespace protocol = apache::thrift::protocol;
using detail::Link;
using detail::Service;
using detail::succeeds_unless;

hms::Table read_table(Link& link, const std::string& database, const std::string& table,
                      bool insert_only, const std::vector<std::string>& processor_capabilities) {
  hms::GetTableRequest request;
  request.dbName = database;
  request.tblName = table;
  link.set_catalog(request);
  if (insert_only && link.kind() >= ServerKind::kHive3) {
    hms::ClientCapabilities capabilities;
    capabilities.values = {hms::ClientCapability::INSERT_ONLY_TABLES};
    request.__set_capabilities(capabilities);
  }
  if (!processor_capabilities.empty()) request.__set_processorCapabilities(processor_capabilities);
  try {
    return link.call(&Service::get_table_req, request).table;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kUnsupported) throw;
  }
  return link.call(&Service::get_table, database, table);  // Hive before 2.3
}

hms::EnvironmentContext context_for(const ExpectedParameter& expected) {
  hms::EnvironmentContext context;
  context.properties = {{"expected_parameter_key", expected.key},
                        {"expected_parameter_value", expected.value}};
  return context;
}

bool is_conflict(const Error& error) {
  return error.kind() == ErrorKind::kFailed &&
         detail::mentions(error, "The table has been modified");
}

/// Hive 2.3.10 honours conditions, 2.3.9 and 3.1 ignore them, and no call tells 2.3.9 from 2.3.10.
/// So this sends an alter whose condition is false, and which no server could carry out: it adds a
/// partition key, and moves the table to a database that cannot exist. Only a server that looks at
/// the condition, as it does first, reports a conflict.
bool reports_conflicts(Link& link, const std::string& database, const std::string& table) {
  hms::Table impossible;
  if (!succeeds_unless(ErrorKind::kNoSuchObject,
                       [&] { impossible = detail::stored_table(link, database, table); })) {
    throw Error(ErrorKind::kInvalidOperation, "table " + database + "." + table + " doesn't exist");
  }
  const ExpectedParameter never{"skep.probe", "never set"};
  impossible.parameters[never.key] = "";
  impossible.dbName = "skep probe for conditional alters";
  hms::FieldSchema& key = impossible.partitionKeys.emplace_back();
  key.name = "skep_probe";
  key.type = "string";
  try {
    link.call(&Service::alter_table_with_environment_context, link.qualified(database), table,
              impossible, context_for(never));
  } catch (const Error& error) {
    if (is_conflict(error)) return true;
    if (error.kind() != ErrorKind::kInvalidOperation) throw;
  }
  return false;
}

void require_conditions(Link& link, const std::string& database, const std::string& table) {
  if (link.honours_conditions()) return;
  if (!reports_conflicts(link, database, table)) {
    throw Error(ErrorKind::kUnsupported,
                "this metastore would ignore the condition of an alter, as Hive does before 2.3.10 "
                "and in 3.1; take a lock instead");
  }
  link.note_honours_conditions();
}

/// Hive takes a missing list of partitions for all of them, and an empty one for none. The
/// generated code always sends one.
void send_truncate_all(protocol::TProtocol& output, const std::string& database,
                       const std::string& table) {
  const auto send_field = [&](std::int16_t id, const std::string& value) {
    output.writeFieldBegin("", protocol::T_STRING, id);
    output.writeString(value);
    output.writeFieldEnd();
  };
  output.writeMessageBegin("truncate_table", protocol::T_CALL, 0);
  output.writeStructBegin("");
  send_field(1, database);
  send_field(2, table);
  output.writeFieldStop();
  output.writeStructEnd();
  output.writeMessageEnd();
  output.getTransport()->writeEnd();
  output.getTransport()->flush();
}

}  // namespace

hms::Table detail::stored_table(Link& link, const std::string& database, const std::string& table) {
  return read_table(link, database, table, /*insert_only=*/true, {});
}

hms::EnvironmentContext detail::context_for(const DropOptions& options) {
  hms::EnvironmentContext context;
  if (options.purge) context.properties["ifPurge"] = "TRUE";
  return context;
}

hms::EnvironmentContext detail::context_for(const AlterOptions& options) {
  hms::EnvironmentContext context;
  if (options.cascade) context.properties["CASCADE"] = "true";
  if (options.keep_statistics) context.properties["DO_NOT_UPDATE_STATS"] = "true";
  return context;
}

std::vector<std::string> Client::table_names(const std::string& database,
                                             const std::string& pattern) {
  return connection_->run([&](Link& link) {
    // With any pattern, Hive 4 loads every table that matches.
    if (pattern == "*") return link.call(&Service::get_all_tables, link.qualified(database));
    return link.call(&Service::get_tables, link.qualified(database), pattern);
  });
}

std::vector<std::string> Client::view_names(const std::string& database,
                                            const std::string& pattern) {
  return connection_->run([&](Link& link) {
    return link.call(&Service::get_tables_by_type, link.qualified(database), pattern,
                     std::string("VIRTUAL_VIEW"));
  });
}

hms::Table Client::get_table(const std::string& database, const std::string& table) {
  return connection_->run([&](Link& link) {
    return read_table(link, database, table, link.options().insert_only_tables,
                      link.options().processor_capabilities);
  });
}

bool Client::table_exists(const std::string& database, const std::string& table) {
  return connection_->run([&](Link& link) {
    return succeeds_unless(ErrorKind::kNoSuchObject,
                           [&] { detail::stored_table(link, database, table); });
  });
}

void Client::create_table(hms::Table definition) {
  connection_->run([&](Link& link) {
    link.set_catalog(definition);
    const auto& capabilities = link.options().processor_capabilities;
    if (capabilities.empty() || link.kind() < ServerKind::kHive4) {
      link.call_once(&Service::create_table, definition);
      return;
    }
    hms::CreateTableRequest request;
    request.definition = definition;
    request.__set_processorCapabilities(capabilities);
    link.call_once(&Service::create_table_req, request);
  });
}

void Client::alter_table(const std::string& database, const std::string& table,
                         hms::Table definition, const AlterOptions& options) {
  const hms::EnvironmentContext context = detail::context_for(options);
  connection_->run([&](Link& link) {
    link.set_catalog(definition);
    if (context.properties.empty()) {
      link.call_once(&Service::alter_table, link.qualified(database), table, definition);
    } else {
      link.call_once(&Service::alter_table_with_environment_context, link.qualified(database),
                     table, definition, context);
    }
  });
}

AlterResult Client::alter_table_if(const std::string& database, const std::string& table,
                                   hms::Table definition, const ExpectedParameter& expected) {
  if (!definition.parameters.contains(expected.key)) {
    throw Error(ErrorKind::kInvalidInput, "the new table has no parameter " + expected.key);
  }
  return connection_->run([&](Link& link) {
    require_conditions(link, database, table);
    link.set_catalog(definition);
    try {
      link.call_once(&Service::alter_table_with_environment_context, link.qualified(database),
                     table, definition, context_for(expected));
      return AlterResult::kAltered;
    } catch (const Error& error) {
      if (!is_conflict(error)) throw;
      return AlterResult::kConflict;
    }
  });
}

void Client::drop_table(const std::string& database, const std::string& table,
                        const DropOptions& options) {
  connection_->run([&](Link& link) {
    link.call_once(&Service::drop_table_with_environment_context, link.qualified(database), table,
                   options.delete_data, detail::context_for(options));
  });
}

void Client::truncate_table(const std::string& database, const std::string& table,
                            const std::vector<std::string>& partition_names) {
  connection_->run([&](Link& link) {
    if (link.kind() == ServerKind::kHive2)
      throw Error(ErrorKind::kUnsupported, "a metastore older than Hive 3 cannot truncate");
    if (!partition_names.empty()) {
      link.call_once(&Service::truncate_table, link.qualified(database), table, partition_names);
      return;
    }
    link.call_once([&](Service& service) {
      send_truncate_all(*service.getOutputProtocol(), link.qualified(database), table);
      service.recv_truncate_table();
    });
  });
}

}  // namespace skep
