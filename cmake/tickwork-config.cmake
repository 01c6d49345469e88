# find_package(tickwork) defines tickwork::static, tickwork::shared and tickwork::tickwork. The last
# is the static library, or the shared one if TICKWORK_USE_SHARED is set first.

if(NOT WIN32)
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/tickwork-targets.cmake")

if(NOT TARGET tickwork::tickwork)
    add_library(tickwork::tickwork INTERFACE IMPORTED)
    if(TICKWORK_USE_SHARED)
        target_link_libraries(tickwork::tickwork INTERFACE tickwork::shared)
    else()
        target_link_libraries(tickwork::tickwork INTERFACE tickwork::static)
    endif()
endif()
