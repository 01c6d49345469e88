# A host that loads real plugins. It and each of them have a copy of the static library.

add_executable(test_plugins test_plugins.c)
target_link_libraries(test_plugins PRIVATE tickwork-test-support ${CMAKE_DL_LIBS})
target_compile_definitions(test_plugins PRIVATE "PLUGINS_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
tickwork_add_test(test_plugins test_plugins)

# add_plugin(NAME SOURCE FLAG...)
function(add_plugin name source)
    add_library(plugin_${name} MODULE ${source})
    target_link_libraries(plugin_${name} PRIVATE tickwork::static)
    target_compile_options(plugin_${name} PRIVATE ${ARGN})
    set_target_properties(plugin_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} SUFFIX .so
        LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
    add_dependencies(test_plugins plugin_${name})
endfunction()

# The macros take another path when they are optimised.
foreach(level 0 2)
    add_plugin(guest${level} guest.c -O${level})
    add_plugin(Fire${level} element.c -O${level} -DELEMENT=Fire -DCOUNT=1)
    add_plugin(Wind${level} element.c -O${level} -DELEMENT=Wind -DCOUNT=1)
    add_plugin(Cold${level} element.c -O${level} -DELEMENT=Cold -DCOUNT=4)
endforeach()
