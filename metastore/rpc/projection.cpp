#include "rpc/projection.h"

#include <absl/strings/strip.h>
#include <thrift/transport/TVirtualTransport.h>

#include <algorithm>
#include <array>

#include <set>
#include "base/error.h"

namespace skep::rpc {
namespace {

namespace protocol = apache::thrift::protocol;

constexpr auto kSharedValues = std::to_array<std::string_view>({"catName",
                                                                "dbName",
                                                                "tableName",
                                                                "createTime",
                                                                "lastAccessTime",
                                                                "writeId",
                                                                "isStatsCompliant",
                                                                "sd.location",
                                                                "sd.inputFormat",
                                                                "sd.outputFormat",
                                                                "sd.compressed",
                                                                "sd.isCompressed",
                                                                "sd.numBuckets",
                                                                "sd.storedAsSubDirectories",
                                                                "sd.isStoredAsSubDirectories",
                                                                "sd.serdeInfo.name",
                                                                "sd.serdeInfo.serializationLib",
                                                                "sd.serdeInfo.description",
                                                                "sd.serdeInfo.serializerClass",
                                                                "sd.serdeInfo.deserializerClass",
                                                                "sd.serdeInfo.serdeType"});
constexpr auto kTableValues =
    std::to_array<std::string_view>({"owner", "ownerType", "retention", "viewOriginalText",
                                     "viewExpandedText", "rewriteEnabled", "tableType"});
constexpr auto kCollections = std::to_array<std::string_view>(
    {"values", "parameters", "partitionKeys", "sd.cols", "sd.bucketCols", "sd.sortCols",
     "sd.parameters", "sd.serdeInfo.parameters", "sd.skewedInfo"});

/// Whether `inner` is `outer` or one of its fields, at any depth.
bool is_within(std::string_view outer, std::string_view inner) {
  return absl::ConsumePrefix(&inner, outer) && (inner.empty() || inner.starts_with('.'));
}

bool overlaps(const auto& paths, std::string_view path) {
  return std::ranges::any_of(paths, [&](std::string_view other) {
    return is_within(other, path) || is_within(path, other);
  });
}

[[noreturn]] void unknown_field(const std::string& path) {
  fail(ErrorKind::kFailed, "Invalid field in the projection: ", path);
}

std::vector<std::string> distinct(const std::vector<std::string>& paths) {
  constexpr size_t kMostPaths = 100;  // Each is compared with every field that is written.
  const std::set<std::string> set(paths.begin(), paths.end());
  if (set.size() > kMostPaths)
    fail(ErrorKind::kFailed, "A projection has at most ", kMostPaths, " fields");
  return {set.begin(), set.end()};
}

/// Keeps what is written to it while it is open.
struct Gate final : apache::thrift::transport::TVirtualTransport<Gate> {
  void write(const std::uint8_t* data, std::uint32_t size) {
    if (closed_by == 0) bytes.append(reinterpret_cast<const char*>(data), size);
  }

  std::string bytes;
  int closed_by = 0;
};

/// Thrift's generated writers name each struct and field, so this can tell where it is.
class ProjectingWriter final : public protocol::TBinaryProtocolT<Gate> {
 public:
  explicit ProjectingWriter(const std::vector<std::string>& paths)
      : TBinaryProtocolT(std::make_shared<Gate>()), paths_(paths) {}

  std::string take() { return std::move(trans_->bytes); }

  std::uint32_t writeStructBegin_virt(const char* name) override {
    static constexpr auto kRoots = std::to_array<std::string_view>(
        {"Table", "Partition", "PartitionWithoutSD", "PartitionSpecWithSharedSD"});
    const bool is_root = std::ranges::find(kRoots, name) != kRoots.end();
    structs_.push_back({is_root || structs_.empty() ? "" : structs_.back().field,
                        is_root || (!structs_.empty() && structs_.back().is_projected)});
    return 0;
  }

  std::uint32_t writeStructEnd_virt() override {
    structs_.pop_back();
    return 0;
  }

  std::uint32_t writeFieldBegin_virt(const char* name, protocol::TType type,
                                     std::int16_t id) override {
    Open& open = structs_.back();
    open.field = absl::StrCat(open.path, open.path.empty() ? "" : ".", name);
    open.is_field_left_out =
        open.is_projected && type >= protocol::T_STRING && !is_wanted(open.field);
    if (open.is_field_left_out) ++trans_->closed_by;
    return writeFieldBegin(name, type, id);
  }

  std::uint32_t writeFieldEnd_virt() override {
    if (structs_.back().is_field_left_out) --trans_->closed_by;
    return 0;
  }

 private:
  struct Open {
    std::string path;
    bool is_projected = false;
    std::string field;
    bool is_field_left_out = false;
  };

  [[nodiscard]] bool is_wanted(std::string_view path) const {
    return paths_.empty() || path == "partitions" ||
           overlaps(paths_, path == "relativePath" ? "sd.location" : path);
  }

  const std::vector<std::string>& paths_;
  std::vector<Open> structs_;
};

}  // namespace

FieldProjection FieldProjection::of_tables(const std::vector<std::string>& paths) {
  FieldProjection projection;
  bool has_collection = false;
  for (const std::string& path : paths) {
    if (overlaps(kCollections, path)) {
      has_collection = true;
    } else if (!overlaps(kSharedValues, path) && !overlaps(kTableValues, path)) {
      unknown_field(path);
    }
  }
  // Hive answers with whole tables as soon as a list or a map is among the fields.
  if (!has_collection) projection.paths_ = distinct(paths);
  return projection;
}

FieldProjection FieldProjection::of_partitions(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!overlaps(kSharedValues, path) && !overlaps(kCollections, path)) unknown_field(path);
  }
  FieldProjection projection;
  projection.paths_ = distinct(paths);
  return projection;
}

std::string FieldProjection::encode_with(
    const std::function<void(protocol::TProtocol*)>& write) const {
  ProjectingWriter writer(paths_);
  write(&writer);
  return writer.take();
}

}  // namespace skep::rpc
