# The native build's share of `./dev cross`.

add_executable(golden golden.c setup.c ../support/playground.c
    "${PROJECT_SOURCE_DIR}/src/2d/space/motion.c" "${PROJECT_SOURCE_DIR}/src/2d/space/transform.c")
target_include_directories(golden PRIVATE .. "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(golden PRIVATE tickwork::static ${tickwork_libm})
tickwork_add_test(golden "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:golden>
    "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/golden.expected"
    -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
tickwork_mark_threaded(golden)
