# The tickwork command. It is built in the top of the build folder, and needs SDL only for a window.

if(NOT TARGET tickwork::scene OR NOT TARGET tickwork::2d)
    message(STATUS "The tickwork command is skipped: it needs tickwork-scene and tickwork-2d")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/window\\.c$")
add_library(tickwork-command-parts OBJECT ${sources})
target_link_libraries(tickwork-command-parts PUBLIC tickwork::scene tickwork::2d
    PRIVATE tickwork::dependency-jansson tickwork::dependency-utf8proc tickwork::dependency-libpng)
if(TARGET tickwork::tiled)
    target_link_libraries(tickwork-command-parts PUBLIC tickwork::tiled)
    target_compile_definitions(tickwork-command-parts PRIVATE COMMAND_HAS_TILED)
endif()
if(TARGET tickwork::inspect)
    target_link_libraries(tickwork-command-parts PUBLIC tickwork::inspect)
    target_compile_definitions(tickwork-command-parts PRIVATE COMMAND_HAS_INSPECTOR)
endif()

add_executable(tickwork-command window.c)
target_link_libraries(tickwork-command PRIVATE tickwork-command-parts)
set_target_properties(tickwork-command PROPERTIES
    OUTPUT_NAME tickwork
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(TARGET tickwork::sdl)
    target_link_libraries(tickwork-command PRIVATE tickwork::sdl)
    target_compile_definitions(tickwork-command PRIVATE COMMAND_HAS_SDL)
endif()

if(TICKWORK_INSTALL)
    if(TICKWORK_USE_SHARED)
        file(RELATIVE_PATH way "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
        set_property(TARGET tickwork-command APPEND PROPERTY
            INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${way}")
    endif()
    install(TARGETS tickwork-command)
endif()

if(tickwork_testing AND UNIX)
    include("${PROJECT_SOURCE_DIR}/tests/command/tests.cmake")
endif()
