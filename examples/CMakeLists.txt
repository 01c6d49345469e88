# Each NAME.c is one program and one test. Where NAME.expected exists, the output must match it.

set(fountain_arguments --count 20000 --steps 150 --threads 2)

file(GLOB example_files CONFIGURE_DEPENDS *.c *.expected)
foreach(source IN LISTS example_files)
    if(NOT source MATCHES "([^/]+)\\.c$")
        continue()
    endif()
    set(name ${CMAKE_MATCH_1})
    set(target example_${name})
    set(expected "${CMAKE_CURRENT_SOURCE_DIR}/${name}.expected")

    add_executable(${target} "${source}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(${target} PRIVATE tickwork::tickwork ${tickwork_libm})

    if(NOT tickwork_testing)
        continue()
    elseif(EXISTS "${expected}")
        tickwork_add_test(${target} "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:${target}>
            "-DEXPECTED=${expected}" -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
    else()
        tickwork_add_test(${target} ${target} ${${name}_arguments})
    endif()
    if(name MATCHES "thread|model|^fountain$")
        tickwork_mark_threaded(${target})
    endif()
endforeach()
