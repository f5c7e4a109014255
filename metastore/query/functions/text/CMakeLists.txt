find_package(pugixml REQUIRED GLOBAL)
pkg_check_modules(TextLibraries REQUIRED IMPORTED_TARGET GLOBAL icu-uc libpcre2-8>=10.43)
target_sources(skep_query_functions PRIVATE
  decimal_format.cpp digests.cpp digits.cpp editing.cpp encodings.cpp hash.cpp
  json_path.cpp json_tree.cpp masks.cpp matching.cpp measuring.cpp printf.cpp regex.cpp
  regex_syntax.cpp text.cpp url.cpp xpath.cpp)
target_link_libraries(skep_query_functions PRIVATE OpenSSL::Crypto PkgConfig::TextLibraries
                      pugixml::pugixml re2::re2 ZLIB::ZLIB)
