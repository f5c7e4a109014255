// `xpath` and its relatives.

#include <pugixml.hpp>

#include "base/error.h"
#include "base/text.h"
#include "query/functions/kernels.h"
#include "query/functions/text/text.h"
#include "query/value/convert.h"

namespace skep::query::strings {
namespace {

constexpr int kDeepest = 500;

/// Refuses what Java's XPath sees in another way than pugixml's does.
class Inspection : public pugi::xml_tree_walker {
 public:
  explicit Inspection(std::string_view path) : path_(path) {}

  bool for_each(pugi::xml_node& node) override {
    const auto is_text = [](pugi::xml_node other) {
      return other.type() == pugi::node_pcdata || other.type() == pugi::node_cdata;
    };
    const auto has_prefix = [](const auto& named) {
      return std::string_view(named.name()).find(':') != std::string_view::npos;
    };
    if (depth() > kDeepest) refuse("elements nested so deeply");
    if (node.type() == pugi::node_doctype) refuse("a DOCTYPE");
    if (is_text(node) && is_text(node.next_sibling())) refuse("CDATA beside other text");
    if (node.type() == pugi::node_cdata && path_.find("//text()") != std::string_view::npos) {
      refuse("CDATA under //text()");
    }
    if (has_prefix(node) || !node.find_attribute(has_prefix).empty()) refuse("namespace prefixes");
    return true;
  }

 private:
  [[noreturn]] static void refuse(std::string_view what) {
    fail(ErrorKind::kUnsupported, "xpath does not support XML with ", what);
  }

  std::string_view path_;
};

void load(pugi::xml_document& document, std::string_view xml, std::string_view path) {
  constexpr unsigned kEverything = pugi::parse_default | pugi::parse_ws_pcdata |
                                   pugi::parse_comments | pugi::parse_pi | pugi::parse_doctype;
  const auto result =
      document.load_buffer(xml.data(), xml.size(), kEverything, pugi::encoding_utf8);
  if (!result) fail(ErrorKind::kInvalidInput, "xpath cannot read its XML: ", result.description());
  Inspection inspection(path);
  document.traverse(inspection);
}

/// An element has no value of its own.
Value node_values(const pugi::xpath_node_set& nodes) {
  Value::List values;
  for (const pugi::xpath_node& found : nodes) {
    if (!found.attribute().empty()) {
      values.push_back({std::string(found.attribute().value())});
    } else if (found.node().type() > pugi::node_element) {
      values.push_back({std::string(found.node().value())});
    }
  }
  return {std::move(values)};
}

Value evaluated(const pugi::xpath_query& query, const pugi::xml_document& document,
                const Type& type) {
  if (type.kind == Kind::kBoolean) return {query.evaluate_boolean(document)};
  if (type.is_number()) return convert({query.evaluate_number(document)}, Kind::kDouble, type);
  if (type.kind == Kind::kArray) {
    pugi::xpath_node_set nodes = query.evaluate_node_set(document);
    nodes.sort();
    return node_values(nodes);
  }
  std::string text = query.evaluate_string(document);
  if (query.return_type() == pugi::xpath_type_number && text.size() > 15) {
    fail(ErrorKind::kUnsupported, "xpath_string cannot print so long a number; use xpath_double");
  }
  return {std::move(text)};
}

Term xpath_as(const Call& call, const Type& type) {
  call.expect(2);
  return row_function(call, type, {call.as_text(0), call.as_text(1)},
                      [type](std::string_view xml, std::string_view path) -> Value {
                        if (xml.empty() || path.empty()) {
                          return type.kind == Kind::kArray ? Value{Value::List{}} : Value{};
                        }
                        pugi::xml_document document;
                        load(document, xml, path);
                        try {
                          return evaluated(pugi::xpath_query(std::string(path).c_str()), document,
                                           type);
                        } catch (const pugi::xpath_exception& error) {
                          fail(ErrorKind::kInvalidInput, "cannot use the XPath '", printable(path),
                               "': ", error.what());
                        }
                      });
}

template <Kind kResult>
Term xpath(const Call& call) {
  return xpath_as(call, kResult);
}

}  // namespace

std::vector<Function> xpath_functions() {
  return {
      {"xpath", "xpath(xml, path) - the values of the text nodes and attributes found",
       [](const Call& call) { return xpath_as(call, Type::array(Kind::kString)); }},
      {"xpath_string", "xpath_string(xml, path) - the first node's text", xpath<Kind::kString>},
      {"xpath_boolean", "xpath_boolean(xml, path) - whether it holds", xpath<Kind::kBoolean>},
      {"xpath_short", "xpath_short(xml, path) - its value as a smallint", xpath<Kind::kSmallint>},
      {"xpath_int", "xpath_int(xml, path) - its value as an int", xpath<Kind::kInt>},
      {"xpath_long", "xpath_long(xml, path) - its value as a bigint", xpath<Kind::kBigint>},
      {"xpath_float", "xpath_float(xml, path) - its value as a float", xpath<Kind::kFloat>},
      {"xpath_double xpath_number", "xpath_double(xml, path) - its value as a double",
       xpath<Kind::kDouble>},
  };
}

}  // namespace skep::query::strings
