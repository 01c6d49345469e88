# One program tests tickwork.hpp, with a file of C that shares its components.

file(GLOB sources CONFIGURE_DEPENDS test_*.cpp)
add_executable(test_cpp_threads main.cpp shared.c ${sources})
target_link_libraries(test_cpp_threads PRIVATE tickwork-test-setup)
if(TARGET tickwork::2d-static)
    target_link_libraries(test_cpp_threads PRIVATE tickwork::2d-static)
    target_compile_definitions(test_cpp_threads PRIVATE HAS_2D)
endif()
tickwork_add_test(test_cpp_threads test_cpp_threads)
tickwork_mark_threaded(test_cpp_threads)

# No sanitizer changes what compiles.
if(NOT MSVC AND NOT TICKWORK_SANITIZE)
    if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
        set(every_error -ferror-limit=0)
    endif()
    tickwork_add_test(cpp_refusals "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
        -DFLAGS=${every_error}
        "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include" -P "${CMAKE_CURRENT_SOURCE_DIR}/refusals.cmake")
endif()
