# The benchmark. Each peer takes part only if it is already installed where CMake can find it.

if(NOT UNIX)
    message(FATAL_ERROR "The benchmark needs fork and mmap. Configure with -DTICKWORK_BENCH=OFF.")
endif()

file(GLOB sources CONFIGURE_DEPENDS
    *.c harness/*.c workloads/*.c subjects/*.c subjects/plain/*.c subjects/tickwork/*.c)
add_executable(tickwork-bench ${sources})
target_include_directories(tickwork-bench PRIVATE .)
target_compile_definitions(tickwork-bench PRIVATE
    BENCH_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

# A short loop that happens to straddle a cache line can take half as long again. That luck would
# fall on another subject with every change to the source.
target_compile_options(tickwork-bench PRIVATE -falign-loops=64)

find_package(Threads REQUIRED)
target_link_libraries(tickwork-bench PRIVATE tickwork::tickwork Threads::Threads)

function(add_peer name target pattern)
    file(GLOB peer_sources CONFIGURE_DEPENDS ${pattern})
    target_sources(tickwork-bench PRIVATE ${peer_sources})
    target_link_libraries(tickwork-bench PRIVATE ${target} ${tickwork_libm})
    target_compile_definitions(tickwork-bench PRIVATE BENCH_HAS_${name})
    # A peer's headers must not add their assertions, whatever the build type.
    set_source_files_properties(${peer_sources} PROPERTIES COMPILE_OPTIONS -DNDEBUG)
endfunction()

function(report_missing peer)
    message(STATUS "${peer} was not found, so the benchmark leaves it out. "
        "To measure it, add its install prefix to CMAKE_PREFIX_PATH.")
endfunction()

# flecs installs no version file, so subjects/flecs/world.h checks the version.
find_package(flecs CONFIG QUIET)
if(TARGET flecs::flecs_static)
    add_peer(FLECS flecs::flecs_static subjects/flecs/*.c)
elseif(TARGET flecs::flecs)
    add_peer(FLECS flecs::flecs subjects/flecs/*.c)
else()
    report_missing("flecs 4.1")
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_peer(CPP tickwork::tickwork subjects/tickwork_cpp/*.cpp)
endif()

find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
    enable_language(CXX)
    add_peer(ENTT EnTT::EnTT subjects/entt/*.cpp)
else()
    report_missing("EnTT 3.16")
endif()

if(TARGET tickwork::scene)
    target_link_libraries(tickwork-bench PRIVATE tickwork::scene)
    target_compile_definitions(tickwork-bench PRIVATE BENCH_HAS_SCENE)
endif()
if(TARGET tickwork::2d)
    add_peer(2D tickwork::2d subjects/tickwork_2d/*.c)
endif()
if(TARGET tickwork::net)
    add_peer(NET tickwork::net subjects/tickwork_net/*.c)
endif()
find_program(TICKWORK_MPIRUN mpirun)
if(TARGET tickwork::mpi AND TICKWORK_MPIRUN)
    add_executable(tickwork-bench-epidemic "${PROJECT_SOURCE_DIR}/examples/mpi/epidemic.c")
    target_link_libraries(tickwork-bench-epidemic PRIVATE tickwork::mpi)
    add_dependencies(tickwork-bench tickwork-bench-epidemic)
    add_peer(MPI tickwork::tickwork subjects/tickwork_mpi/*.c)
    set_source_files_properties(subjects/tickwork_mpi/epidemic.c PROPERTIES COMPILE_DEFINITIONS
        "BENCH_EPIDEMIC=\"$<TARGET_FILE:tickwork-bench-epidemic>\";BENCH_LOCAL_MPI=\"${PROJECT_SOURCE_DIR}/scripts/local_mpi.sh\"")
endif()
if(TARGET tickwork::dependency-sdl2)
    add_peer(SDL tickwork::dependency-sdl2 subjects/sdl/*.c)
else()
    report_missing("SDL 2")
endif()

find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_INCLUDE_DIR AND CHIPMUNK_LIBRARY)
    target_include_directories(tickwork-bench SYSTEM PRIVATE ${CHIPMUNK_INCLUDE_DIR})
    add_peer(CHIPMUNK ${CHIPMUNK_LIBRARY} subjects/chipmunk/*.c)
else()
    report_missing("Chipmunk 7")
endif()
