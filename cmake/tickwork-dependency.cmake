# Finds a library that an optional one is built on. This file is installed too, so that a user's
# project looks in the same way on its own machine.

# tickwork_find_dependency(NAME HEADER file LIBRARY name... [FOLDER folder...] [PC module])
# Defines the target tickwork::dependency-NAME if both the header and the library are there. FOLDER
# is where under include/ the header may lie, and PC is the library's name in pkg-config.
function(tickwork_find_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PC" "LIBRARY;FOLDER")
    set(target tickwork::dependency-${name})
    string(TOUPPER "TICKWORK_${name}" prefix)
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDER})
    find_library(${prefix}_LIBRARY NAMES ${arg_LIBRARY})
    mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
    if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY AND NOT TARGET ${target})
        add_library(${target} UNKNOWN IMPORTED GLOBAL)
        set_target_properties(${target} PROPERTIES
            IMPORTED_LOCATION "${${prefix}_LIBRARY}"
            INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
    endif()
endfunction()
