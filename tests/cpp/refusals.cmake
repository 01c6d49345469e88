# Compiles refusals.cxx once. Each "// refused: WORDS" in it must match a failed assertion of its own,
# and no other assertion may fail.

set(source "${CMAKE_CURRENT_LIST_DIR}/refusals.cxx")
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C
        "${COMPILER}" -std=c++17 -fsyntax-only ${FLAGS} "-I${INCLUDE_DIR}" "${source}"
    ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: static[ _]assert(ion)? failed[^\n]*" errors "${output}")

file(STRINGS "${source}" expectations REGEX "^ *// refused: ")
foreach(line IN LISTS expectations)
    string(REGEX REPLACE "^ *// refused: " "" words "${line}")
    set(matches "${errors}")
    list(FILTER matches INCLUDE REGEX "${words}")
    if(NOT matches)
        message(FATAL_ERROR "No error says \"${words}\":\n${output}")
    endif()
    list(GET matches 0 match)
    list(FIND errors "${match}" place)
    list(REMOVE_AT errors ${place})
endforeach()
if(errors)
    message(FATAL_ERROR "These errors were not expected: ${errors}")
endif()
