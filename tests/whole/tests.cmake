# The model that has every feature on at once. It plays on the simulated network of tests/net.

if(TARGET tickwork::2d AND TARGET tickwork::net)
    add_library(tickwork-whole-test-support OBJECT whole/fair.c whole/fair_view.c)
    target_link_libraries(tickwork-whole-test-support PUBLIC
        tickwork::2d-static tickwork::net-static tickwork-test-setup)
    add_test_programs("${CMAKE_CURRENT_SOURCE_DIR}/whole"
        tickwork-whole-test-support tickwork-net-test-support)
endif()
