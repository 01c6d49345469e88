tickwork_declare_dependency(mpi HEADER mpi.h LIBRARY mpi FOLDER mpi openmpi PC ompi-c
    VERSION 3.0 VERSION_IN mpi.h MPI_VERSION MPI_SUBVERSION)

tickwork_add_module(mpi
    DESCRIPTION "Ensembles and regions on MPI for Tickwork"
    HEADERS mpi.h ensemble.h region.h
    NEEDS mpi)
tickwork_compile_into(mpi twm base/memory.c base/map.c base/checksum.c base/thread_*.c)
if(mpi IN_LIST tickwork_modules AND NOT WIN32)
    target_link_libraries(tickwork-mpi-shared PRIVATE Threads::Threads)
endif()
