# The page in a browser. ./dev test installs what this needs.
add_executable(inspect_browser_world inspect/browser/world.c)
target_link_libraries(inspect_browser_world PRIVATE tickwork::inspect-static)

find_program(NODE_EXECUTABLE node)
find_program(CHROMIUM_EXECUTABLE NAMES chromium chromium-browser google-chrome)
if(NODE_EXECUTABLE AND CHROMIUM_EXECUTABLE
        AND EXISTS "${PROJECT_SOURCE_DIR}/scripts/web/node_modules/playwright-core")
    tickwork_add_test(inspect_browser "${NODE_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/browser/page.mjs"
        $<TARGET_FILE:inspect_browser_world> "${CHROMIUM_EXECUTABLE}")
else()
    message(STATUS "The inspector's browser test is skipped: it needs Chromium, Node.js and scripts/web")
endif()

# docs/inspector.md says how to measure with this.
add_executable(inspected_fountain inspect/cost/fountain.c)
target_link_libraries(inspected_fountain PRIVATE tickwork::inspect-static ${tickwork_libm})
