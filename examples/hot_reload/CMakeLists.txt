# The host and the game must share one copy of Tickwork. Here the host holds all of it, and exports
# it to the game. Linking both with tickwork::shared works too.

add_executable(example_hot_reload host.c $<TARGET_OBJECTS:tickwork-static>)
set_target_properties(example_hot_reload PROPERTIES OUTPUT_NAME hot_reload ENABLE_EXPORTS ON)
target_link_libraries(example_hot_reload PRIVATE tickwork::static ${CMAKE_DL_LIBS})
target_include_directories(example_hot_reload INTERFACE
    $<TARGET_PROPERTY:tickwork::static,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(example_hot_reload INTERFACE
    $<TARGET_PROPERTY:tickwork::static,INTERFACE_COMPILE_OPTIONS>)

foreach(build FIRST SECOND)
    string(TOLOWER example_hot_reload_${build} game)
    add_library(${game} MODULE game.c)
    target_link_libraries(${game} PRIVATE example_hot_reload)
    target_compile_definitions(example_hot_reload PRIVATE "${build}_BUILD=\"$<TARGET_FILE:${game}>\"")
endforeach()
target_compile_definitions(example_hot_reload_second PRIVATE EDITED)

if(tickwork_testing)
    tickwork_add_test(example_hot_reload "${CMAKE_COMMAND}"
        -DPROGRAM=$<TARGET_FILE:example_hot_reload>
        "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/host.expected"
        -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
endif()
