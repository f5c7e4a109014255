#include "server/compact.h"

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>

#include "rpc/message.h"

namespace skep::server {
namespace {

namespace protocol = apache::thrift::protocol;
using protocol::TType;

// Each protocol, with the length of a string apart from its bytes, which are then copied in pieces.

template <class Transport>
struct Binary : protocol::TBinaryProtocolT<Transport> {
  using protocol::TBinaryProtocolT<Transport>::TBinaryProtocolT;
  void read_length(std::int32_t& length) { this->readI32(length); }
  void write_length(std::int32_t length) { this->writeI32(length); }
};

template <class Transport>
struct Compact : protocol::TCompactProtocolT<Transport> {
  // The one string that it reads itself is the method's name.
  explicit Compact(const std::shared_ptr<Transport>& transport)
      : protocol::TCompactProtocolT<Transport>(transport, rpc::MessageReader::kMaxNameBytes,
                                               rpc::MessageReader::kMaxContainerSize) {}
  void read_length(std::int32_t& length) { this->readVarint32(length); }
  void write_length(std::int32_t length) {
    this->writeVarint32(static_cast<std::uint32_t>(length));
  }
};

template <class From, class To>
class Converter {
 public:
  Converter(const std::shared_ptr<Source>& source, const std::shared_ptr<Sink>& sink,
            size_t most_bytes)
      : source_(*source), sink_(*sink), from_(source), to_(sink), most_bytes_(most_bytes) {}

  void message() {
    protocol::TMessageType type = protocol::T_CALL;
    std::int32_t sequence_id = 0;
    from_.readMessageBegin(name_, type, sequence_id);
    to_.writeMessageBegin(name_, type, sequence_id);
    structure(1);
  }

 private:
  void value(TType type, int depth) {
    if (depth > rpc::MessageReader::kMaxDepth)
      throw protocol::TProtocolException("a message is nested too deeply");
    check_room(0);
    switch (type) {
#define SKEP_NUMBER(tag, Number, Name) \
  case protocol::tag: {                \
    Number number{};                   \
    from_.read##Name(number);          \
    to_.write##Name(number);           \
    break;                             \
  }
      SKEP_NUMBER(T_BOOL, bool, Bool)
      SKEP_NUMBER(T_BYTE, std::int8_t, Byte)
      SKEP_NUMBER(T_I16, std::int16_t, I16)
      SKEP_NUMBER(T_I32, std::int32_t, I32)
      SKEP_NUMBER(T_I64, std::int64_t, I64)
      SKEP_NUMBER(T_DOUBLE, double, Double)
#undef SKEP_NUMBER
      case protocol::T_STRING:
        text();
        break;
      case protocol::T_STRUCT:
        structure(depth + 1);
        break;
      case protocol::T_MAP:
        map(depth + 1);
        break;
      case protocol::T_SET:
      case protocol::T_LIST:
        list(depth + 1);
        break;
      default:
        throw protocol::TProtocolException("a message has a field of unknown type");
    }
  }

  void check_room(size_t bytes) const {
    if (sink_.size() + bytes <= most_bytes_) return;
    throw protocol::TProtocolException("a message is larger than " + std::to_string(most_bytes_) +
                                       " bytes");
  }

  void text() {
    std::int32_t length = 0;
    from_.read_length(length);
    size_t left = static_cast<std::uint32_t>(length);
    check_room(left);
    to_.write_length(length);
    while (left > 0) {
      const std::string_view piece = source_.take(left);
      sink_.write(reinterpret_cast<const std::uint8_t*>(piece.data()),
                  static_cast<std::uint32_t>(piece.size()));
      left -= piece.size();
    }
  }

  void structure(int depth) {
    from_.readStructBegin(name_);
    to_.writeStructBegin("");
    while (true) {
      TType type{};
      std::int16_t id = 0;
      from_.readFieldBegin(name_, type, id);
      if (type == protocol::T_STOP) break;
      to_.writeFieldBegin("", type, id);
      value(type, depth);
    }
    to_.writeFieldStop();
    from_.readStructEnd();
    to_.writeStructEnd();
  }

  void map(int depth) {
    TType key{};
    TType mapped{};
    std::uint32_t size = 0;
    from_.readMapBegin(key, mapped, size);
    to_.writeMapBegin(key, mapped, size);
    for (std::uint32_t i = 0; i < size; ++i) {
      value(key, depth);
      value(mapped, depth);
    }
  }

  /// Or a set, which both protocols write alike.
  void list(int depth) {
    TType element{};
    std::uint32_t size = 0;
    from_.readListBegin(element, size);
    to_.writeListBegin(element, size);
    for (std::uint32_t i = 0; i < size; ++i) value(element, depth);
  }

  Source& source_;
  Sink& sink_;
  From from_;
  To to_;
  size_t most_bytes_;
  std::string name_;
};

}  // namespace

void compact_to_binary(const std::shared_ptr<Source>& source, const std::shared_ptr<Sink>& sink,
                       size_t most_bytes) {
  Converter<Compact<Source>, Binary<Sink>>(source, sink, most_bytes).message();
}

void binary_to_compact(const std::shared_ptr<Source>& source, const std::shared_ptr<Sink>& sink) {
  Converter<Binary<Source>, Compact<Sink>>(source, sink, std::numeric_limits<size_t>::max())
      .message();
}

}  // namespace skep::server
