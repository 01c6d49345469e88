# This folder also builds by itself, against an installed Tickwork.

cmake_minimum_required(VERSION 3.16)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(hoard CXX)
    find_package(tickwork 0.2 REQUIRED COMPONENTS audio inspect net sdl tiled)
endif()

add_executable(example_hoard hoard.cpp)
set_target_properties(example_hoard PROPERTIES OUTPUT_NAME hoard)
target_compile_features(example_hoard PRIVATE cxx_std_17)
target_compile_definitions(example_hoard PRIVATE "EXAMPLE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(example_hoard PRIVATE
    tickwork::audio tickwork::inspect tickwork::net tickwork::sdl tickwork::tiled)

if(tickwork_testing AND UNIX)
    tickwork_add_test(example_hoard "${CMAKE_CURRENT_SOURCE_DIR}/two_bots.sh"
        $<TARGET_FILE:example_hoard>)
endif()
