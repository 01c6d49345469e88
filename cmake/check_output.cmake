# Runs PROGRAM, and fails unless it succeeds and prints just what the file EXPECTED holds.

execute_process(COMMAND "${PROGRAM}" RESULT_VARIABLE status OUTPUT_VARIABLE printed)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} failed (${status}) after printing:\n${printed}")
endif()

file(READ "${EXPECTED}" wanted)
if(NOT "${printed}" STREQUAL "${wanted}")
    message(NOTICE "Printed:\n${printed}\nExpected:\n${wanted}")
    message(FATAL_ERROR "The output of ${PROGRAM} differs from ${EXPECTED}")
endif()
