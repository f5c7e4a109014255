#pragma once

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TProtocol.h>

#include <functional>
#include <string>
#include <vector>

#include "src/link.h"

// Calls that the generated client cannot send: Skep's IDL leaves out the fields that Skep ignores,
// and cannot leave an argument null.
namespace skep::transfer {

/// Writes the fields of a struct, by Hive's ids.
class FieldWriter {
 public:
  using Body = std::function<void(FieldWriter&)>;

  static void write_struct(apache::thrift::protocol::TProtocol& output, const Body& body) {
    output.writeStructBegin("");
    FieldWriter fields(output);
    body(fields);
    output.writeFieldStop();
    output.writeStructEnd();
  }

  /// A value is text, an `int64_t`, a generated struct, a `Body`, or a vector of one of those.
  template <class Value>
  FieldWriter& add(std::int16_t id, const Value& value) {
    output_.writeFieldBegin("", type_of<Value>(), id);
    write(value);
    output_.writeFieldEnd();
    return *this;
  }

 private:
  explicit FieldWriter(apache::thrift::protocol::TProtocol& output) : output_(output) {}

  template <class Value>
  static constexpr apache::thrift::protocol::TType type_of() {
    namespace protocol = apache::thrift::protocol;
    if (std::is_same_v<Value, std::string>) return protocol::T_STRING;
    if (std::is_same_v<Value, std::int64_t>) return protocol::T_I64;
    return std::ranges::range<Value> ? protocol::T_LIST : protocol::T_STRUCT;
  }

  void write(const std::string& text) { output_.writeString(text); }
  void write(std::int64_t number) { output_.writeI64(number); }
  void write(const apache::thrift::TBase& value) { value.write(&output_); }
  void write(const Body& body) { write_struct(output_, body); }
  template <class Item>
  void write(const std::vector<Item>& items) {
    output_.writeListBegin(type_of<Item>(), static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) write(item);
    output_.writeListEnd();
  }

  apache::thrift::protocol::TProtocol& output_;
};

/// Sends a call whose one argument has this id. Read the answer with the method's `recv_`.
inline void send_call(detail::Service& service, const std::string& method, std::int16_t id,
                      const FieldWriter::Body& argument) {
  auto& output = *service.getOutputProtocol();
  output.writeMessageBegin(method, apache::thrift::protocol::T_CALL, 0);
  FieldWriter::write_struct(output, [&](FieldWriter& arguments) { arguments.add(id, argument); });
  output.writeMessageEnd();
  output.getTransport()->writeEnd();
  output.getTransport()->flush();
}

/// The answer to a method that returns nothing, declares no exception and has no `recv_`.
inline void receive_nothing(detail::Service& service) {
  namespace protocol = apache::thrift::protocol;
  auto& input = *service.getInputProtocol();
  std::string name;
  protocol::TMessageType message = protocol::T_REPLY;
  std::int32_t sequence = 0;
  input.readMessageBegin(name, message, sequence);
  apache::thrift::TApplicationException failure;
  failure.read(&input);  // An empty result reads as one too.
  input.readMessageEnd();
  input.getTransport()->readEnd();
  if (message == protocol::T_EXCEPTION) throw apache::thrift::TApplicationException(failure);
}

}  // namespace skep::transfer
