find_package(absl REQUIRED)
find_package(Arrow REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(re2 REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(MariaDB REQUIRED IMPORTED_TARGET GLOBAL libmariadb>=3.4)
pkg_check_modules(PostgreSQL REQUIRED IMPORTED_TARGET GLOBAL libpq>=17)
pkg_check_modules(SQLite REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.38)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Each layer links only to those above it in this list.
foreach(layer base model sql store warehouse catalog cache security rpc server monitor transfer query
              hs2)
  add_subdirectory(${layer})
endforeach()
