# Installs the client library for find_package(Skep), as the component `client`. Nothing installed
# names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Skep)
set_target_properties(skep_client PROPERTIES EXPORT_NAME client)
set_target_properties(skep_idl PROPERTIES EXPORT_NAME idl)

install(TARGETS skep_client skep_idl EXPORT SkepTargets
        ARCHIVE COMPONENT client
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY client/include/skep ${PROJECT_BINARY_DIR}/generated/skep
        TYPE INCLUDE COMPONENT client FILES_MATCHING PATTERN "*.h")
install(EXPORT SkepTargets NAMESPACE Skep:: DESTINATION ${package_directory} COMPONENT client)

configure_file(cmake/SkepConfig.cmake.in SkepConfig.cmake @ONLY)
write_basic_package_version_file(SkepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/SkepConfig.cmake ${PROJECT_BINARY_DIR}/SkepConfigVersion.cmake
        DESTINATION ${package_directory} COMPONENT client)
