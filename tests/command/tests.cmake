# Included by apps/command. Each function of cases.sh whose name begins with case_ is a test.

add_executable(tickwork-without-sdl window.c)
target_link_libraries(tickwork-without-sdl PRIVATE tickwork-command-parts)

add_executable(other_program "${CMAKE_CURRENT_LIST_DIR}/other_program.c")
target_link_libraries(other_program PRIVATE tickwork::static)

set(script "${CMAKE_CURRENT_LIST_DIR}/cases.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
file(STRINGS "${script}" cases REGEX "^case_")
list(TRANSFORM cases REPLACE "^case_([a-z0-9_]+).*" "\\1")
if(NOT TARGET tickwork::sdl)
    list(FILTER cases EXCLUDE REGEX "display|window")
endif()
foreach(case IN LISTS cases)
    tickwork_add_test(command_${case} "${script}" ${case}
        $<TARGET_FILE:tickwork-command> $<TARGET_FILE:tickwork-without-sdl>
        $<TARGET_FILE:other_program>)
    set_tests_properties(command_${case} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(TARGET tickwork::inspect)
    tickwork_add_test(command_inspect "${PROJECT_SOURCE_DIR}/tests/inspect/program.sh" 130
        $<TARGET_FILE:tickwork-command> run "${PROJECT_SOURCE_DIR}/scenes/orrery.json" --hash)
endif()
