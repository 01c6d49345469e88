target_link_libraries(test_sdl_window PRIVATE tickwork-2d-test-support)

# Mesa keeps memory to the end, in libraries that are gone by the time a leak could be named. The
# tests' allocator still checks Tickwork's own.
set(environment "LIBGL_ALWAYS_SOFTWARE=1;LSAN_OPTIONS=detect_leaks=0")
set_tests_properties(test_sdl_window PROPERTIES ENVIRONMENT "${environment}")

find_program(XVFB_EXECUTABLE Xvfb)
find_program(XDOTOOL_EXECUTABLE xdotool)
if(TICKWORK_EXAMPLES AND XVFB_EXECUTABLE AND XDOTOOL_EXECUTABLE)
    tickwork_add_test(real_window "${CMAKE_CURRENT_LIST_DIR}/real_window.sh" $<TARGET_FILE:example_paddle>)
    set_tests_properties(real_window PROPERTIES ENVIRONMENT "${environment}")
endif()
