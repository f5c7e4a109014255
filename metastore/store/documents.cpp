#include "store/documents.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <simdjson.h>

#include <cmath>
#include <ranges>

#include "base/error.h"
#include "model/parameters.h"
#include "store/document_fields.h"

namespace skep::store {
namespace {

using simdjson::dom::element;

template <class Value>
concept Integer = std::is_integral_v<Value> || std::is_enum_v<Value>;

class Encoder {
 public:
  std::string finish() {
    const std::string_view document = json_.view().value();
    require_utf8(document);
    return std::string(document);
  }

  template <class Value>
  void member(std::string_view name, const Value& value, bool is_present) {
    if (!is_present) return;
    separate();
    json_.escape_and_append_with_quotes(name);
    json_.append_colon();
    write(value);
  }

  void bytes(std::string_view name, const std::string& value, bool is_present) {
    if (is_present) member(name, absl::Base64Escape(value), true);
  }

  template <class Value>
  void write(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      json_.escape_and_append_with_quotes(std::string_view(value));
    } else if constexpr (std::is_same_v<Value, bool>) {
      json_.append(value);
    } else if constexpr (Integer<Value>) {
      json_.append(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_same_v<Value, double>) {
      // JSON has no numbers for these.
      std::isfinite(value) ? json_.append(value) : write(absl::StrCat(value));
    } else if constexpr (std::is_same_v<Value, Parameters>) {
      enclose('{', '}', [&] {
        for (const auto& [key, text] : value) member(key, text, true);
      });
    } else if constexpr (std::ranges::range<Value>) {
      enclose('[', ']', [&] {
        for (const auto& entry : value) item(entry);
      });
    } else if constexpr (requires { value.has_value(); }) {
      if (value) write(*value);
    } else if constexpr (requires { value.second; }) {
      enclose('[', ']', [&] {
        item(value.first);
        item(value.second);
      });
    } else {
      enclose('{', '}', [&] { fields(*this, value); });
    }
  }

 private:
  void separate() {
    if (!std::exchange(is_first_, false)) json_.append_comma();
  }

  void item(const auto& value) {
    separate();
    write(value);
  }

  void enclose(char open, char close, const auto& write_contents) {
    json_.append(open);
    is_first_ = true;
    write_contents();
    is_first_ = false;
    json_.append(close);
  }

  simdjson::builder::string_builder json_;
  bool is_first_ = true;
};

template <class Value>
void read(element json, Value& value);

struct Decoder {
  template <class Value>
  bool member(std::string_view name, Value& value, bool /*is_present*/) {
    element found;
    if (object[name].get(found) != simdjson::SUCCESS) return false;
    read(found, value);
    return true;
  }

  bool bytes(std::string_view name, std::string& value, bool /*is_present*/) {
    std::string encoded;
    return member(name, encoded, true) && absl::Base64Unescape(encoded, &value);
  }

  simdjson::dom::object object;
};

template <class Item>
void read_items(simdjson::dom::array json, std::vector<Item>& items) {
  items.reserve(json.size());
  for (const element item : json) read(item, items.emplace_back());
}

void read_items(simdjson::dom::array json, std::set<std::string>& items) {
  for (const element item : json) items.emplace(item.get_string().value());
}

template <class Key>
void read_items(simdjson::dom::array json, std::map<Key, std::string>& items) {
  for (const element pair : json) {
    Key key;
    read(pair.at(0).value(), key);
    read(pair.at(1).value(), items[key]);
  }
}

template <class Value>
void read(element json, Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    value = json.get_string().value();
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = json.get_bool().value();
  } else if constexpr (Integer<Value>) {
    value = static_cast<Value>(json.get_int64().value());
  } else if constexpr (std::is_same_v<Value, double>) {
    if (!json.is_string() || !absl::SimpleAtod(json.get_string().value(), &value)) {
      value = json.get_double().value();
    }
  } else if constexpr (std::is_same_v<Value, Parameters>) {
    value.clear();
    const simdjson::dom::object object = json.get_object().value();
    for (const auto [key, text] : object) {
      value.emplace_hint(value.end(), key, text.get_string().value());
    }
  } else if constexpr (std::ranges::range<Value>) {
    value.clear();
    read_items(json.get_array().value(), value);
  } else if constexpr (requires { value.has_value(); }) {
    read(json, value.emplace());
  } else {
    Decoder decoder{json.get_object().value()};
    fields(decoder, value);
  }
}

/// `use` must not parse another.
void parse(std::string_view document, absl::FunctionRef<void(element)> use) {
  // A parser keeps memory in proportion to its largest document, and there is one for each thread.
  constexpr size_t kSmallBytes = 1024;
  thread_local simdjson::dom::parser for_small;
  try {
    if (document.size() <= kSmallBytes) {
      use(for_small.parse(document.data(), document.size()).value());
    } else {
      simdjson::dom::parser for_large;
      use(for_large.parse(document.data(), document.size()).value());
    }
  } catch (const simdjson::simdjson_error& error) {
    fail(ErrorKind::kFailed, "the store holds a damaged document: ", error.what());
  }
}

}  // namespace

void require_utf8(std::string_view text) {
  if (!simdjson::validate_utf8(text))
    fail(ErrorKind::kInvalidObject, "The object holds text that is not UTF-8");
}

template <class Value>
std::string to_document(const Value& value) {
  Encoder encoder;
  encoder.write(value);
  return encoder.finish();
}

template <class Value>
void from_document(std::string_view document, Value& value) {
  parse(document, [&](element json) { read(json, value); });
}

void visit_texts(std::string_view document,
                 absl::FunctionRef<void(std::span<const std::string_view>)> visit) {
  parse(document, [&](element json) {
    absl::InlinedVector<std::string_view, 32> texts;
    if (simdjson::dom::object members; json.get(members) == simdjson::SUCCESS) {
      for (const auto [key, text] : members) {
        texts.push_back(key);
        texts.push_back(text.get_string().value());
      }
    } else {
      const simdjson::dom::array items = json.get_array().value();
      for (const element item : items) texts.push_back(item.get_string().value());
    }
    visit(texts);
  });
}

#define SKEP_DOCUMENT(Type)                      \
  template std::string to_document(const Type&); \
  template void from_document(std::string_view, std::type_identity_t<Type>&)

SKEP_DOCUMENT(Parameters);
SKEP_DOCUMENT(std::vector<std::string>);
SKEP_DOCUMENT(std::vector<hms::FieldSchema>);
SKEP_DOCUMENT(ConstraintColumn);
SKEP_DOCUMENT(EventDetails);
SKEP_DOCUMENT(hms::Catalog);
SKEP_DOCUMENT(hms::ColumnStatisticsObj);
SKEP_DOCUMENT(hms::Database);
SKEP_DOCUMENT(hms::Function);
SKEP_DOCUMENT(hms::LockRequest);
SKEP_DOCUMENT(hms::OpenTxnRequest);
SKEP_DOCUMENT(hms::PrivilegeGrantInfo);
SKEP_DOCUMENT(hms::Role);
SKEP_DOCUMENT(hms::RolePrincipalGrant);
SKEP_DOCUMENT(hms::StorageDescriptor);
SKEP_DOCUMENT(hms::Table);

}  // namespace skep::store
