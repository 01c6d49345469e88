# The page in a browser. ./dev test installs what this needs.
find_program(NODE_EXECUTABLE node)
find_program(CHROMIUM_EXECUTABLE NAMES chromium chromium-browser google-chrome)
if(NODE_EXECUTABLE AND CHROMIUM_EXECUTABLE AND TICKWORK_APPS AND UNIX
        AND TARGET tickwork::2d-static AND TARGET tickwork::net-static
        AND EXISTS "${PROJECT_SOURCE_DIR}/scripts/web/node_modules/playwright-core")
    file(GLOB browser_worlds CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/browser/*.c")
    add_executable(inspect_browser_world ${browser_worlds})
    target_link_libraries(inspect_browser_world PRIVATE tickwork::inspect-static tickwork::net-static)
    tickwork_add_test(inspect_browser "${NODE_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/browser/page.mjs"
        $<TARGET_FILE:inspect_browser_world> $<TARGET_FILE:tickwork-command> "${CHROMIUM_EXECUTABLE}")
else()
    message(STATUS "The inspector's browser test is skipped: it needs Chromium, Node.js, scripts/web, "
        "the command and tickwork-net")
endif()

# docs/inspector.md says how to measure with this.
add_executable(inspected_fountain inspect/cost/fountain.c)
target_link_libraries(inspected_fountain PRIVATE tickwork::inspect-static ${tickwork_libm})
