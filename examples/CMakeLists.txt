# Each NAME.c is one program and one test. Where NAME.expected exists, the output must match it.
# Those of an optional library are in a folder of its name. EXAMPLE_DIR is each one's own folder.

set(fountain_arguments --count 20000 --steps 150 --threads 2)

function(add_examples folder library)
    file(GLOB example_files CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.expected)
    if(tickwork_testing) # nothing else needs a C++ compiler
        file(GLOB cpp_files CONFIGURE_DEPENDS ${folder}/*.cpp)
        list(APPEND example_files ${cpp_files})
    endif()
    foreach(source IN LISTS example_files)
        if(NOT source MATCHES "([^/]+)\\.c(pp)?$")
            continue()
        endif()
        set(name ${CMAKE_MATCH_1})
        set(target example_${name})
        set(expected "${folder}/${name}.expected")

        add_executable(${target} "${source}")
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
        target_compile_definitions(${target} PRIVATE "EXAMPLE_DIR=\"${folder}\"")
        target_link_libraries(${target} PRIVATE ${library} ${tickwork_libm})

        if(NOT tickwork_testing OR library STREQUAL tickwork::sdl) # tests/sdl gives those a display
            continue()
        elseif(library STREQUAL tickwork::mpi) # tests/mpi keeps their ranks to this machine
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
endfunction()

add_examples("${CMAKE_CURRENT_SOURCE_DIR}" tickwork::tickwork)
add_examples("${CMAKE_CURRENT_SOURCE_DIR}/recipes" tickwork::tickwork)
if(UNIX AND tickwork_has_shared)
    add_subdirectory(hot_reload)
endif()
if(tickwork_wasi)
    add_subdirectory(web)
endif()
foreach(module IN LISTS tickwork_modules)
    add_examples("${CMAKE_CURRENT_SOURCE_DIR}/${module}" tickwork::${module})
endforeach()
if(TARGET example_keep AND TARGET tickwork::sdl)
    target_link_libraries(example_keep PRIVATE tickwork::sdl)
    target_compile_definitions(example_keep PRIVATE HAS_WINDOW)
endif()
if(tickwork_testing AND TARGET tickwork::audio AND TARGET tickwork::inspect AND TARGET tickwork::net
        AND TARGET tickwork::sdl AND TARGET tickwork::tiled)
    add_subdirectory(hoard)
endif()
