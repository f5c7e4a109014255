# The component `server`: the programs, and everything that they load but the C library.
# packaging/archive.py installs it and makes the archive.
#
# The targets are installed as plain files. For install(TARGETS), CMake would pad their search path
# in the build directory with an empty entry, which the loader reads as the working directory.
set(server COMPONENT server EXCLUDE_FROM_ALL)
set(environment ${CMAKE_PREFIX_PATH})

install(DIRECTORY ${PROJECT_BINARY_DIR}/compat DESTINATION . ${server})
install(PROGRAMS $<TARGET_FILE:skep> $<TARGET_FILE:skep-sql> DESTINATION bin ${server})
install(FILES $<TARGET_FILE:skep_arrow> $<TARGET_FILE:skep_http> DESTINATION lib/skep ${server})
install(DIRECTORY ${environment}/share/terminfo ${environment}/share/zoneinfo
        DESTINATION lib/skep ${server})
install(FILES packaging/hive-site.xml packaging/skep.service DESTINATION share/skep ${server})
install(DIRECTORY docs examples DESTINATION share/doc/skep ${server})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/skep ${server})

configure_file(cmake/Bundle.cmake.in Bundle.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/Bundle.cmake ${server})
