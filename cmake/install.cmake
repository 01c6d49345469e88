# Installs the headers, the libraries, the CMake package and the .pc files. The result can be moved.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tickwork)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tickwork")

set(left_out "")
foreach(header IN LISTS tickwork_absent_headers)
    list(APPEND left_out PATTERN ${header} EXCLUDE)
endforeach()
install(DIRECTORY include/tickwork TYPE INCLUDE FILES_MATCHING PATTERN "*.h" PATTERN "*.hpp"
    ${left_out})
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/tickwork")

function(tickwork_install_library name)
    install(TARGETS ${name}-static EXPORT ${name})
    if(tickwork_has_shared)
        install(TARGETS ${name}-shared EXPORT ${name})
    endif()
    install(EXPORT ${name} NAMESPACE tickwork:: FILE ${name}-targets.cmake
        DESTINATION "${package_dir}")
endfunction()

tickwork_install_library(tickwork)

write_basic_package_version_file(tickwork-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/tickwork-config.cmake.in tickwork-config.cmake @ONLY)
install(FILES cmake/tickwork-dependency.cmake "${PROJECT_BINARY_DIR}/tickwork-config.cmake"
    "${PROJECT_BINARY_DIR}/tickwork-config-version.cmake"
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
if(tickwork_pthreads)
    set(pc_threads -pthread)
endif()
configure_file(cmake/tickwork.pc.in tickwork.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tickwork.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

function(tickwork_install_module module)
    set(name tickwork-${module})
    # Its own run path finds the libraries beside it, wherever the prefix is moved.
    if(APPLE)
        set_property(TARGET ${name}-shared APPEND PROPERTY INSTALL_RPATH @loader_path)
    else()
        set_property(TARGET ${name}-shared APPEND PROPERTY INSTALL_RPATH $ORIGIN)
    endif()
    tickwork_install_library(${name})

    set(description "${tickwork_${module}_description}")
    set(wanted_targets ${tickwork_${module}_uses})
    list(TRANSFORM wanted_targets PREPEND tickwork- OUTPUT_VARIABLE pc_requires)
    list(APPEND pc_requires tickwork)
    list(JOIN pc_requires " " pc_requires)
    foreach(need IN LISTS tickwork_${module}_needs)
        list(JOIN tickwork_${need}_search " " search)
        string(APPEND find_dependencies "tickwork_find_dependency(${need} ${search})\n")
        list(APPEND wanted_targets dependency-${need})
        if(tickwork_${need}_pc)
            string(APPEND pc_private_requires " ${tickwork_${need}_pc}")
        else()
            string(APPEND pc_private_libs " ${tickwork_${need}_link}")
        endif()
    endforeach()

    if(MSVC) # where -l finds the DLL
        string(TOUPPER -DTKW_DLL_${module} pc_import)
    endif()

    configure_file(cmake/tickwork-module.cmake.in ${name}.cmake @ONLY)
    configure_file(cmake/tickwork-module.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.cmake" DESTINATION "${package_dir}")
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

foreach(module IN LISTS tickwork_modules)
    tickwork_install_module(${module})
endforeach()
