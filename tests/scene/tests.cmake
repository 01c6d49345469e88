# Makes a locale with a decimal comma, since a machine may have none. The test skips without one.

find_program(LOCALEDEF_EXECUTABLE localedef)
if(LOCALEDEF_EXECUTABLE)
    set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
    file(WRITE "${locales}/charmap" "<code_set_name> ASCII\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n")
    file(WRITE "${locales}/source"
        "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n")
    # It warns of all that this locale leaves out.
    execute_process(COMMAND "${LOCALEDEF_EXECUTABLE}" -c -f ./charmap -i ./source ./comma
        WORKING_DIRECTORY "${locales}" OUTPUT_QUIET ERROR_QUIET)
    set_tests_properties(test_scene_dump PROPERTIES ENVIRONMENT "LOCPATH=${locales}")
endif()
