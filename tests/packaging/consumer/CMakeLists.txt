# A user's project. It builds PROGRAM in LANGUAGE, with Tickwork from REPOSITORY, CHECKOUT or
# INSTALLED.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES ${LANGUAGE})

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(tickwork GIT_REPOSITORY "${REPOSITORY}" GIT_TAG published)
    FetchContent_MakeAvailable(tickwork)
    set(CHECKOUT "${tickwork_SOURCE_DIR}")
elseif(CHECKOUT)
    add_subdirectory("${CHECKOUT}" tickwork)
else()
    # It asks for the first release, as a project that was written for that one does.
    find_package(tickwork 0.1 REQUIRED ${MODULE} NO_DEFAULT_PATH PATHS "${INSTALLED}")
    if(NOT tickwork_VERSION STREQUAL WANTED)
        message(FATAL_ERROR "The package is version ${tickwork_VERSION}, and not ${WANTED}")
    endif()
endif()

if(CHECKOUT)
    get_directory_property(extras DIRECTORY "${CHECKOUT}" SUBDIRECTORIES)
    if(extras OR CMAKE_BUILD_TYPE)
        message(FATAL_ERROR "Tickwork brought more than its library: ${extras} ${CMAKE_BUILD_TYPE}")
    endif()
endif()

if(NOT MODULE)
    set(MODULE tickwork)
endif()
add_executable(program ${PROGRAM})
target_link_libraries(program PRIVATE tickwork::${MODULE})
target_compile_options(program PRIVATE -Wall -Wextra -pedantic -Werror)
set_target_properties(program PROPERTIES
    C_STANDARD 11
    C_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_SOURCE_DIR}> # the expression forbids a folder per config
    NO_SYSTEM_FROM_IMPORTED ON) # or warnings from Tickwork's headers would be hidden
