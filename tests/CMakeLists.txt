# Each test_*.c is one cmocka program, linked with support/*.c and the static library.

add_library(tickwork-test-setup INTERFACE)
target_include_directories(tickwork-test-setup INTERFACE . "${PROJECT_SOURCE_DIR}/src")
target_include_directories(tickwork-test-setup SYSTEM INTERFACE "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(tickwork-test-setup INTERFACE
    tickwork::static "${CMOCKA_LIBRARY}" ${tickwork_libm})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(tickwork-test-support OBJECT ${support_sources})
target_link_libraries(tickwork-test-support PUBLIC tickwork-test-setup)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE tickwork-test-support)
    tickwork_add_test(${name} ${name})
    if(name MATCHES "thread|model")
        tickwork_mark_threaded(${name})
    endif()
endforeach()

add_subdirectory(macros)

# These build as a user would, so the library must be one that a plain program can link and run.
if(UNIX AND TICKWORK_INSTALL AND tickwork_relocatable
        AND NOT TICKWORK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(packaging)
endif()
