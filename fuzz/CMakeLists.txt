# Each NAME.c is one fuzz target, fuzz_NAME, with seeds in corpus/NAME. One that is called MODULE or
# MODULE_something is linked with that optional library. With TICKWORK_FUZZ it is a libFuzzer
# program. Otherwise it is a test that runs the seeds.

file(GLOB fuzz_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS fuzz_sources)
    get_filename_component(name "${source}" NAME_WE)
    string(REGEX REPLACE "_.*" "" module ${name})
    set(library tickwork::static)
    if(module IN_LIST tickwork_modules)
        set(library tickwork::${module}-static)
    elseif(module IN_LIST tickwork_known_modules)
        continue()
    endif()

    add_executable(fuzz_${name} "${source}")
    target_include_directories(fuzz_${name} PRIVATE
        . "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(fuzz_${name} PRIVATE ${library} ${tickwork_libm})
    if(TICKWORK_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE support/replay.c)
        file(GLOB seeds CONFIGURE_DEPENDS corpus/${name}/*)
        tickwork_add_test(fuzz_${name} fuzz_${name} ${seeds})
    endif()
endforeach()
