#include <skep/partition_name.h>

#include <algorithm>
#include <array>
#include <span>

#include "connection.h"
#include "errors.h"
#include "tables.h"

namespace skep {
namespace {

namespace protocol = apache::thrift::protocol;
using detail::Link;
using detail::Service;
using Names = std::vector<std::string>;

constexpr std::int16_t kNoLimit = -1;

/// Returns `read()`, but tells a refused filter from the server's other failures.
template <class Read>
auto with_filter(const Read& read) {
  constexpr std::array kRefusals = {"Error parsing partition filter", "Filtering is supported only",
                                    "is not a partitioning key"};
  try {
    return read();
  } catch (const Error& error) {
    const auto is_mentioned = [&](const char* text) { return detail::mentions(error, text); };
    if (std::ranges::none_of(kRefusals, is_mentioned)) throw;
    throw Error(ErrorKind::kInvalidInput, error.what());
  }
}

Names all_names(Link& link, const std::string& database, const std::string& table) {
  // Servers report a missing table as an empty list, an internal error or exception 1, which before
  // Hive 3 stands for every failure. Asking for the table settles all three.
  try {
    Names names =
        link.call(&Service::get_partition_names, link.qualified(database), table, kNoLimit);
    if (!names.empty()) return names;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUnreachable) throw;
    detail::stored_table(link, database, table);
    throw Error(ErrorKind::kFailed, error.what());
  }
  detail::stored_table(link, database, table);
  return {};
}

/// In place of `recv_get_partitions_by_filter`, which would hold all the partitions at once.
void receive_each(protocol::TProtocol& input,
                  const std::function<void(const hms::Partition&)>& visit) {
  std::string name;
  protocol::TMessageType message = protocol::T_REPLY;
  std::int32_t sequence = 0;
  std::exception_ptr failure;
  const auto receive_failure = [&](auto exception) {
    exception.read(&input);
    failure = std::make_exception_ptr(exception);
  };
  const auto receive_list = [&] {
    protocol::TType element{};
    std::uint32_t count = 0;
    for (input.readListBegin(element, count); count > 0; --count) {
      hms::Partition partition;
      partition.read(&input);
      visit(partition);
    }
    input.readListEnd();
  };
  const auto receive_result = [&] {
    protocol::TType type{};
    std::int16_t id = 0;
    input.readStructBegin(name);
    for (input.readFieldBegin(name, type, id); type != protocol::T_STOP;
         input.readFieldBegin(name, type, id)) {
      if (id == 0) {
        receive_list();
      } else if (id == 2) {
        receive_failure(hms::NoSuchObjectException());
      } else {
        receive_failure(hms::MetaException());
      }
      input.readFieldEnd();
    }
    input.readStructEnd();
  };

  input.readMessageBegin(name, message, sequence);
  if (message == protocol::T_EXCEPTION) {
    receive_failure(apache::thrift::TApplicationException());
  } else {
    receive_result();
  }
  input.readMessageEnd();
  input.getTransport()->readEnd();
  if (failure) std::rethrow_exception(failure);
}

Names filtered_names(Link& link, const std::string& database, const std::string& table,
                     const std::string& filter) {
  const std::vector<hms::FieldSchema> keys =
      detail::stored_table(link, database, table).partitionKeys;
  Names names;
  if (link.kind() == ServerKind::kSkep && !keys.empty()) {
    hms::PartitionValuesRequest request;
    request.dbName = database;
    request.tblName = table;
    request.partitionKeys = keys;
    request.__set_filter(filter);
    link.set_catalog(request);
    for (const auto& values : link.call(&Service::get_partition_values, request).partitionValues) {
      names.push_back(partition_name(keys, values.row));
    }
  } else {
    // Hive's get_partition_values compares with escaped names, and so selects other partitions.
    link.call([&](Service& service) {
      service.send_get_partitions_by_filter(link.qualified(database), table, filter, kNoLimit);
      receive_each(*service.getInputProtocol(), [&](const hms::Partition& partition) {
        names.push_back(partition_name(keys, partition.values));
      });
    });
  }
  std::ranges::sort(names);
  return names;
}

std::vector<hms::Partition> read_by_names(Link& link, const std::string& database,
                                          const std::string& table, const Names& names) {
  const auto& capabilities = link.options().processor_capabilities;
  if (capabilities.empty() || link.kind() < ServerKind::kHive4) {
    return link.call(&Service::get_partitions_by_names, link.qualified(database), table, names);
  }
  hms::GetPartitionsByNamesRequest request;
  request.dbName = link.qualified(database);
  request.tblName = table;
  request.__set_names(names);
  request.__set_processorCapabilities(capabilities);
  return link.call(&Service::get_partitions_by_names_req, request).partitions;
}

/// A `PartitionRange::Source`.
struct Batches {
  std::vector<hms::Partition> operator()() {
    std::vector<hms::Partition> batch;
    while (batch.empty() && done < names.size()) {
      connection->run([&](Link& link) {
        most =
            std::min({most, static_cast<size_t>(link.options().batch_size), names.size() - done});
        const auto wanted = std::span(names).subspan(done, most);
        try {
          batch = read_by_names(link, database, table, {wanted.begin(), wanted.end()});
          done += wanted.size();
        } catch (const Error& refusal) {
          // The server's limit.partition.request is below the size of a batch.
          if (most == 1 || !detail::mentions(refusal, "Number of partitions scanned")) throw;
          most /= 2;
        }
      });
    }
    return batch;
  }

  std::shared_ptr<detail::Connection> connection;
  std::string database;
  std::string table;
  Names names;
  size_t done = 0;
  size_t most = std::numeric_limits<size_t>::max();
};

}  // namespace

Names Client::partition_names(const std::string& database, const std::string& table,
                              const std::string& filter) {
  return connection_->run([&](Link& link) {
    if (filter.empty()) return all_names(link, database, table);
    return with_filter([&] { return filtered_names(link, database, table, filter); });
  });
}

hms::Partition Client::get_partition(const std::string& database, const std::string& table,
                                     const std::string& name) {
  return connection_->run([&](Link& link) {
    return link.call(&Service::get_partition_by_name, link.qualified(database), table, name);
  });
}

PartitionRange Client::partitions(const std::string& database, const std::string& table,
                                  const std::string& filter) {
  return PartitionRange(
      Batches{connection_, database, table, partition_names(database, table, filter)});
}

std::vector<hms::Partition> Client::get_partitions(const std::string& database,
                                                   const std::string& table,
                                                   const std::string& filter) {
  return connection_->run([&](Link& link) {
    return with_filter([&] {
      return link.call(&Service::get_partitions_by_filter, link.qualified(database), table, filter,
                       kNoLimit);
    });
  });
}

std::vector<hms::Partition> Client::get_partitions_by_names(const std::string& database,
                                                            const std::string& table, Names names) {
  // Or a name in two batches would give its partition twice.
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::vector<hms::Partition> found;
  for (auto& partition : PartitionRange(Batches{connection_, database, table, std::move(names)})) {
    found.push_back(std::move(partition));
  }
  return found;
}

}  // namespace skep
