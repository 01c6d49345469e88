cmake_minimum_required(VERSION 3.16...3.25)

include(cmake/version.cmake)
project(tickwork VERSION ${tickwork_header_version} LANGUAGES C
    DESCRIPTION "An entity-component-system in which time is part of the world")

set(top_level OFF)
set(tests_default OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(top_level ON)
    set(tests_default AUTO)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

set(TICKWORK_TESTS ${tests_default} CACHE STRING "Build the tests: ON, OFF, or AUTO for if possible")
set_property(CACHE TICKWORK_TESTS PROPERTY STRINGS AUTO ON OFF)
set(TICKWORK_SANITIZE "" CACHE STRING "A list for -fsanitize, such as address,undefined or thread")
option(TICKWORK_EXAMPLES "Build the examples" ${top_level})
option(TICKWORK_BENCH "Build the benchmark" OFF)
option(TICKWORK_INSTALL "Build both libraries, and install them" ${top_level})
option(TICKWORK_STRICT "Turn on strict warnings, as errors" OFF)
option(TICKWORK_USE_SHARED "Make tickwork::tickwork the shared library" OFF)

include(GNUInstallDirs)
include(cmake/flags.cmake)

set(THREADS_PREFER_PTHREAD_FLAG ON)
if(NOT WIN32)
    find_package(Threads REQUIRED)
endif()

set(core_patterns base world time schedule wiring action persist)
list(TRANSFORM core_patterns REPLACE "(.+)" "src/\\1/*.c")
file(GLOB core_sources CONFIGURE_DEPENDS ${core_patterns})

add_library(tickwork-static STATIC ${core_sources})
add_library(tickwork-shared SHARED ${core_sources})
foreach(kind static shared)
    add_library(tickwork::${kind} ALIAS tickwork-${kind})
    set_target_properties(tickwork-${kind} PROPERTIES
        OUTPUT_NAME tickwork
        EXPORT_NAME ${kind}
        POSITION_INDEPENDENT_CODE ON
        C_VISIBILITY_PRESET hidden)
    target_include_directories(tickwork-${kind}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE src)
    target_compile_features(tickwork-${kind} INTERFACE ${tickwork_public_features})
    target_compile_options(tickwork-${kind}
        PUBLIC ${tickwork_public_flags}
        PRIVATE ${tickwork_library_flags})
    target_link_options(tickwork-${kind} PUBLIC ${tickwork_sanitize_flag})
    if(NOT WIN32)
        target_link_libraries(tickwork-${kind} PRIVATE Threads::Threads)
    endif()
endforeach()

set_target_properties(tickwork-shared PROPERTIES
    DEFINE_SYMBOL TKW_BUILD_SHARED
    VERSION ${PROJECT_VERSION}
    SOVERSION ${tickwork_abi_version})
if(MSVC) # where tickwork.lib is the DLL's import library
    set_target_properties(tickwork-static PROPERTIES OUTPUT_NAME tickwork-static)
endif()

if(TICKWORK_USE_SHARED)
    add_library(tickwork::tickwork ALIAS tickwork-shared)
    set(spare_library tickwork-static)
else()
    add_library(tickwork::tickwork ALIAS tickwork-static)
    set(spare_library tickwork-shared)
endif()

if(TICKWORK_INSTALL)
    include(cmake/install.cmake)
else()
    set_target_properties(${spare_library} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(cmake/testing.cmake)
if(tickwork_testing)
    add_subdirectory(tests)
endif()
if(TICKWORK_EXAMPLES)
    add_subdirectory(examples)
endif()
if(TICKWORK_BENCH)
    add_subdirectory(bench)
endif()
