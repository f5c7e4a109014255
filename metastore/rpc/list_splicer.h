#pragma once

#include <thrift/protocol/TBinaryProtocol.h>

#include "cache/partition_list.h"

namespace skep::rpc {

/// Lets Thrift's generated writer write whatever a result has around its partitions or their names,
/// and puts elements that are already encoded into that one list.
class ListSplicer final : public apache::thrift::protocol::TBinaryProtocolT<cache::Output> {
 public:
  using TBinaryProtocolT::TBinaryProtocolT;
  using Type = apache::thrift::protocol::TType;

  /// `field` is the name of that list.
  void start(std::string_view field, cache::PartitionList& list) {
    field_ = field;
    list_ = &list;
  }

  std::uint32_t writeFieldBegin_virt(const char* name, Type type, std::int16_t id) override {
    is_at_list_ = name == field_;
    return writeFieldBegin(name, type, id);
  }

  std::uint32_t writeListBegin_virt(Type type, std::uint32_t size) override {
    if (!is_at_list_) return writeListBegin(type, size);
    writeListBegin(type, static_cast<std::uint32_t>(list_->size()));
    list_->write_to(*trans_);
    return 0;
  }

 private:
  std::string_view field_;
  cache::PartitionList* list_ = nullptr;
  bool is_at_list_ = false;
};

}  // namespace skep::rpc
