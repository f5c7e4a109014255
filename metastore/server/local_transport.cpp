#include "server/local_transport.h"

#include <thrift/transport/TVirtualTransport.h>

#include <limits>

namespace skep::server {
namespace {

namespace transport = apache::thrift::transport;

std::shared_ptr<apache::thrift::TConfiguration> no_size_limit() {
  return std::make_shared<apache::thrift::TConfiguration>(std::numeric_limits<int>::max());
}

class LocalTransport final : public transport::TVirtualTransport<LocalTransport> {
 public:
  LocalTransport(Metastore& metastore, const security::Identity& caller)
      : reader_(request_, metastore.settings().max_message_size.count),
        session_(metastore.open_session("this process", reply_, caller)) {}

  [[nodiscard]] bool isOpen() const override { return true; }
  void close() override {}

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) { return reply_->read(bytes, size); }
  void write(const std::uint8_t* bytes, std::uint32_t size) { request_.write(bytes, size); }

  void flush() override {
    reply_->resetBuffer();
    if (const auto message = reader_.next()) session_.serve(*message);
    request_.resetBuffer();
  }

 private:
  transport::TMemoryBuffer request_{no_size_limit()};
  std::shared_ptr<transport::TMemoryBuffer> reply_ =
      std::make_shared<transport::TMemoryBuffer>(no_size_limit());
  rpc::MessageReader reader_;
  rpc::Session session_;
};

}  // namespace

std::shared_ptr<transport::TTransport> connect_locally(Metastore& metastore,
                                                       const security::Identity& caller) {
  return std::make_shared<LocalTransport>(metastore, caller);
}

}  // namespace skep::server
