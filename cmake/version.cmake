# Reads the version from the header, which is the only place that states it.

set(version_header "${CMAKE_CURRENT_LIST_DIR}/../include/tickwork/base.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
foreach(part MAJOR MINOR PATCH)
    file(STRINGS "${version_header}" line REGEX "^#define TKW_VERSION_${part} ")
    string(REGEX MATCH "[0-9]+" version_${part} "${line}")
endforeach()
set(tickwork_header_version ${version_MAJOR}.${version_MINOR}.${version_PATCH})

# Source keeps working in every later version, but before 1.0 a binary needs its own minor version:
# descriptors grow, and the inline gets know the library's layouts.
if(version_MAJOR EQUAL 0)
    set(tickwork_abi_version 0.${version_MINOR})
else()
    set(tickwork_abi_version ${version_MAJOR})
endif()
