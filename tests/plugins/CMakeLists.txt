# Hosts that load real plugins, and the use of the library from another language.

# add_host(NAME SOURCE...)
function(add_host name)
    add_executable(${name} ${name}.c ${ARGN})
    target_link_libraries(${name} PRIVATE tickwork-test-support ${CMAKE_DL_LIBS})
    target_compile_definitions(${name} PRIVATE "PLUGINS_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
    tickwork_add_test(${name} ${name})
endfunction()

# The first keeps its copy of the static library to itself. The second exports all of it.
add_host(test_plugins run_time_types.c)
add_host(test_unloading typed_host.cpp $<TARGET_OBJECTS:tickwork-static>)
set_target_properties(test_unloading PROPERTIES ENABLE_EXPORTS ON)

# add_plugin(NAME SOURCE LIBRARY FLAG...)
function(add_plugin name source library)
    add_library(plugin_${name} MODULE ${source})
    target_link_libraries(plugin_${name} PRIVATE ${library})
    target_compile_options(plugin_${name} PRIVATE ${ARGN})
    set_target_properties(plugin_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} SUFFIX .so
        LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
endfunction()

add_library(plugin-host INTERFACE)
target_include_directories(plugin-host INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_options(plugin-host INTERFACE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)

# The macros take another path when they are optimised.
foreach(level 0 2)
    add_plugin(guest${level} guest.c tickwork::static -O${level})
    add_plugin(Fire${level} element.c tickwork::static -O${level} -DELEMENT=Fire -DCOUNT=1)
    add_plugin(Wind${level} element.c tickwork::static -O${level} -DELEMENT=Wind -DCOUNT=1)
    add_plugin(Cold${level} element.c tickwork::static -O${level} -DELEMENT=Cold -DCOUNT=4)
    add_dependencies(test_plugins
        plugin_guest${level} plugin_Fire${level} plugin_Wind${level} plugin_Cold${level})

    add_plugin(mod${level} mod.c plugin-host -O${level})
    add_dependencies(test_unloading plugin_mod${level})
endforeach()

add_plugin(typed0 typed.cpp plugin-host -O0 $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_dependencies(test_unloading plugin_typed0)

# The host's exports would otherwise take the place of this plugin's own copy.
add_plugin(loner0 guest.c tickwork::static)
target_link_options(plugin_loner0 PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:-Bsymbolic>)
add_dependencies(test_unloading plugin_loner0)

# Python cannot load a library that needs a sanitizer's runtime.
find_program(PYTHON3_EXECUTABLE python3)
if(PYTHON3_EXECUTABLE AND NOT TICKWORK_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    set(script "${PROJECT_SOURCE_DIR}/examples/python/rewind")
    add_dependencies(test_plugins tickwork-shared)
    tickwork_add_test(example_python "${CMAKE_COMMAND}" -E env
        TICKWORK_LIBRARY=$<TARGET_FILE:tickwork-shared> "${CMAKE_COMMAND}" "-DPROGRAM=${script}.py"
        "-DEXPECTED=${script}.expected" -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
endif()
