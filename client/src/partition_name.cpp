#include <skep/partition_name.h>

#include <skep/error.h>

#include <algorithm>
#include <charconv>

namespace skep {
namespace {

bool needs_escape(unsigned char byte) {
  constexpr std::string_view kReserved = R"("#%'*/:=?\{[]^)";
  return byte < 0x20 || byte == 0x7F ||
         kReserved.find(static_cast<char>(byte)) != std::string_view::npos;
}

Error count_mismatch(const std::vector<hms::FieldSchema>& keys,
                     const std::vector<std::string>& values) {
  std::string message = "Invalid partition key & values; keys [";
  for (const auto& key : keys) message += key.name + ", ";
  message += "], values [";
  for (const auto& value : values) message += value + ", ";
  return {ErrorKind::kFailed, message + "]"};
}

}  // namespace

std::string escape_partition_text(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string escaped;
  escaped.reserve(text.size());
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (needs_escape(byte)) {
      escaped += {'%', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    } else {
      escaped += character;
    }
  }
  return escaped;
}

std::string unescape_partition_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      at += 2;
    } else {
      plain += text[at];
    }
  }
  return plain;
}

std::string partition_name(const std::vector<hms::FieldSchema>& keys,
                           const std::vector<std::string>& values) {
  if (keys.empty() || keys.size() != values.size()) throw count_mismatch(keys, values);
  std::string name;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i > 0) name += '/';
    name += escape_partition_text(keys[i].name);
    name += '=';
    name += escape_partition_text(values[i].empty() ? kDefaultPartition : values[i]);
  }
  return name;
}

std::vector<std::pair<std::string, std::string>> parse_partition_name(std::string_view name) {
  std::vector<std::pair<std::string, std::string>> parts;
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    const size_t equals = part.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      throw Error(ErrorKind::kFailed, "Partition name is invalid. " + std::string(name));
    }
    parts.emplace_back(unescape_partition_text(part.substr(0, equals)),
                       unescape_partition_text(part.substr(equals + 1)));
  }
  return parts;
}

}  // namespace skep
