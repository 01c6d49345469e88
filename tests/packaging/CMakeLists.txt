# Each test uses Tickwork from a temporary folder: most of them, an installed and moved copy.

list(TRANSFORM tickwork_modules PREPEND module_ OUTPUT_VARIABLE module_cases)
if(TICKWORK_APPS AND TARGET tickwork::scene AND TARGET tickwork::2d)
    list(APPEND module_cases command)
endif()
foreach(case find_package_static find_package_shared find_package_cpp add_subdirectory
        fetch_content cpack two_files pkg_config_shared pkg_config_static exports readme
        ${module_cases})
    tickwork_add_test(packaging_${case} "${CMAKE_COMMAND}"
        -DCASE=${case}
        -DCONFIG=$<CONFIG>
        "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
        "-DBUILD_DIR=${PROJECT_BINARY_DIR}"
        "-DBINDIR=${CMAKE_INSTALL_BINDIR}"
        "-DLIBDIR=${CMAKE_INSTALL_LIBDIR}"
        -DSHARED_LIBRARY=$<TARGET_LINKER_FILE_NAME:tickwork-shared>
        -DVERSION=${PROJECT_VERSION}
        "-DGENERATOR=${CMAKE_GENERATOR}"
        "-DCC=${CMAKE_C_COMPILER}"
        "-DCXX=${CMAKE_CXX_COMPILER}"
        "-DCPACK=${CMAKE_CPACK_COMMAND}"
        "-DNM=${CMAKE_NM}"
        "-DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/cases.cmake")
endforeach()
