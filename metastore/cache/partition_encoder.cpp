#include "cache/partition_encoder.h"

#include <arpa/inet.h>

namespace skep::cache {
namespace {

using apache::thrift::protocol::T_STOP;
using apache::thrift::protocol::T_STRING;
using apache::thrift::protocol::T_STRUCT;

// A struct is its fields in any order, then a stop byte. So the storage descriptor can go last in
// the partition, and the location first in the descriptor. These are their ids in objects.thrift.
constexpr std::int16_t kStorageField = 6;
constexpr std::int16_t kLocationField = 2;

// The generated writer starts a descriptor with its columns, even if they are null.
constexpr size_t kEmptyColumnsBytes = 8;

constexpr size_t kMostRememberedTails = 64;

}  // namespace

PartitionEncoder::Pieces PartitionEncoder::encode(store::PartitionRecord& record) {
  const SharedBytes& tail = tail_for(record.layout);
  const std::string location = record.location(table_);
  shape_.trim(record.parameters);
  head_ = encoder_.encode(store::partition_without_storage(table_, record));
  head_.pop_back();
  if (record.layout) {
    encoder_.clear();
    encoder_.protocol().writeFieldBegin("sd", T_STRUCT, kStorageField);
    if (!location.empty()) {
      encoder_.protocol().writeFieldBegin("location", T_STRING, kLocationField);
      encoder_.protocol().writeString(location);
    }
    head_ += encoder_.bytes();
  }
  return {head_, tail};
}

const SharedBytes& PartitionEncoder::tail_for(const std::optional<store::Layout>& layout) {
  if (const auto known = tails_.find(layout); known != tails_.end()) return known->second;
  if (tails_.size() == kMostRememberedTails) tails_.clear();
  std::string tail;
  if (layout) {
    hms::StorageDescriptor storage = store::read_layout(snapshot_, *layout);
    shape_.trim(storage, table_.parameters);
    tail = encoder_.encode(storage).substr(storage.__isset.cols ? 0 : kEmptyColumnsBytes);
  }
  tail += static_cast<char>(T_STOP);
  return tails_[layout] = std::make_shared<const std::string>(std::move(tail));
}

void append_encoded_name(std::string& bytes, std::string_view name) {
  const std::uint32_t length = htonl(static_cast<std::uint32_t>(name.size()));
  bytes.append(reinterpret_cast<const char*>(&length), kNameHeaderBytes).append(name);
}

}  // namespace skep::cache
