# Each test_*.c is one cmocka program, linked with support/*.c and the static library.

add_library(tickwork-test-setup INTERFACE)
target_include_directories(tickwork-test-setup INTERFACE . "${PROJECT_SOURCE_DIR}/src")
target_include_directories(tickwork-test-setup SYSTEM INTERFACE "${CMOCKA_INCLUDE_DIR}")
target_compile_definitions(tickwork-test-setup INTERFACE "TESTS_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(tickwork-test-setup INTERFACE
    tickwork::static "${CMOCKA_LIBRARY}" ${tickwork_libm})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(tickwork-test-support STATIC ${support_sources})
target_link_libraries(tickwork-test-support PUBLIC tickwork-test-setup)

# add_test_programs(FOLDER LIBRARY...)
function(add_test_programs folder)
    file(GLOB test_sources CONFIGURE_DEPENDS ${folder}/test_*.c)
    foreach(source IN LISTS test_sources)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        target_link_libraries(${name} PRIVATE ${ARGN} tickwork-test-support)
        tickwork_add_test(${name} ${name})
        file(STRINGS "${source}" uses_threads REGEX "threads" LIMIT_COUNT 1)
        if(name MATCHES "thread" OR (name MATCHES "model" AND uses_threads))
            tickwork_mark_threaded(${name})
        endif()
    endforeach()
endfunction()

add_test_programs("${CMAKE_CURRENT_SOURCE_DIR}")

# An optional library's tests are in a folder of its name, where the other C files are their support.
foreach(module IN LISTS tickwork_modules)
    set(libraries tickwork::${module}-static ${tickwork_${module}_dependencies})
    file(GLOB support_sources CONFIGURE_DEPENDS ${module}/*.c)
    list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
    if(support_sources)
        add_library(tickwork-${module}-test-support OBJECT ${support_sources})
        target_link_libraries(tickwork-${module}-test-support PUBLIC ${libraries} tickwork-test-setup)
        set(libraries tickwork-${module}-test-support)
    endif()
    add_test_programs("${CMAKE_CURRENT_SOURCE_DIR}/${module}" ${libraries})
    include(${module}/tests.cmake OPTIONAL)
endforeach()

include(whole/tests.cmake)
add_subdirectory(cpp)
add_subdirectory(golden)
add_subdirectory(macros)
if(UNIX)
    add_subdirectory(plugins)
    include(dependencies/tests.cmake)
    tickwork_add_test(api "${CMAKE_CURRENT_SOURCE_DIR}/api/check.sh")
endif()

# These build as a user would, so the library must be one that a plain program can link and run.
if(UNIX AND TICKWORK_INSTALL AND tickwork_relocatable
        AND NOT TICKWORK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(packaging)
endif()
