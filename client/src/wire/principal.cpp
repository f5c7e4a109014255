#include <skep/wire/principal.h>

#include <skep/error.h>

#include <algorithm>
#include <cctype>

namespace skep::wire {

Principal Principal::parse(std::string_view text) {
  Principal principal{.components = {""}};
  const size_t at = text.find('@');
  for (const char character : text.substr(0, at)) {
    if (character == '/') {
      principal.components.emplace_back();
    } else {
      principal.components.back() += character;
    }
  }
  if (at != std::string_view::npos) principal.realm = text.substr(at + 1);
  if (std::ranges::count(principal.components, "") > 0 || std::ranges::count(text, '\\') > 0 ||
      std::ranges::count(text, '@') != (principal.realm.empty() ? 0 : 1)) {
    throw Error(ErrorKind::kInvalidInput, "'" + std::string(text) + "' is not a Kerberos name");
  }
  return principal;
}

Principal Principal::of_service(std::string_view text, std::string host) {
  Principal principal = parse(text);
  if (principal.components.size() != 2) {
    throw Error(ErrorKind::kInvalidInput,
                "the principal " + std::string(text) + " is not of the form SERVICE/HOST@REALM");
  }
  for (char& letter : host)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (principal.components[1] == "_HOST") principal.components[1] = std::move(host);
  return principal;
}

std::string Principal::text() const {
  std::string joined;
  for (const std::string& component : components) joined += (joined.empty() ? "" : "/") + component;
  return realm.empty() ? joined : joined + "@" + realm;
}

}  // namespace skep::wire
