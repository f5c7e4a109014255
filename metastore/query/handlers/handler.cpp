#include "query/handlers/handler.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "query/formats/table_words.h"

namespace skep::query {
namespace {

struct HandlerClass {
  std::string_view name;
  std::unique_ptr<Handler> (*open)(Context&, const hms::Table&);
};

constexpr std::array kHandlerClasses = {
    HandlerClass{kHBaseHandler, hbase_handler},
    HandlerClass{kMongoHandler, mongo_handler},
};

const HandlerClass* class_of(const hms::Table& table) {
  const auto* const found = std::ranges::find(
      kHandlerClasses, parameter(table.parameters, kStorageHandler), &HandlerClass::name);
  return found == kHandlerClasses.end() ? nullptr : &*found;
}

}  // namespace

bool has_handler(const hms::Table& table) { return class_of(table) != nullptr; }

std::unique_ptr<Handler> find_handler(Context& context, const hms::Table& table) {
  const HandlerClass* found = class_of(table);
  if (found == nullptr) return nullptr;
  if (!table.partitionKeys.empty() || table.sd.numBuckets > 0) {
    fail(ErrorKind::kUnsupported, full_name(table),
         " has a storage handler, for which partitions and buckets are not supported");
  }
  return found->open(context, table);
}

}  // namespace skep::query
