# The optional libraries. Each describes itself in src/NAME/module.cmake, with the two functions
# here. Afterwards tickwork_modules lists those that are built.

include(cmake/tickwork-dependency.cmake)

# Each may use those before it.
set(tickwork_known_modules scene 2d tiled sdl audio inspect net mpi)

set(tickwork_modules "")
set(tickwork_absent_headers "")

# Names a dependency, for NEEDS. It takes the arguments of tickwork_find_dependency.
function(tickwork_declare_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PC;VERSION" "LIBRARY;FOLDER;VERSION_IN")
    set(tickwork_${name}_search ${ARGN} PARENT_SCOPE)
    if(arg_PC AND arg_VERSION)
        string(APPEND arg_PC " >= ${arg_VERSION}")
    endif()
    set(tickwork_${name}_pc "${arg_PC}" PARENT_SCOPE)
    list(GET arg_LIBRARY 0 library)
    set(tickwork_${name}_link -l${library} PARENT_SCOPE)
endfunction()

# Sets `missing` to what a module lacks, in words.
function(tickwork_find_missing uses needs)
    set(missing "")
    foreach(used IN LISTS uses)
        if(NOT used IN_LIST tickwork_modules)
            list(APPEND missing tickwork-${used})
        endif()
    endforeach()
    foreach(need IN LISTS needs)
        tickwork_find_dependency(${need} ${tickwork_${need}_search})
        if(NOT TARGET tickwork::dependency-${need})
            list(APPEND missing "${tickwork_${need}_wanted}")
        endif()
    endforeach()
    list(JOIN missing " and " missing)
    set(missing "${missing}" PARENT_SCOPE)
endfunction()

# tickwork_add_module(NAME DESCRIPTION text HEADERS path... [USES module...] [NEEDS dependency...])
# Builds src/NAME/**.c as tickwork-NAME-static and tickwork-NAME-shared, of which tickwork::NAME is
# the one in use, if the option TICKWORK_NAME allows. HEADERS are its own files or folders in
# include/tickwork.
function(tickwork_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" DESCRIPTION "HEADERS;USES;NEEDS")
    string(TOUPPER TICKWORK_${name} option)
    set(${option} "" CACHE STRING "Build tickwork-${name}: ON, OFF, AUTO, or as TICKWORK_MODULES")
    set_property(CACHE ${option} PROPERTY STRINGS "" AUTO ON OFF)
    set(wanted "${${option}}")
    if(wanted STREQUAL "")
        set(wanted "${TICKWORK_MODULES}")
    endif()

    set(missing "")
    if(wanted)
        tickwork_find_missing("${arg_USES}" "${arg_NEEDS}")
    endif()
    if(missing AND NOT wanted STREQUAL "AUTO")
        message(FATAL_ERROR "tickwork-${name} needs ${missing}. To go without, set ${option}=OFF.")
    elseif(missing)
        message(STATUS "tickwork-${name} is skipped: it needs ${missing}")
    endif()
    if(missing OR NOT wanted)
        set(tickwork_absent_headers ${tickwork_absent_headers} ${arg_HEADERS} PARENT_SCOPE)
        return()
    endif()

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.c")
    tickwork_add_library(tickwork-${name} ${sources})
    add_library(tickwork::${name} ALIAS tickwork-${name}-${tickwork_used_kind})
    list(TRANSFORM arg_NEEDS PREPEND tickwork::dependency- OUTPUT_VARIABLE dependencies)
    foreach(kind static shared)
        set(target tickwork-${name}-${kind})
        list(TRANSFORM arg_USES REPLACE "(.+)" "tickwork-\\1-${kind}" OUTPUT_VARIABLE used)
        target_link_libraries(${target} PUBLIC ${used} tickwork-${kind} PRIVATE ${dependencies})
        if(NOT top_level AND NOT TICKWORK_INSTALL)
            set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    endforeach()

    if(MSVC) # see include/tickwork/dll.h
        string(TOUPPER TKW_DLL_${name} import)
        target_compile_definitions(tickwork-${name}-shared INTERFACE ${import})
    endif()

    set(tickwork_modules ${tickwork_modules} ${name} PARENT_SCOPE)
    set(tickwork_${name}_description "${arg_DESCRIPTION}" PARENT_SCOPE)
    set(tickwork_${name}_uses ${arg_USES} PARENT_SCOPE)
    set(tickwork_${name}_needs ${arg_NEEDS} PARENT_SCOPE)
    set(tickwork_${name}_dependencies ${dependencies} PARENT_SCOPE)
endfunction()

# tickwork_compile_into(MODULE PREFIX PATTERN...) compiles sources that several libraries share, such
# as the JSON reader and base's arrays, into a module, if that is built. Their functions are renamed
# to begin with PREFIX. So the module needs nothing private of another library, and a program can
# link every object of two static libraries.
function(tickwork_compile_into module prefix)
    if(NOT module IN_LIST tickwork_modules)
        return()
    endif()
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/src/")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    set(renames "")
    foreach(source IN LISTS sources)
        file(READ "${source}" text)
        string(REGEX MATCHALL "\n[a-z][^\n(;=]*[ *]twj?_[a-z0-9_]+\\(" heads "${text}")
        list(FILTER heads EXCLUDE REGEX "^\nstatic ")
        list(TRANSFORM heads REPLACE ".*[ *](twj?_[a-z0-9_]+)\\($" "\\1=${prefix}_\\1")
        list(APPEND renames ${heads})
    endforeach()
    tickwork_add_sources(tickwork-${module} ${sources})
    foreach(kind static shared)
        target_compile_definitions(tickwork-${module}-${kind} PRIVATE ${renames})
    endforeach()
endfunction()

# Those that several modules need. json/*.c needs the first two.
tickwork_declare_dependency(jansson HEADER jansson.h LIBRARY jansson PC jansson
    VERSION 2.11 VERSION_IN jansson.h JANSSON_VERSION)
tickwork_declare_dependency(utf8proc HEADER utf8proc.h LIBRARY utf8proc PC libutf8proc
    VERSION 2.0 VERSION_IN utf8proc.h UTF8PROC_VERSION_MAJOR UTF8PROC_VERSION_MINOR)
tickwork_declare_dependency(sodium HEADER sodium.h LIBRARY sodium PC libsodium
    VERSION 1.0.13 VERSION_IN sodium/version.h SODIUM_VERSION_STRING)

foreach(module IN LISTS tickwork_known_modules)
    file(GLOB recipe CONFIGURE_DEPENDS src/${module}/module.cmake)
    if(recipe)
        include("${recipe}")
    endif()
endforeach()

set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS ${tickwork_has_shared})
if(NOT tickwork_has_shared)
    list(TRANSFORM tickwork_modules REPLACE ".+" "tickwork-\\0-shared" OUTPUT_VARIABLE unbuilt)
    set_target_properties(tickwork-shared ${unbuilt} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
