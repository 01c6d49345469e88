# One test joins a session late.
if(TARGET tickwork::net-static)
    target_sources(test_tiled PRIVATE net/link.c)
    target_link_libraries(test_tiled PRIVATE tickwork::net-static)
    target_compile_definitions(test_tiled PRIVATE HAS_NET)
endif()
target_sources(test_tiled PRIVATE 2d/stage.c)
