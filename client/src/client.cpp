#include <skep/client.h>

#include <skep/hms/Metastore.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TSocket.h>

#include <limits>
#include <regex>
#include <sstream>

namespace skep {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TTransport;

constexpr int kDefaultPort = 9083;
constexpr std::uint32_t kBufferBytes = 64 * 1024;

/// Thrift's default would refuse replies above 100 MiB, which a partition list can exceed.
std::shared_ptr<thrift::TConfiguration> no_size_limit() {
  return std::make_shared<thrift::TConfiguration>(std::numeric_limits<int>::max());
}

std::shared_ptr<thrift::transport::TSocket> socket_for(const std::string& uri) {
  static const std::regex kUri(R"(\s*thrift://(?:\[([^\]]+)\]|([^:/\s]+))(?::(\d{1,5}))?/?\s*)");
  constexpr size_t kMaxUriBytes = 512;
  std::smatch parts;
  if (uri.size() > kMaxUriBytes || !std::regex_match(uri, parts, kUri)) {
    throw Error(ErrorKind::kInvalidInput, "'" + uri + "' is not of the form thrift://HOST:PORT");
  }
  return std::make_shared<thrift::transport::TSocket>(
      parts.str(1) + parts.str(2), parts[3].matched ? std::stoi(parts[3]) : kDefaultPort,
      no_size_limit());
}

std::shared_ptr<TTransport> connect(const std::string& uris, const ClientOptions& options) {
  std::string failures;
  std::istringstream list(uris);
  for (std::string uri; std::getline(list, uri, ',');) {
    auto socket = socket_for(uri);
    socket->setConnTimeout(static_cast<int>(options.connect_timeout.count()));
    socket->setRecvTimeout(static_cast<int>(options.call_timeout.count()));
    socket->setSendTimeout(static_cast<int>(options.call_timeout.count()));
    try {
      socket->open();
      return socket;
    } catch (const thrift::transport::TTransportException& failure) {
      failures += (failures.empty() ? "" : ", ") + uri + " (" + failure.what() + ")";
    }
  }
  if (failures.empty()) throw Error(ErrorKind::kInvalidInput, "no metastore address was given");
  throw Error(ErrorKind::kUnreachable,
              "no metastore answers at " + failures + "; `skep serve` starts one");
}

/// The exception being handled, as an `Error`.
Error translate_exception() {
  try {
    throw;
  } catch (const hms::NoSuchObjectException& error) {
    return {ErrorKind::kNoSuchObject, error.message};
  } catch (const hms::AlreadyExistsException& error) {
    return {ErrorKind::kAlreadyExists, error.message};
  } catch (const hms::InvalidObjectException& error) {
    return {ErrorKind::kInvalidObject, error.message};
  } catch (const hms::InvalidOperationException& error) {
    return {ErrorKind::kInvalidOperation, error.message};
  } catch (const hms::MetaException& error) {
    return {ErrorKind::kFailed, error.message};
  } catch (const thrift::TApplicationException& error) {
    const bool unknown = error.getType() == thrift::TApplicationException::UNKNOWN_METHOD;
    return {unknown ? ErrorKind::kUnsupported : ErrorKind::kFailed, error.what()};
  } catch (const thrift::TException& error) {
    return {ErrorKind::kUnreachable,
            std::string("lost the connection to the metastore: ") + error.what()};
  }
}

hms::EnvironmentContext context_for(const DropOptions& options) {
  hms::EnvironmentContext context;
  if (options.purge) context.properties["ifPurge"] = "TRUE";
  return context;
}

}  // namespace

class Client::Connection {
 public:
  explicit Connection(std::shared_ptr<TTransport> transport)
      : transport_(std::make_shared<Buffered>(std::move(transport), kBufferBytes, no_size_limit())),
        service_(std::make_shared<thrift::protocol::TBinaryProtocolT<Buffered>>(transport_)) {}

