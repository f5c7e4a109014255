#include "model/kryo_classes.h"

#include <absl/strings/str_cat.h>

#include <unordered_map>

namespace skep::kryo {
namespace {

using enum Generation;
using Fields = std::vector<Field>;
using Classes = std::vector<Class>;

constexpr std::string_view kString = "java.lang.String";
constexpr std::string_view kArraysAsList = "java.util.Arrays$ArrayList";
constexpr std::string_view kLocalDate = "java.time.LocalDate";
constexpr std::string_view kLocalTime = "java.time.LocalTime";
constexpr std::string_view kLocalDateTime = "java.time.LocalDateTime";
constexpr std::string_view kCompareType =
    "org.apache.hadoop.hive.ql.udf.generic.GenericUDFBaseCompare$CompareType";
constexpr std::string_view kDecimalWritable =
    "org.apache.hadoop.hive.serde2.io.HiveDecimalWritable";

Class hive(std::string_view name, Fields fields, Generation first = kGenerations.front(),
           Generation last = kGenerations.back()) {
  return {absl::StrCat("org.apache.hadoop.hive.", name), Form::kFields, std::move(fields), first,
          last};
}

Class java(std::string_view name, Form form, Generation first = kGenerations.front(),
           Generation last = kGenerations.back()) {
  return {std::string(name), form, {}, first, last};
}

Class java(std::string_view name, Fields fields, Generation first = kGenerations.front(),
           Generation last = kGenerations.back()) {
  return {std::string(name), Form::kFields, std::move(fields), first, last};
}

Fields decimal_fields(const Fields& more = {}) {
  Fields fields = {{"fast0", "long"},    {"fast1", "long"},
                   {"fast2", "long"},    {"fastIntegerDigitCount", "int"},
                   {"fastScale", "int"}, {"fastSerializationScale", "int"},
                   {"fastSignum", "int"}};
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

Classes values() {
  return {
      java("boolean", Form::kBoolean),
      java("byte", Form::kByte),
      java("short", Form::kShort),
      java("int", Form::kInt),
      java("long", Form::kLong),
      java("double", Form::kDouble),
      java(kString, Form::kString),
      java("[B", Form::kByteArray),
      java("[J", Form::kLongArray),
      java("java.util.ArrayList", Form::kList),
      java("java.util.LinkedList", Form::kList),
      java(kArraysAsList, Form::kArraysAsList, kHive2),
      java("java.sql.Date", Form::kSqlDate, kHive1, kHive3),
      java("java.sql.Timestamp", Form::kSqlTimestamp, kHive1, kHive3),
      java(kLocalDate, {{"day", "short"}, {"month", "short"}, {"year", "int"}}, kHive3, kHive3),
      java(kLocalTime, {{"hour", "byte"}, {"minute", "byte"}, {"nano", "int"}, {"second", "byte"}},
           kHive3, kHive3),
      java(kLocalDateTime, {{"date", kLocalDate}, {"time", kLocalTime}}, kHive3, kHive3),
      java(kLocalDate, Form::kLocalDate, kHive4),
      java(kLocalDateTime, Form::kLocalDateTime, kHive4),
      hive("common.type.Date", {{"localDate", kLocalDate}}, kHive3),
      hive("common.type.Timestamp", {{"localDateTime", kLocalDateTime}}, kHive3),
      hive("common.type.HiveChar", {{"value", kString}}),
      hive("common.type.HiveVarchar", {{"value", kString}}),
      hive("common.type.HiveDecimal", decimal_fields(), kHive2),
  };
}

Classes nodes_and_types() {
  return {
      // Before Hive 4 the first field is spelt `chidren`, which sorts the same.
      java(kFunctionNode,
           {{"children"}, {"genericUDF"}, {"isSortedExpr", "boolean"}, {"typeInfo"}}),
      hive("ql.plan.ExprNodeColumnDesc", {{"column", kString},
                                          {"isPartitionColOrVirtualCol", "boolean"},
                                          {"isSkewedCol", "boolean"},
                                          {"tabAlias", kString},
                                          {"typeInfo"}}),
      hive("ql.plan.ExprNodeConstantDesc", {{"typeInfo"}, {"value"}}),
      hive("serde2.typeinfo.PrimitiveTypeInfo", {{"typeName", kString}}),
      hive("serde2.typeinfo.CharTypeInfo", {{"length", "int"}, {"typeName", kString}}),
      hive("serde2.typeinfo.VarcharTypeInfo", {{"length", "int"}, {"typeName", kString}}),
      hive("serde2.typeinfo.DecimalTypeInfo",
           {{"precision", "int"}, {"scale", "int"}, {"typeName", kString}}),
      hive("serde2.typeinfo.StructTypeInfo",
           {{.name = "allStructFieldNames", .element_type = kString}, {"allStructFieldTypeInfos"}}),
  };
}

Class udf(std::string_view name, Fields fields, Generation first = kGenerations.front(),
          Generation last = kGenerations.back()) {
  return hive(absl::StrCat("ql.udf.generic.GenericUDF", name), std::move(fields), first, last);
}

Classes functions() {
  Classes classes = {
      java(kCompareType, Form::kEnum),
      udf("In", {{"bw"}, {"constantInSet"}, {"isInSetConstant", "boolean"}}, kHive1, kHive1),
      udf("In", {{"bw"}, {"isInSetConstant", "boolean"}}, kHive2),
      udf("Between", {{"argumentOIs"}, {"egt"}, {"elt"}, {"result"}}),
      udf("Struct", {}),
      // Read only so that a refusal can name the cast or function in it.
      udf("Bridge", {{"isOperator", "boolean"}, {"udfClassName", kString}, {"udfName", kString}}),
  };
  for (const char* name : {"OPAnd", "OPOr", "OPNot", "OPNull", "OPNotNull"}) {
    classes.push_back(udf(name, {{"result"}}));
  }
  for (const char* name : {"OPEqual", "OPNotEqual", "OPLessThan", "OPEqualOrLessThan",
                           "OPGreaterThan", "OPEqualOrGreaterThan"}) {
    classes.push_back(udf(name, {{"compareOI"},
                                 {"compareType", kCompareType},
                                 {"opDisplayName", kString},
                                 {"opName", kString},
                                 {"result"}}));
  }
  return classes;
}

/// What an initialised function holds on to. It means nothing here, but has to be read past.
Classes function_state() {
  const auto timestamp =
      Fields{{"bytesEmpty", "boolean"},    {"currentBytes", "[B"}, {"externalBytes", "[B"},
             {"internalBytes", "[B"},      {"offset", "int"},      {"timestamp"},
             {"timestampEmpty", "boolean"}};
  Classes classes = {
      java("[Lorg.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;", Form::kArray),
      java("org.apache.hadoop.io.BooleanWritable", {{"value", "boolean"}}),
      java("org.apache.hadoop.io.IntWritable", {{"value", "int"}}),
      java("org.apache.hadoop.io.LongWritable", {{"value", "long"}}),
      java("org.apache.hadoop.io.Text", {{"bytes", "[B"}, {"length", "int"}}, kHive1, kHive4),
      java("org.apache.hadoop.io.Text", {{"bytes", "[B"}, {"length", "int"}, {"textLength", "int"}},
           kHive4Hadoop34),
      hive("serde2.io.ByteWritable", {{"value", "byte"}}),
      hive("serde2.io.ShortWritable", {{"value", "short"}}),
      hive("serde2.io.DoubleWritable", {{"value", "double"}}),
      hive("serde2.io.HiveCharWritable", {{"value"}}, kHive1, kHive3),
      hive("serde2.io.HiveCharWritable", {{"charLength", "int"}, {"value"}}, kHive4),
      hive("serde2.io.HiveVarcharWritable", {{"value"}}, kHive1, kHive3),
      hive("serde2.io.HiveVarcharWritable", {{"charLength", "int"}, {"value"}}, kHive4),
      hive("serde2.io.DateWritable", {{"daysSinceEpoch", "int"}}),
      hive("serde2.io.DateWritableV2", {{"date"}}, kHive3),
      hive("serde2.io.TimestampWritable", timestamp),
      hive("serde2.io.TimestampWritableV2", timestamp, kHive3),
      java(kDecimalWritable,
           decimal_fields({{"internalScratchBuffer", "[B"},
                           {"internalScratchLongs", "[J"},
                           {"isSet", "boolean"}}),
           kHive2),
  };
  for (const std::string_view type :
       {"Boolean", "Byte", "Short", "Int", "Long", "Double", "String", "HiveChar", "HiveVarchar",
        "HiveDecimal", "Date", "Timestamp"}) {
    const auto name = [&](std::string_view kind) {
      return absl::StrCat("serde2.objectinspector.primitive.", kind, type, "ObjectInspector");
    };
    const Field value = {"value", type == "HiveDecimal" ? kDecimalWritable : ""};
    classes.push_back(hive(name("Java"), {{"typeInfo"}}));
    classes.push_back(hive(name("Writable"), {{"typeInfo"}}));
    classes.push_back(hive(name("WritableConstant"), {{"typeInfo"}, value}));
  }
  return classes;
}

}  // namespace

std::string_view Class::simple_name() const {
  return std::string_view(name).substr(name.find_last_of(".$") + 1);
}

const Class* find_class(Generation generation, std::string_view name) {
  static const std::array kGroups = {values(), nodes_and_types(), functions(), function_state()};
  static const auto kByName = [] {
    std::unordered_multimap<std::string_view, const Class*> by_name;
    for (const Classes& group : kGroups) {
      for (const Class& type : group) by_name.emplace(type.name, &type);
    }
    return by_name;
  }();
  for (auto [entry, end] = kByName.equal_range(name); entry != end; ++entry) {
    if (entry->second->first <= generation && generation <= entry->second->last)
      return entry->second;
  }
  return nullptr;
}

std::string_view registered_class(Generation generation, std::uint64_t id) {
  // Kryo's own come first. Kryo 5 has no entry for `void`, so the later ones do not hold there.
  constexpr auto kFirst = std::to_array<std::string_view>(
      {"int", kString, "float", "boolean", "byte", "char", "short", "long", "double", "void",
       "java.sql.Date", "java.sql.Timestamp"});
  constexpr size_t kPrimitives = 9;
  if (id < (has_kryo5(generation) ? kPrimitives : kFirst.size())) return kFirst[id];
  if (generation != kHive1 && id == (generation == kHive3 ? 14U : 13U)) return kArraysAsList;
  return {};
}

}  // namespace skep::kryo
