# A project that tries tickwork_find_dependency on libpng: as one that is too old, and as a static one.

cmake_minimum_required(VERSION 3.16...3.25)
project(dependencies LANGUAGES C)
include(../../cmake/tickwork-dependency.cmake)

set(numbers png.h PNG_LIBPNG_VER_MAJOR PNG_LIBPNG_VER_MINOR)
tickwork_find_dependency(old HEADER png.h LIBRARY png VERSION 1.10 VERSION_IN ${numbers})
if(TARGET tickwork::dependency-old OR TICKWORK_OLD_LIBRARY
        OR NOT tickwork_old_wanted MATCHES "^old 1.10 or later \\(.* has 1\\.[6-9]\\)$")
    message(FATAL_ERROR "A version that is too old must be named and forgotten: ${tickwork_old_wanted}")
endif()

tickwork_find_dependency(odd HEADER png.h LIBRARY png VERSION 1.6 VERSION_IN png.h NO_SUCH_MACRO)
if(TARGET tickwork::dependency-odd)
    message(FATAL_ERROR "A version that cannot be read must not pass")
endif()

# It needs zlib and libm, which nothing here names.
set(TICKWORK_PNG_LIBRARY "${ARCHIVE}" CACHE FILEPATH "")
tickwork_find_dependency(png HEADER png.h LIBRARY png png16 PC libpng
    VERSION 1.6 VERSION_IN png.h PNG_LIBPNG_VER_STRING)
file(WRITE "${PROJECT_BINARY_DIR}/main.c" "#include <png.h>\n"
    "int main(void) { return !png_create_read_struct(PNG_LIBPNG_VER_STRING, 0, 0, 0); }\n")
add_executable(reader "${PROJECT_BINARY_DIR}/main.c")
target_link_libraries(reader PRIVATE tickwork::dependency-png)