  /// Calls a method of the generated client that returns nothing of interest.
  template <class Method, class... Args>
  void call(Method method, Args&&... args) {
    try {
      (service_.*method)(std::forward<Args>(args)...);
    } catch (const thrift::TException&) {
      const Error error = translate_exception();
      // Half a reply may be in the buffer, and the next call must not take it for its own.
      if (error.kind() == ErrorKind::kUnreachable) transport_->getUnderlyingTransport()->close();
      throw Error(error);
    }
  }

  /// Calls one that returns its result through its first parameter.
  template <class Result, class... Parameters, class... Args>
  Result fetch(void (hms::MetastoreClient::*method)(Result&, Parameters...), Args&&... args) {
    Result result;
    call(method, result, std::forward<Args>(args)...);
    return result;
  }

 private:
  using Buffered = thrift::transport::TBufferedTransport;

  std::shared_ptr<Buffered> transport_;
  hms::MetastoreClient service_;
};

using Service = hms::MetastoreClient;
constexpr std::int16_t kNoLimit = -1;

Client::Client(const std::string& uris, const ClientOptions& options)
    : Client(connect(uris, options)) {}

Client::Client(std::shared_ptr<TTransport> transport)
    : connection_(std::make_unique<Connection>(std::move(transport))) {}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

std::vector<std::string> Client::database_names(const std::string& pattern) {
  return connection_->fetch(&Service::get_databases, pattern);
}

hms::Database Client::get_database(const std::string& database) {
  return connection_->fetch(&Service::get_database, database);
}

void Client::create_database(const hms::Database& definition) {
  connection_->call(&Service::create_database, definition);
}

void Client::drop_database(const std::string& database, bool cascade) {
  connection_->call(&Service::drop_database, database, /*delete_data=*/true, cascade);
}

std::vector<std::string> Client::table_names(const std::string& database,
                                             const std::string& pattern) {
  return connection_->fetch(&Service::get_tables, database, pattern);
}

hms::Table Client::get_table(const std::string& database, const std::string& table) {
  hms::GetTableRequest request;
  request.dbName = database;
  request.tblName = table;
  try {
    return connection_->fetch(&Service::get_table_req, request).table;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kUnsupported) throw;
  }
  return connection_->fetch(&Service::get_table, database, table);  // Hive before 2.3
}

bool Client::table_exists(const std::string& database, const std::string& table) {
  try {
    get_table(database, table);
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
    return false;
  }
}

void Client::create_table(const hms::Table& definition) {
  connection_->call(&Service::create_table, definition);
}

void Client::alter_table(const std::string& database, const std::string& table,
                         const hms::Table& definition) {
  connection_->call(&Service::alter_table, database, table, definition);
}

void Client::drop_table(const std::string& database, const std::string& table,
                        const DropOptions& options) {
  connection_->call(&Service::drop_table_with_environment_context, database, table,
                    options.delete_data, context_for(options));
}

std::vector<std::string> Client::partition_names(const std::string& database,
                                                 const std::string& table) {
  return connection_->fetch(&Service::get_partition_names, database, table, kNoLimit);
}

hms::Partition Client::get_partition(const std::string& database, const std::string& table,
                                     const std::string& name) {
  return connection_->fetch(&Service::get_partition_by_name, database, table, name);
}

std::vector<hms::Partition> Client::get_partitions(const std::string& database,
                                                   const std::string& table,
                                                   const std::string& filter) {
  return connection_->fetch(&Service::get_partitions_by_filter, database, table, filter, kNoLimit);
}

void Client::add_partitions(const std::vector<hms::Partition>& partitions) {
  connection_->call(&Service::add_partitions, partitions);
}

void Client::drop_partition(const std::string& database, const std::string& table,
                            const std::string& name, const DropOptions& options) {
  connection_->call(&Service::drop_partition_by_name_with_environment_context, database, table,
                    name, options.delete_data, context_for(options));
}

}  // namespace skep
