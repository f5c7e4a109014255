#include "mock_hive.h"

#include <absl/strings/str_join.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/server/TThreadedServer.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TServerSocket.h>

#include <latch>

#include "base/log.h"

namespace skep::test {
namespace {

namespace thrift = apache::thrift;
namespace protocol = thrift::protocol;
namespace transport = thrift::transport;

constexpr int kDays = 10;

template <class Exception>
[[noreturn]] void refuse(const std::string& message) {
  Exception exception;
  exception.message = message;
  throw Exception(exception);
}

hms::Table the_table() { return sample_table("db", "t", {column("day", "string")}); }

struct Listening : thrift::server::TServerEventHandler {
  void preServe() override { latch.count_down(); }
  std::latch latch{1};
};

}  // namespace

std::optional<ErrorKind> kind_of(const std::function<void()>& call) {
  try {
    call();
    return std::nullopt;
  } catch (const Error& error) {
    UNSCOPED_INFO(error.what());
    return error.kind();
  }
}

// NOLINTBEGIN(readability-identifier-naming): the names are Thrift's and Hive's.
class MockHive::Handler : public hms::MetastoreNull {
 public:
  Handler(MockHive& mock, Traits traits) : mock_(mock), traits_(std::move(traits)) {}

  void getVersion(std::string& version) override { version = traits_.version; }

  void get_config_value(std::string& value, const std::string&, const std::string&) override {
    value = traits_.lock_timeout;
  }

  void set_ugi(Strings&, const std::string& user, const Strings&) override {
    mock_.note("user " + user);
  }

  void setMetaConf(const std::string& key, const std::string& value) override {
    mock_.note("set " + key + "=" + value);
  }

  void get_database(hms::Database&, const std::string& name) override { mock_.note("get " + name); }

  void get_table(hms::Table& table, const std::string&, const std::string&) override {
    table = the_table();
  }

  void get_table_req(hms::GetTableResult& result, const hms::GetTableRequest& request) override {
    if (request.tblName != "t") refuse<hms::NoSuchObjectException>("no such table");
    if (request.__isset.catName) mock_.note("catalog " + request.catName);
    if (request.__isset.processorCapabilities) {
      mock_.note("can " + absl::StrJoin(request.processorCapabilities, ","));
    }
    result.table = the_table();
  }

  void alter_table_with_environment_context(const std::string&, const std::string&,
                                            const hms::Table& table,
                                            const hms::EnvironmentContext& context) override {
    if (traits_.honours_conditions && context.properties.at("expected_parameter_value") != "1") {
      refuse<hms::MetaException>("The table has been modified.");
    }
    if (table.partitionKeys.size() != 1) refuse<hms::InvalidOperationException>("other keys");
    mock_.note("altered");
  }

  void get_partition_names(Strings& names, const std::string& database, const std::string& table,
                           std::int16_t) override {
    // It travels as exception 1, which for Hive 2 is the MetaException.
    if (database == "broken") refuse<hms::NoSuchObjectException>("the database is down");
    if (table != "t") return;
    for (int day = 0; day < kDays; ++day) names.push_back("day=" + std::to_string(day));
  }

  void get_partitions_by_filter(std::vector<hms::Partition>& found, const std::string&,
                                const std::string&, const std::string& filter,
                                std::int16_t) override {
    if (filter != "day > '7'") refuse<hms::MetaException>("Error parsing partition filter");
    found = {sample_partition(the_table(), {"9"}), sample_partition(the_table(), {"8"})};
  }

  void get_partitions_by_names(std::vector<hms::Partition>& found, const std::string&,
                               const std::string&, const Strings& names) override {
    for (const auto& name : names) found.push_back(sample_partition(the_table(), {name.substr(4)}));
  }

  void lock(hms::LockResponse& response, const hms::LockRequest&) override {
    response.lockid = 1;
    response.state = hms::LockState::ACQUIRED;
  }

  void get_current_notificationEventId(hms::CurrentNotificationEventId& latest) override {
    latest.eventId = traits_.latest_event;
  }

  void get_next_notification(hms::NotificationEventResponse& response,
                             const hms::NotificationEventRequest& request) override {
    for (const std::int64_t id : traits_.kept_events) {
      if (id > request.lastEvent) response.events.emplace_back().eventId = id;
    }
  }

 private:
  MockHive& mock_;
  const Traits traits_;
};

class MockHive::Processor : public hms::MetastoreProcessor {
 public:
  Processor(MockHive& mock, const Traits& traits)
      : MetastoreProcessor(std::make_shared<Handler>(mock, traits)), mock_(mock) {}

 protected:
  bool dispatchCall(protocol::TProtocol* input, protocol::TProtocol* output,
                    const std::string& method, std::int32_t sequence, void* context) override {
    const auto fault = mock_.receive(method);
    if (!fault || fault == Fault::kUnknownMethod) {
      return MetastoreProcessor::dispatchCall(input, output, fault ? "?" + method : method,
                                              sequence, context);
    }
    input->skip(protocol::T_STRUCT);
    return fault == Fault::kSilence;
  }

 private:
  MockHive& mock_;
};
// NOLINTEND(readability-identifier-naming)

MockHive::MockHive(const Traits& traits) {
  [[maybe_unused]] static const bool kIsSilent = (log::silence_thrift(), true);
  if (!traits.has_catalogs) fail("get_catalogs", Fault::kUnknownMethod);
  std::shared_ptr<transport::TTransportFactory> transports =
      std::make_shared<transport::TBufferedTransportFactory>();
  if (traits.framed) transports = std::make_shared<transport::TFramedTransportFactory>();
  std::shared_ptr<protocol::TProtocolFactory> protocols =
      std::make_shared<protocol::TBinaryProtocolFactory>();
  if (traits.compact) protocols = std::make_shared<protocol::TCompactProtocolFactory>();
  const auto socket = std::make_shared<transport::TServerSocket>("127.0.0.1", 0);
  server_ = std::make_unique<thrift::server::TThreadedServer>(
      std::make_shared<Processor>(*this, traits), socket, transports, protocols);
  const auto listening = std::make_shared<Listening>();
  server_->setServerEventHandler(listening);
  thread_ = std::thread([this] { server_->serve(); });
  listening->latch.wait();
  port_ = socket->getPort();
}

MockHive::~MockHive() {
  server_->stop();
  thread_.join();
}

void MockHive::fail(const std::string& method, Fault fault, int times) {
  const std::scoped_lock guard(mutex_);
  faults_[method] = {fault, times};
}

int MockHive::count(const std::string& method) const {
  const std::scoped_lock guard(mutex_);
  return counts_.contains(method) ? counts_.at(method) : 0;
}

Strings MockHive::diary() const {
  const std::scoped_lock guard(mutex_);
  return diary_;
}

std::optional<Fault> MockHive::receive(const std::string& method) {
  const std::scoped_lock guard(mutex_);
  ++counts_[method];
  auto& [fault, times] = faults_[method];
  if (times == 0) return std::nullopt;
  --times;
  return fault;
}

void MockHive::note(const std::string& entry) {
  const std::scoped_lock guard(mutex_);
  diary_.push_back(entry);
}

}  // namespace skep::test
