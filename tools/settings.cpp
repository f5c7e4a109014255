#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <iostream>

#include "command.h"
#include "print.h"
#include "security/download.h"
#include "sql/driver.h"

namespace skep::tools {
namespace {

void print_reference() {
  std::cout << "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : setting_table()) {
    std::cout << "| `" << absl::StrJoin(setting.keys, "`, `") << "` | " << setting.type_name()
              << " | "
              << (setting.default_value.empty() ? ""
                                                : absl::StrCat("`", setting.default_value, "`"))
              << " | " << setting.meaning
              << (setting.exposure == Exposure::kConnection ? " Per connection." : "") << " |\n";
  }
}

}  // namespace

int settings(const Arguments& arguments) {
  if (arguments.markdown) {
    print_reference();
    return 0;
  }
  Settings loaded = Settings::load(arguments.flags);
  loaded.store = sql::without_secrets(loaded.store);
  for (std::string& url : loaded.jwks_urls) url = security::url_for_messages(url);
  for (const Setting& setting : setting_table()) {
    print_rows({{absl::StrCat(setting.keys.front(), "=", setting.text(loaded))}});
  }
  return 0;
}

}  // namespace skep::tools
