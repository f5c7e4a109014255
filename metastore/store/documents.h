#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <string_view>

// The JSON in the store's columns. Members have the names that the Thrift structs give them, and
// an unset optional field has no member. `document_fields.h` lists what each document holds.
namespace skep::store {

/// For text that is stored outside a document.
void require_utf8(std::string_view text);

/// Throws if any text in `value` is not UTF-8.
template <class Value>
std::string to_document(const Value& value);

/// Fills in the fields that the document holds, and leaves the others alone.
template <class Value>
void from_document(std::string_view document, Value& value);

/// Without copies: the strings of a list, or the keys and values of parameters in turn.
void visit_texts(std::string_view document,
                 absl::FunctionRef<void(std::span<const std::string_view>)> visit);

}  // namespace skep::store
