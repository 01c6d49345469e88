# What the core and the optional libraries have in common.

if(TICKWORK_USE_SHARED)
    set(tickwork_used_kind shared)
    set(tickwork_spare_kind static)
else()
    set(tickwork_used_kind static)
    set(tickwork_spare_kind shared)
endif()

# A shared library is linked from the static one's objects. It is compiled for itself only where
# those would differ, as a DLL's do, or where the generator needs every target to have a source.
set(tickwork_compiled_kinds static)
if(WIN32 OR CYGWIN OR XCODE)
    list(APPEND tickwork_compiled_kinds shared)
endif()

# tickwork_add_sources(NAME SOURCE...) adds sources to both kinds of a library.
function(tickwork_add_sources name)
    foreach(kind IN LISTS tickwork_compiled_kinds)
        target_sources(${name}-${kind} PRIVATE ${ARGN})
    endforeach()
endfunction()

# tickwork_add_library(NAME SOURCE...) makes NAME-static and NAME-shared. For tickwork-scene, users
# know them as tickwork::scene-static and tickwork::scene-shared.
function(tickwork_add_library name)
    add_library(${name}-static STATIC)
    add_library(${name}-shared SHARED)
    tickwork_add_sources(${name} ${ARGN})
    if(NOT shared IN_LIST tickwork_compiled_kinds)
        target_sources(${name}-shared PRIVATE $<TARGET_OBJECTS:${name}-static>)
        set_target_properties(${name}-shared PROPERTIES LINKER_LANGUAGE C)
    endif()
    foreach(kind static shared)
        string(REGEX REPLACE "^tickwork-" "" public_name ${name}-${kind})
        add_library(tickwork::${public_name} ALIAS ${name}-${kind})
        set_target_properties(${name}-${kind} PROPERTIES
            OUTPUT_NAME ${name}
            EXPORT_NAME ${public_name}
            POSITION_INDEPENDENT_CODE ON
            C_VISIBILITY_PRESET hidden)
        target_include_directories(${name}-${kind} PRIVATE "${PROJECT_SOURCE_DIR}/src")
        target_compile_options(${name}-${kind} PRIVATE ${tickwork_library_flags})
    endforeach()

    # A DLL exports only the TKW_API functions that it defines, so one symbol serves them all.
    set_target_properties(${name}-shared PROPERTIES
        DEFINE_SYMBOL TKW_BUILD_SHARED
        VERSION ${PROJECT_VERSION}
        SOVERSION ${tickwork_abi_version})
    if(MSVC) # where NAME.lib is the DLL's import library
        set_target_properties(${name}-static PROPERTIES OUTPUT_NAME ${name}-static)
    endif()
    if(NOT TICKWORK_INSTALL)
        set_target_properties(${name}-${tickwork_spare_kind} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()
