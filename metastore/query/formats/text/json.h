#pragma once

#include <memory>
#include <string_view>

#include "query/formats/text/line_format.h"

namespace skep::query {

inline constexpr std::string_view kOpenxSerde = "org.openx.data.jsonserde.JsonSerDe";

std::unique_ptr<LinePrinter> json_printer(const Layout& layout);

}  // namespace skep::query
