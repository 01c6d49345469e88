# What the core and the optional libraries have in common.

if(TICKWORK_USE_SHARED)
    set(tickwork_used_kind shared)
    set(tickwork_spare_kind static)
else()
    set(tickwork_used_kind static)
    set(tickwork_spare_kind shared)
endif()

# tickwork_add_library(NAME SOURCE...) makes NAME-static and NAME-shared. For tickwork-scene, users
# know them as tickwork::scene-static and tickwork::scene-shared.
function(tickwork_add_library name)
    add_library(${name}-static STATIC ${ARGN})
    add_library(${name}-shared SHARED ${ARGN})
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
