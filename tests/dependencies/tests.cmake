find_library(STATIC_LIBPNG libpng16.a)
mark_as_advanced(STATIC_LIBPNG)
if(STATIC_LIBPNG AND NOT TICKWORK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    tickwork_add_test(dependencies "${CMAKE_CTEST_COMMAND}" --build-and-test
        "${CMAKE_CURRENT_LIST_DIR}" dependencies --build-generator "${CMAKE_GENERATOR}"
        --build-options "-DARCHIVE=${STATIC_LIBPNG}" "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
        --test-command reader)
endif()
