tickwork_declare_dependency(civetweb HEADER civetweb.h LIBRARY civetweb
    VERSION 1.15 VERSION_IN civetweb.h CIVETWEB_VERSION)

set(uses scene)
if(2d IN_LIST tickwork_modules)
    list(APPEND uses 2d)
endif()
tickwork_add_module(inspect
    DESCRIPTION "An inspector in the browser for Tickwork"
    HEADERS inspect.h
    USES ${uses}
    NEEDS civetweb jansson utf8proc)
if(NOT inspect IN_LIST tickwork_modules)
    return()
endif()

# The page's files become arrays in one C file, which is rewritten when any of them changes.
file(GLOB page_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/page/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(page_arrays "")
set(page_table "")
foreach(path IN LISTS page_files)
    get_filename_component(name "${path}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" array)
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    string(APPEND page_arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
    string(APPEND page_table "{\"/${name}\", ${array}},\n")
endforeach()
set(page_source "${PROJECT_BINARY_DIR}/inspect_page.c")
configure_file("${CMAKE_CURRENT_LIST_DIR}/page.c.in" "${page_source}" @ONLY)

tickwork_add_sources(tickwork-inspect "${page_source}")
foreach(kind static shared)
    if(2d IN_LIST uses)
        target_compile_definitions(tickwork-inspect-${kind} PRIVATE TWI_HAS_2D)
    endif()
endforeach()

tickwork_compile_into(inspect twi base/thread_*.c)
if(NOT WIN32)
    target_link_libraries(tickwork-inspect-shared PRIVATE Threads::Threads)
endif()
