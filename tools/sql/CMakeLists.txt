pkg_check_modules(Edit REQUIRED IMPORTED_TARGET libedit)

# A program of its own, so that the metastore does not load DuckDB. `skep sql` and
# `skep hiveserver2` start it.
skep_executable(skep-sql
  SOURCES completion.cpp console.cpp main.cpp prompt.cpp shell.cpp signals.cpp
  LINK skep_command skep_hiveserver2_command skep_query_session PkgConfig::Edit)
target_include_directories(skep-sql PRIVATE ..)
add_dependencies(skep skep-sql)
