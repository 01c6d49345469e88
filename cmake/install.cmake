# Installs the headers, both libraries, the CMake package and tickwork.pc. The result can be moved.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tickwork)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tickwork")

install(DIRECTORY include/tickwork TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/tickwork")
install(TARGETS tickwork-static tickwork-shared EXPORT tickwork)
install(EXPORT tickwork NAMESPACE tickwork:: FILE tickwork-targets.cmake
    DESTINATION "${package_dir}")

write_basic_package_version_file(tickwork-config-version.cmake
    COMPATIBILITY ${tickwork_compatibility})
install(FILES cmake/tickwork-config.cmake "${PROJECT_BINARY_DIR}/tickwork-config-version.cmake"
    DESTINATION "${package_dir}")

if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" OR IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
    set(tickwork_relocatable OFF)
    set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
    set(pc_libdir "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(pc_includedir "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
else()
    set(tickwork_relocatable ON)
    string(REGEX REPLACE "[^/]+" ".." way_up "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    set(pc_prefix "\${pcfiledir}/${way_up}")
    set(pc_libdir "\${prefix}/${CMAKE_INSTALL_LIBDIR}")
    set(pc_includedir "\${prefix}/${CMAKE_INSTALL_INCLUDEDIR}")
endif()

# Whether the C library holds the threads is a fact about the user's machine, not the builder's.
set(pc_threads "")
if(NOT WIN32)
    set(pc_threads -pthread)
endif()
configure_file(cmake/tickwork.pc.in tickwork.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tickwork.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
