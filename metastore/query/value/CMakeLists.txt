find_package(ICU REQUIRED COMPONENTS uc i18n)
skep_library(query_value
  SOURCES calendar.cpp convert.cpp java_string.cpp numbers.cpp order.cpp print.cpp time_zone.cpp
          type.cpp
  PUBLIC skep_base absl::time
  PRIVATE absl::str_format ICU::uc ICU::i18n)
