add_test_programs("${CMAKE_CURRENT_LIST_DIR}" second-hand-game tickwork::2d)

# Only this one of its cases is worth ThreadSanitizer's time.
tickwork_add_test(game_threads test_game "*_threads")
set_tests_properties(game_threads PROPERTIES LABELS threaded)
add_dependencies(tickwork-threaded-tests test_game)

tickwork_add_test(game_command "${CMAKE_CURRENT_LIST_DIR}/command.sh" $<TARGET_FILE:second-hand>
    $<TARGET_EXISTS:tickwork::inspect> $<TARGET_EXISTS:tickwork::net>)
set(scripts game_command)
if(XVFB_EXECUTABLE AND XDOTOOL_EXECUTABLE)
    tickwork_add_test(game_window "${CMAKE_CURRENT_LIST_DIR}/window.sh" $<TARGET_FILE:second-hand>)
    list(APPEND scripts game_window)
endif()
if(TARGET tickwork::inspect)
    tickwork_add_test(game_inspect "${PROJECT_SOURCE_DIR}/tests/inspect/program.sh" 0
        $<TARGET_FILE:second-hand>)
    list(APPEND scripts game_inspect)
endif()
if(TARGET tickwork::audio)
    add_test_programs("${CMAKE_CURRENT_LIST_DIR}/sound" second-hand-sound)
    target_sources(test_game_sound PRIVATE "${PROJECT_SOURCE_DIR}/tests/audio/tape.c")
endif()
if(TARGET tickwork::net)
    add_test_programs("${CMAKE_CURRENT_LIST_DIR}/coop" second-hand-coop)
    target_sources(test_game_coop PRIVATE "${PROJECT_SOURCE_DIR}/tests/net/link.c")
    tickwork_add_test(game_coop "${CMAKE_CURRENT_LIST_DIR}/coop.sh" $<TARGET_FILE:second-hand>)
endif()

# SDL's drivers keep memory to the end; see tests/sdl/tests.cmake.
set_tests_properties(${scripts} PROPERTIES
    ENVIRONMENT "SDL_AUDIODRIVER=dummy;LIBGL_ALWAYS_SOFTWARE=1;LSAN_OPTIONS=detect_leaks=0")
