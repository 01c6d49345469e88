# Second Hand. All but its main.c is a library, which tests/game plays.

if(NOT TARGET tickwork::sdl)
    message(STATUS "The game is skipped: it needs tickwork-sdl")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(second-hand-game STATIC ${sources})
target_include_directories(second-hand-game PUBLIC .)
target_link_libraries(second-hand-game PRIVATE tickwork::2d ${tickwork_libm})

add_executable(second-hand main.c)
target_link_libraries(second-hand PRIVATE second-hand-game tickwork::sdl)
if(TARGET tickwork::inspect)
    target_link_libraries(second-hand PRIVATE tickwork::inspect)
    target_compile_definitions(second-hand PRIVATE GAME_HAS_INSPECTOR)
endif()

if(tickwork_testing AND UNIX)
    include("${PROJECT_SOURCE_DIR}/tests/game/tests.cmake")
endif()
