# Writes the core as tickwork.h and tickwork.c:   cmake -DOUT=folder -P cmake/amalgamate.cmake
# Beside them goes tickwork.hpp, which only C++ needs.
#
# The sources are put end to end, each after the headers that it is the first to need. A private name
# that an earlier file has taken is renamed by a macro, for the length of the later file.
cmake_minimum_required(VERSION 3.16)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${root}/cmake/core.cmake")
if(NOT OUT)
    message(FATAL_ERROR "Name a folder: cmake -DOUT=folder -P ${CMAKE_CURRENT_LIST_FILE}")
endif()

set(include_line "#include (\"[a-z0-9_/]+\\.h\"|<tickwork/[a-z0-9_/]+\\.h(pp)?>)[^\n]*\n")
set(word "[A-Za-z_][A-Za-z0-9_]*")

# Appends to `output` each header that `text` includes, unless it is there already.
function(append_headers output text)
    string(REGEX MATCHALL "${include_line}" lines "${text}")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "[a-z0-9_/]+\\.h(pp)?" header "${line}")
        get_property(done GLOBAL PROPERTY "done_${header}")
        if(done)
            continue()
        endif()
        set_property(GLOBAL PROPERTY "done_${header}" ON)
        if(header MATCHES "^tickwork/")
            file(READ "${root}/include/${header}" body)
        else()
            file(READ "${root}/src/${header}" body)
        endif()
        append_headers("${output}" "${body}")
        string(REGEX REPLACE "${include_line}" "" body "${body}")
        file(APPEND "${output}" "\n/* ---- ${header} */\n${body}")
    endforeach()
endfunction()

# Sets `names` to a source's own functions, variables, types and constants. They begin in the first
# column, as the source is formatted.
function(find_private_names text)
    string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
    string(REGEX REPLACE "TW_PRINTF\\([0-9, ]*\\)[ \n]" "" text "${text}")
    string(REGEX REPLACE "[][;]" "(" text "${text}") # CMake's lists cannot hold these
    string(REGEX MATCHALL "\n([A-Z0-9_]+ )*(static|TW_INLINE|typedef)[^=({,]* \\**${word} ?[=({]" found "${text}")
    string(REGEX MATCHALL "\n} ${word}" types "${text}")
    string(REGEX MATCHALL "\n(typedef )?enum[^{(]*{[^}]*}" enums "${text}")
    string(REGEX MATCHALL "[{,][ \n]*${word}" constants "${enums}")
    set(names ${found} ${types} ${constants})
    list(TRANSFORM names REPLACE ".*[ *\n{](${word}) ?[=({]?$" "\\1")
    list(REMOVE_DUPLICATES names)
    list(REMOVE_ITEM names struct union enum)
    set(names ${names} PARENT_SCOPE)
endfunction()

function(append_source output path)
    file(READ "${root}/src/${path}" text)
    append_headers("${output}" "${text}")
    string(REGEX REPLACE "${include_line}|#define _[A-Z_]+_(SOURCE|BITS)[^\n]*\n" "" text "${text}")

    string(MAKE_C_IDENTIFIER "${path}" suffix)
    find_private_names("${text}")
    foreach(name IN LISTS names)
        get_property(taken GLOBAL PROPERTY "name_${name}")
        if(NOT taken)
            set_property(GLOBAL PROPERTY "name_${name}" ON)
        elseif(text MATCHES "(\\.|->)${name}[^A-Za-z0-9_]")
            # A macro would rename the member too. This is a function, in a table of them.
            string(REGEX REPLACE "([ *])${name}\\(" "\\1${name}_${suffix}(" text "${text}")
            string(REGEX REPLACE "= ${name}([,}])" "= ${name}_${suffix}\\1" text "${text}")
        else()
            string(APPEND before "#define ${name} ${name}_${suffix}\n")
        endif()
    endforeach()

    string(REGEX MATCHALL "#define ${word}" macros "${before}${text}")
    list(REMOVE_DUPLICATES macros)
    list(TRANSFORM macros REPLACE "#define (.+)" "#undef \\1\n")
    list(JOIN macros "" after)
    file(APPEND "${output}" "\n/* ---- ${path} */\n${before}${text}${after}")
endfunction()

# Some platform's headers declare these even for plain C11, so they count as taken.
foreach(name access close eof link open read tell write)
    set_property(GLOBAL PROPERTY "name_${name}" ON)
endforeach()

file(READ "${root}/LICENSE" licence)
set(heading "/* Tickwork's core in two files, which cmake/amalgamate.cmake generates.\n\n${licence}*/\n")

file(WRITE "${OUT}/tickwork.h" "${heading}")
append_headers("${OUT}/tickwork.h" "#include <tickwork/tickwork.h>\n")

file(WRITE "${OUT}/tickwork.hpp" "${heading}#include \"tickwork.h\"\n")
append_headers("${OUT}/tickwork.hpp" "#include <tickwork/tickwork.hpp>\n")

file(WRITE "${OUT}/tickwork.c" "${heading}"
    "#if !defined(_WIN32) && !defined(_GNU_SOURCE)\n#define _GNU_SOURCE\n#endif\n"
    "#ifndef _FILE_OFFSET_BITS\n#define _FILE_OFFSET_BITS 64\n#endif\n\n"
    "/* A fused multiply-add would give another world on another CPU. */\n"
    "#if defined(__clang__)\n#pragma STDC FP_CONTRACT OFF\n"
    "#elif defined(__GNUC__)\n#pragma GCC optimize(\"fp-contract=off\")\n"
    "#elif defined(_MSC_VER)\n#pragma fp_contract(off)\n#endif\n\n"
    "#include \"tickwork.h\"\n")

# The base comes last, so that the system headers that it includes define nothing before the rest.
list(REMOVE_ITEM tickwork_core_folders base)
foreach(folder IN LISTS tickwork_core_folders ITEMS base)
    file(GLOB sources RELATIVE "${root}/src" "${root}/src/${folder}/*.c")
    foreach(source IN LISTS sources)
        append_source("${OUT}/tickwork.c" "${source}")
    endforeach()
endforeach()
