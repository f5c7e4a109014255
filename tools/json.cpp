#include "json.h"

#include <thrift/protocol/TVirtualProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <iostream>

namespace skep::tools {
namespace {

namespace protocol = apache::thrift::protocol;
using protocol::TType;
using std::uint32_t;

/// Thrift's own JSON protocols name fields by number, or cannot be parsed.
class JsonBuilder final : public protocol::TVirtualProtocol<JsonBuilder> {
 public:
  JsonBuilder() : TVirtualProtocol(std::make_shared<apache::thrift::transport::TMemoryBuffer>()) {}

  Json take() { return std::move(open_.front().value.front()); }

  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
  uint32_t writeStructBegin(const char* /*name*/) { return open(Json::object()); }
  uint32_t writeStructEnd() { return close(); }
  uint32_t writeFieldBegin(const char* name, TType /*type*/, std::int16_t /*id*/) {
    return add(name);
  }
  uint32_t writeFieldEnd() { return 0; }
  uint32_t writeFieldStop() { return 0; }
  uint32_t writeMapBegin(TType /*keys*/, TType /*values*/, uint32_t /*size*/) {
    return open(Json::object());
  }
  uint32_t writeMapEnd() { return close(); }
  uint32_t writeListBegin(TType /*type*/, uint32_t /*size*/) { return open(Json::array()); }
  uint32_t writeListEnd() { return close(); }
  uint32_t writeSetBegin(TType /*type*/, uint32_t /*size*/) { return open(Json::array()); }
  uint32_t writeSetEnd() { return close(); }
  uint32_t writeBool(bool value) { return add(value); }
  uint32_t writeI32(std::int32_t value) { return add(value); }
  uint32_t writeI64(std::int64_t value) { return add(value); }
  uint32_t writeString(const std::string& value) { return add(value); }
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

 private:
  struct Container {
    Json value;
    std::optional<std::string> key;  ///< In an object, keys and values are added in turn.
  };

  uint32_t open(Json container) {
    open_.push_back({std::move(container)});
    return 0;
  }

  uint32_t close() {
    Json closed = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(closed));
  }

  uint32_t add(Json item) {
    auto& [container, key] = open_.back();
    if (container.is_array()) {
      container.push_back(std::move(item));
    } else if (key) {
      container[*key] = std::move(item);
      key.reset();
    } else {
      key = item.is_string() ? item.get<std::string>() : item.dump();
    }
    return 0;
  }

  std::vector<Container> open_ = {{Json::array(), std::nullopt}};
};

}  // namespace

Json to_json(const apache::thrift::TBase& value) {
  JsonBuilder builder;
  value.write(&builder);
  return builder.take();
}

void print_json(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace skep::tools
