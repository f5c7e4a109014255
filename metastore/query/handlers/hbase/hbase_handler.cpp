#include "base/digest.h"
#include "base/error.h"
#include "query/formats/format.h"
#include "query/handlers/definition.h"
#include "query/handlers/handler.h"
#include "query/handlers/hbase/decoder.h"
#include "query/handlers/hbase/scan.h"
#include "query/handlers/hbase/sink.h"

namespace skep::query::hbase {
namespace {

constexpr size_t kMarkDigits = 12;

std::shared_ptr<const Mapping> mapping_of(const hms::Table& table, const Files& files) {
  auto mapping =
      std::make_shared<Mapping>(columns_of(table, table.sd, files), handler_properties(table));
  // This refuses what could not be read, such as a type that is nested too deeply.
  for (const Place& place : mapping->places) const Decoder trial(place.value, mapping->properties);
  return mapping;
}

Remote remote_of(const Context& context, const hms::Table& table, const Parameters& properties) {
  const std::string own(parameter(properties, kGatewayKey));
  return {.gateway = own.empty() ? context.settings.hbase_gateway : own,
          .table = table_name(properties, table.dbName, table.tableName),
          .timeout = context.settings.handler_timeout,
          .execution = &context.environment.execution};
}

class HBaseHandler final : public Handler {
 public:
  HBaseHandler(Context& context, const hms::Table& table)
      : notify_(context.notify),
        mapping_(mapping_of(table, context.files)),
        remote_(remote_of(context, table, mapping_->properties)),
        is_external_(has_external_rows(table)),
        mark_("skep_" + digest(table.dbName + '.' + table.tableName).substr(0, kMarkDigits)) {}

  void create() override {
    Gateway gateway(remote_);
    if (is_external_) {
      checked_regions(gateway);
      return;
    }
    if (!gateway.regions().empty()) {
      fail(ErrorKind::kInvalidOperation, "A managed table makes its own HBase table, but ",
           gateway.name(), " exists. Use CREATE EXTERNAL TABLE");
    }
    std::set<std::string> families = mapping_->families();
    families.insert(mark_);
    gateway.create(families);
  }

  void drop() override {
    if (is_external_) return;
    Gateway gateway(remote_);
    if (gateway.regions().empty()) return;
    if (gateway.families().contains(mark_)) {
      gateway.remove();
    } else {
      notify_(absl::StrCat("Skep did not create ", gateway.name(), " for this table, so it stays"));
    }
  }

  [[nodiscard]] bool uses(const Predicate& predicate) const override {
    return key_ranges(*mapping_, {predicate}) != KeyRanges{KeyRange{}};
  }

  Source scan(const std::vector<Predicate>& predicates) override {
    Gateway gateway(remote_);
    const KeyRanges ranges = key_ranges(*mapping_, predicates);
    return scan_source(mapping_, remote_, split_by_region(ranges, checked_regions(gateway)));
  }

  std::unique_ptr<RowSink> write(bool overwrites) override {
    Gateway gateway(remote_);
    checked_regions(gateway);
    if (overwrites)
      notify_(absl::StrCat("As in Hive, OVERWRITE deletes no rows of ", gateway.name()));
    return put_sink(mapping_, remote_);
  }

 private:
  /// Throws unless the table is there, with every family of the mapping.
  std::vector<std::string> checked_regions(Gateway& gateway) const {
    std::vector<std::string> regions = gateway.regions();
    if (regions.empty()) fail(ErrorKind::kInvalidInput, "Cannot find ", gateway.name());
    const std::set<std::string> families = gateway.families();
    for (const std::string& family : mapping_->families()) {
      if (!families.contains(family))
        fail(ErrorKind::kInvalidInput, "There is no family '", family, "' in ", gateway.name());
    }
    return regions;
  }

  std::function<void(const std::string&)> notify_;
  std::shared_ptr<const Mapping> mapping_;
  Remote remote_;
  bool is_external_;
  /// An empty family, which shows that Skep made an HBase table for this one. Properties would not
  /// do, since ALTER TABLE or another gateway can point them at someone else's rows.
  std::string mark_;
};

}  // namespace
}  // namespace skep::query::hbase

namespace skep::query {

std::unique_ptr<Handler> hbase_handler(Context& context, const hms::Table& table) {
  return std::make_unique<hbase::HBaseHandler>(context, table);
}

}  // namespace skep::query
