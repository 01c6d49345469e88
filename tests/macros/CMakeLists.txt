foreach(language c cpp)
    add_executable(macros_${language} macros.${language})
    target_link_libraries(macros_${language} PRIVATE tickwork::static)
    tickwork_add_test(macros_${language} macros_${language})
endforeach()

add_executable(macros_from_cpp from_cpp.cpp plain_names.cpp)
target_link_libraries(macros_from_cpp PRIVATE tickwork::static)
tickwork_add_test(macros_from_cpp macros_from_cpp)

if(NOT MSVC)
    set(check_step_delta "-DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/step_delta.cmake")
    tickwork_add_test(step_refuses_float_c "${CMAKE_COMMAND}"
        "-DCOMPILER=${CMAKE_C_COMPILER}" -DLANGUAGE=c -DSTANDARD=c11 ${check_step_delta})
    tickwork_add_test(step_refuses_float_cpp "${CMAKE_COMMAND}"
        "-DCOMPILER=${CMAKE_CXX_COMPILER}" -DLANGUAGE=c++ -DSTANDARD=c++17 ${check_step_delta})
endif()
