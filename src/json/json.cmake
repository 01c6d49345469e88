# The JSON reader. It is not a library of its own, but is compiled into each that reads JSON files.

tickwork_declare_dependency(jansson HEADER jansson.h LIBRARY jansson PC jansson)
tickwork_declare_dependency(utf8proc HEADER utf8proc.h LIBRARY utf8proc PC libutf8proc)

# Adds the reader to a module, if that is built. The module NEEDS jansson and utf8proc. `prefix`
# begins the names of the reader's functions in it; see names.h.
function(tickwork_add_json_reader module prefix)
    if(NOT module IN_LIST tickwork_modules)
        return()
    endif()
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/json/*.c")
    foreach(kind static shared)
        target_sources(tickwork-${module}-${kind} PRIVATE ${sources})
        target_compile_definitions(tickwork-${module}-${kind} PRIVATE TWJ_OWNER=${prefix})
    endforeach()
endfunction()
