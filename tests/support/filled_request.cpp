#include "support/filled_request.h"

#include <re2/re2.h>

#include <filesystem>

#include <fstream>
#include <set>
#include "model/encoding.h"

namespace skep::test {
namespace {

using apache::thrift::protocol::TType;
using enum apache::thrift::protocol::TType;

std::vector<RequestFiller::Field> fields_in(std::string_view text) {
  static const RE2 kField(R"((\d+): (?:optional )?([\w.]+(?:<.*?>+)?) (\w+))");
  std::vector<RequestFiller::Field> fields;
  for (RequestFiller::Field field{};
       RE2::FindAndConsume(&text, kField, &field.id, &field.type, &field.name);) {
    RE2::GlobalReplace(&field.type, R"(\w+\.)", "");
    fields.push_back(field);
  }
  return fields;
}

class Writer {
 public:
  Writer(const RequestFiller::Structs& structs, const Filling& filling, Encoder::Protocol& out)
      : structs_(structs), filling_(filling), out_(out) {}

  void write_struct(const std::string& name) {
    // A struct that holds its own kind ends there.
    if (open_.insert(name).second) {
      for (const auto& field : structs_.at(name)) {
        out_.writeFieldBegin("", type_of(field.type), field.id);
        write(field.type, field.name);
      }
      open_.erase(name);
    }
    out_.writeFieldStop();
  }

 private:
  [[nodiscard]] TType type_of(const std::string& type) const {
    static const std::map<std::string, TType> kPlain = {
        {"string", T_STRING}, {"binary", T_STRING}, {"bool", T_BOOL},     {"i8", T_BYTE},
        {"i16", T_I16},       {"i64", T_I64},       {"double", T_DOUBLE}, {"list", T_LIST},
        {"set", T_SET},       {"map", T_MAP}};
    if (const auto plain = kPlain.find(type.substr(0, type.find('<'))); plain != kPlain.end())
      return plain->second;
    return structs_.contains(type) ? T_STRUCT : T_I32;
  }

  void write(const std::string& type, const std::string& name) {
    const std::int64_t number = filling_.numbers.contains(name) ? filling_.numbers.at(name) : 1;
    const std::string inner = type.substr(type.find('<') + 1, type.size() - type.find('<') - 2);
    switch (type_of(type)) {
      case T_STRING:
        out_.writeString(filling_.strings.contains(name) ? filling_.strings.at(name) : "x");
        break;
      case T_BOOL:
        out_.writeBool(false);
        break;
      case T_BYTE:
        out_.writeByte(1);
        break;
      case T_I16:
        out_.writeI16(1);
        break;
      case T_I64:
        out_.writeI64(number);
        break;
      case T_DOUBLE:
        out_.writeDouble(1);
        break;
      case T_STRUCT:
        write_struct(type);
        break;
      case T_LIST:
      case T_SET:
        out_.writeListBegin(type_of(inner), 1);
        write(inner, name);
        break;
      case T_MAP:
        out_.writeMapBegin(T_STRING, T_STRING, 0);
        break;
      default:
        out_.writeI32(static_cast<std::int32_t>(number));
    }
  }

  const RequestFiller::Structs& structs_;
  const Filling& filling_;
  Encoder::Protocol& out_;
  std::set<std::string> open_;
};

}  // namespace

RequestFiller::RequestFiller() {
  for (const auto& file : std::filesystem::directory_iterator(SKEP_SOURCE_DIR "/idl")) {
    if (file.path().extension() != ".thrift") continue;
    std::string text;
    std::getline(std::ifstream(file.path()), text, '\0');
    RE2::GlobalReplace(&text, "//.*", "");
    for (const char* pattern : {R"((?:struct|union) (\w+) \{([^}]*)\})", R"((\w+)\(([^)]*)\))"}) {
      const RE2 declaration(pattern);
      std::string_view rest = text;
      for (std::string name, body; RE2::FindAndConsume(&rest, declaration, &name, &body);)
        structs_[name] = fields_in(body);
    }
  }
}

std::string RequestFiller::request(const std::string& method, const Filling& filling) const {
  Encoder encoder;
  encoder.protocol().writeMessageBegin(method, apache::thrift::protocol::T_CALL, 1);
  Writer(structs_, filling, encoder.protocol()).write_struct(method);
  return std::string(encoder.bytes());
}

Filling aimed_at(const std::string& database, const std::string& table) {
  Filling filling;
  for (const char* field :
       {"db", "dbName", "dbname", "name", "source_db", "dest_db", "parentDbName"})
    filling.strings[field] = database;
  for (const char* field : {"table", "tblName", "tableName", "tablename", "objectName",
                            "source_table", "dest_table", "parentTblName"})
    filling.strings[field] = table;
  for (const char* field : {"catName", "catalogName"}) filling.strings[field] = "hive";
  for (const char* field : {"tableType", "location"}) filling.strings[field] = "";
  filling.strings["tablesUsed"] = database + "." + table;
  return filling;
}

}  // namespace skep::test
