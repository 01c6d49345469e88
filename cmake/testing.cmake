# Finds what the tests need, and sets tickwork_testing if they are to be built.

set(tickwork_testing OFF)
if(NOT TICKWORK_TESTS)
    return()
endif()

include(CheckLanguage)
check_language(CXX)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
find_program(PKG_CONFIG_EXECUTABLE NAMES pkg-config pkgconf)

set(missing "")
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    list(APPEND missing cmocka)
endif()
if(NOT CMAKE_CXX_COMPILER)
    list(APPEND missing "a C++ compiler")
    unset(CMAKE_CXX_COMPILER CACHE) # so that the next run looks again
endif()
if(UNIX AND TICKWORK_INSTALL AND NOT PKG_CONFIG_EXECUTABLE)
    list(APPEND missing pkg-config)
endif()
list(JOIN missing " and " missing)

if(missing AND TICKWORK_TESTS STREQUAL "AUTO")
    message(STATUS "Tickwork's tests are skipped: they need ${missing}")
    return()
elseif(missing)
    message(FATAL_ERROR "Tickwork's tests need ${missing}. To go without, set TICKWORK_TESTS=OFF.")
endif()

set(tickwork_testing ON)
enable_language(CXX)
enable_testing()

# Builds only what the tests with the label `threaded` run.
add_custom_target(tickwork-threaded-tests)

# tickwork_add_test(NAME COMMAND...). The time limit turns a deadlock into a failure.
function(tickwork_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    # A long test starts early, so that no core idles at the end.
    if(name MATCHES "browser|whole|packaging|solids_threads|net_|game_")
        set_tests_properties(${name} PROPERTIES COST 100)
    endif()
endfunction()

# For a test that has the name of the target that it runs.
function(tickwork_mark_threaded name)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(tickwork-threaded-tests ${name})
endfunction()
