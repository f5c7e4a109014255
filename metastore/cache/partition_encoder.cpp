#include "cache/partition_encoder.h"

#include <absl/container/inlined_vector.h>
#include <arpa/inet.h>

#include "model/accuracy.h"
#include "store/documents.h"

namespace skep::cache {
namespace {

using apache::thrift::protocol::T_I32;
using apache::thrift::protocol::T_I64;
using apache::thrift::protocol::T_LIST;
using apache::thrift::protocol::T_MAP;
using apache::thrift::protocol::T_STOP;
using apache::thrift::protocol::T_STRING;
using apache::thrift::protocol::T_STRUCT;

// The generated writer starts a descriptor with its columns, even if they are null.
constexpr size_t kEmptyColumnsBytes = 8;

constexpr size_t kMostRememberedTails = 64;

}  // namespace

PartitionEncoder::PartitionEncoder(const store::Snapshot& snapshot,
                                   const store::TableOutline& table, PartitionShape shape,
                                   Tails tails)
    : snapshot_(snapshot),
      table_(table),
      shape_(std::move(shape)),
      hides_accuracy_(has_doubtful_accuracy(table.parameters)),
      tails_(std::move(tails)) {}

// Building an object for the generated writer takes three times as long as all of this. The numbers
// are the fields' ids in objects.thrift.
PartitionEncoder::Pieces PartitionEncoder::encode(const store::PartitionRow& row) {
  const SharedBytes& tail = tail_for(row.layout);
  encoder_.clear();
  Encoder::Protocol& out = encoder_.protocol();
  const auto write_text = [&](const char* name, std::int16_t id, const std::string& text) {
    out.writeFieldBegin(name, T_STRING, id);
    out.writeString(text);
  };
  out.writeFieldBegin("values", T_LIST, 1);
  store::visit_texts(row.values, [&](std::span<const std::string_view> values) {
    out.writeListBegin(T_STRING, static_cast<std::uint32_t>(values.size()));
    for (const std::string_view value : values) out.writeString(value);
  });
  write_text("dbName", 2, table_.name.database.name);
  write_text("tableName", 3, table_.name.name);
  out.writeFieldBegin("createTime", T_I32, 4);
  out.writeI32(row.create_time);
  out.writeFieldBegin("lastAccessTime", T_I32, 5);
  out.writeI32(row.last_access_time);
  out.writeFieldBegin("parameters", T_MAP, 7);
  store::visit_texts(row.parameters, [&](auto texts) { write_parameters(texts); });
  write_text("catName", 9, table_.name.database.catalog);
  out.writeFieldBegin("writeId", T_I64, 10);
  out.writeI64(row.write_id.value_or(store::kNoWriteId));
  // A struct is its fields in any order, then a stop byte. So the storage descriptor can go last in
  // the partition, and the location first in the descriptor.
  if (row.layout) {
    out.writeFieldBegin("sd", T_STRUCT, 6);
    if (const std::string location = row.location(table_); !location.empty())
      write_text("location", 2, location);
  }
  return {encoder_.bytes(), tail};
}

void PartitionEncoder::write_parameters(std::span<const std::string_view> keys_and_values) {
  absl::InlinedVector<size_t, 16> kept;
  for (size_t at = 0; at < keys_and_values.size(); at += 2) {
    const std::string_view key = keys_and_values[at];
    if (shape_.keeps(key) && !(hides_accuracy_ && key == kAccuracy)) kept.push_back(at);
  }
  Encoder::Protocol& out = encoder_.protocol();
  out.writeMapBegin(T_STRING, T_STRING, static_cast<std::uint32_t>(kept.size()));
  for (const size_t at : kept) {
    out.writeString(keys_and_values[at]);
    out.writeString(keys_and_values[at + 1]);
  }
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
