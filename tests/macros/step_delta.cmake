# tkw_step compiles with an integer delta. With a floating-point one it fails, and gives the remedy.

macro(compile delta)
    execute_process(COMMAND "${COMPILER}" -x ${LANGUAGE} -std=${STANDARD} -fsyntax-only
            "-I${INCLUDE_DIR}" "-DDELTA=${delta}" "${CMAKE_CURRENT_LIST_DIR}/step_delta.c"
        RESULT_VARIABLE status ERROR_VARIABLE errors)
endmacro()

foreach(delta "1" "TKW_SECOND / 60" "ctx->delta" "tkw_seconds(ctx->dt)")
    compile("${delta}")
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "tkw_step(world, ${delta}) does not compile:\n${errors}")
    endif()
endforeach()

foreach(delta "ctx->dt" "1.0 / 60" "0.5L" "TKW_SECOND * 0.5")
    compile("${delta}")
    if(status EQUAL 0)
        message(FATAL_ERROR "tkw_step(world, ${delta}) compiles")
    elseif(NOT errors MATCHES "error[^\n]*tkw_seconds")
        message(FATAL_ERROR "tkw_step(world, ${delta}) fails with no remedy:\n${errors}")
    endif()
endforeach()
