# What `./dev cross` builds for one target. It is a project of its own, which uses Tickwork as a game
# would, and needs nothing of the target but its C library.

cmake_minimum_required(VERSION 3.16...3.25)
project(tickwork-cross LANGUAGES C)

option(SUITE "Build the core's tests too" OFF)
option(TWO_FILES "Build the golden run from the core's two-file form too" ON)

get_filename_component(root ../.. ABSOLUTE)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(TICKWORK_MODULES OFF CACHE STRING "")
add_subdirectory("${root}" tickwork)
include_directories("${root}/src" "${root}/tests")
if(NOT MSVC)
    link_libraries(m)
endif()

add_library(golden-parts OBJECT ../golden/golden.c ../golden/setup.c ../support/playground.c
    "${root}/src/2d/space/motion.c" "${root}/src/2d/space/transform.c")
target_link_libraries(golden-parts PUBLIC tickwork::static)
add_executable(golden)
target_link_libraries(golden PRIVATE golden-parts)

if(TWO_FILES)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/src/*.[ch]" "${root}/include/*.h")
    add_custom_command(OUTPUT tickwork.c tickwork.h DEPENDS ${sources}
        COMMAND "${CMAKE_COMMAND}" -DOUT=. -P "${root}/cmake/amalgamate.cmake")
    add_executable(golden_two_files tickwork.c $<TARGET_OBJECTS:golden-parts>)
    target_compile_options(golden_two_files PRIVATE -O0)
    target_link_options(golden_two_files PRIVATE
        $<TARGET_PROPERTY:tickwork-static,INTERFACE_LINK_OPTIONS>)
    if(UNIX AND NOT EMSCRIPTEN)
        target_link_options(golden_two_files PRIVATE -pthread)
    endif()
endif()

if(CMAKE_C_COMPILER_TARGET MATCHES wasi)
    add_subdirectory("${root}/examples/web" web)
endif()

if(NOT SUITE)
    return()
endif()
enable_testing()
add_compile_options(-O1)

file(GLOB support_sources CONFIGURE_DEPENDS ../support/*.c)
add_library(support STATIC ${support_sources} cmocka/cmocka.c)
target_include_directories(support PUBLIC cmocka)
target_compile_definitions(support PUBLIC "TESTS_DIR=\"${root}/tests\"")
target_link_libraries(support PUBLIC tickwork::static -pthread)

file(GLOB test_sources CONFIGURE_DEPENDS ../test_*.c)
foreach(source IN LISTS test_sources ITEMS ../macros/macros.c)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800)
endforeach()
