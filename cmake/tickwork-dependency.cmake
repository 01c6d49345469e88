# Finds a library that an optional one is built on. This file is installed too, so that a user's
# project looks in the same way on its own machine.

# Sets `version` to the numbers that the macros of a header have, joined by dots.
function(tickwork_read_version folder header)
    set(numbers "")
    if(EXISTS "${folder}/${header}")
        foreach(macro IN LISTS ARGN)
            set(start "^[ \t]*#[ \t]*define[ \t]+${macro}[ \t(\"]+")
            file(STRINGS "${folder}/${header}" line REGEX "${start}[0-9]" LIMIT_COUNT 1)
            if(line MATCHES "${start}([0-9]+(\\.[0-9]+)*)")
                list(APPEND numbers ${CMAKE_MATCH_1})
            endif()
        endforeach()
    endif()
    list(JOIN numbers . version)
    set(version "${version}" PARENT_SCOPE)
endfunction()

# Sets `extras` to what a static library must be linked with, which only its .pc file knows. One
# that was installed with it goes before the system's.
function(tickwork_ask_for_extras name library pc)
    find_program(PKG_CONFIG_EXECUTABLE NAMES pkg-config pkgconf)
    get_filename_component(folder "${library}" DIRECTORY)
    file(TO_CMAKE_PATH "$ENV{PKG_CONFIG_PATH}" path)
    list(PREPEND path "${folder}/pkgconfig")
    if(NOT CMAKE_HOST_WIN32)
        list(JOIN path : path)
    endif()
    set(status 1)
    if(pc AND PKG_CONFIG_EXECUTABLE)
        execute_process(COMMAND "${CMAKE_COMMAND}" -E env "PKG_CONFIG_PATH=${path}"
            "${PKG_CONFIG_EXECUTABLE}" --static --libs ${pc}
            RESULT_VARIABLE status OUTPUT_VARIABLE flags ERROR_QUIET)
    endif()
    if(NOT status EQUAL 0)
        string(TOUPPER "TICKWORK_${name}_LINK_WITH" variable)
        message(STATUS "pkg-config cannot say what ${library} needs. If it does not link, list its "
            "own libraries in ${variable}.")
        set(flags "")
    endif()
    separate_arguments(extras UNIX_COMMAND "${flags}")
    string(REPLACE "-framework;" "-framework " extras "${extras}")

    # It is linked by its path already, and its name could lead the linker to a shared one.
    list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE itself)
    list(REMOVE_ITEM extras ${itself})
    set(extras "${extras}" PARENT_SCOPE)
endfunction()

# tickwork_find_dependency(NAME HEADER file LIBRARY name... [FOLDER folder...] [PC module]
#                          [VERSION lowest VERSION_IN header macro...])
# Defines the target tickwork::dependency-NAME if the header and the library are there, and are new
# enough. Otherwise it sets tickwork_NAME_wanted to words for what is missing.
#
# FOLDER is where under include/ the header may lie, and PC is the library's name in pkg-config.
# VERSION_IN names the header that states the version, and then its macros from the major part down.
function(tickwork_find_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PC;VERSION" "LIBRARY;FOLDER;VERSION_IN")
    set(target tickwork::dependency-${name})
    if(TARGET ${target})
        return()
    endif()
    string(TOUPPER "TICKWORK_${name}" prefix)
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDER})
    find_library(${prefix}_LIBRARY NAMES ${arg_LIBRARY})
    mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
    set(folder "${${prefix}_INCLUDE_DIR}")
    set(library "${${prefix}_LIBRARY}")

    set(wanted ${name})
    if(arg_VERSION)
        string(APPEND wanted " ${arg_VERSION} or later")
    endif()
    set(tickwork_${name}_wanted "${wanted}" PARENT_SCOPE)
    if(NOT folder OR NOT library)
        return()
    endif()
    if(arg_VERSION)
        tickwork_read_version("${folder}" ${arg_VERSION_IN})
        if(version STREQUAL "")
            set(version "no version that can be read")
        endif()
        if(NOT version VERSION_GREATER_EQUAL arg_VERSION)
            set(tickwork_${name}_wanted "${wanted} (${folder} has ${version})" PARENT_SCOPE)
            unset(${prefix}_INCLUDE_DIR CACHE) # so that the next run finds a newer one
            unset(${prefix}_LIBRARY CACHE)
            return()
        endif()
    endif()

    set(extras ${${prefix}_LINK_WITH})
    if(NOT DEFINED ${prefix}_LINK_WITH AND library MATCHES "\\.a$" AND NOT library MATCHES "\\.dll\\.a$")
        tickwork_ask_for_extras(${name} "${library}" "${arg_PC}" ${arg_LIBRARY})
    endif()
    add_library(${target} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION "${library}"
        INTERFACE_INCLUDE_DIRECTORIES "${folder}"
        INTERFACE_LINK_LIBRARIES "${extras}")
endfunction()
