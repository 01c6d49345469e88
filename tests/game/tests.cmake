add_test_programs("${CMAKE_CURRENT_LIST_DIR}" second-hand-game tickwork::2d)

tickwork_add_test(game_command "${CMAKE_CURRENT_LIST_DIR}/command.sh" $<TARGET_FILE:second-hand>)
set(scripts game_command)
if(XVFB_EXECUTABLE AND XDOTOOL_EXECUTABLE)
    tickwork_add_test(game_window "${CMAKE_CURRENT_LIST_DIR}/window.sh" $<TARGET_FILE:second-hand>)
    list(APPEND scripts game_window)
endif()

# SDL's drivers keep memory to the end; see tests/sdl/tests.cmake.
set_tests_properties(${scripts} PROPERTIES
    ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;LSAN_OPTIONS=detect_leaks=0")
