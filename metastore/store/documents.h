#pragma once

#include <string>
#include <string_view>

// The JSON in the store's columns. Members have the names that the Thrift structs give them, and
// an unset optional field has no member. `document_fields.h` lists what each document holds.
namespace skep::store {

/// Throws if any text in `value` is not UTF-8.
template <class Value>
std::string to_document(const Value& value);

/// Fills in the fields that the document holds, and leaves the others alone.
template <class Value>
void from_document(std::string_view document, Value& value);

}  // namespace skep::store
