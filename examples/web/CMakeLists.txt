# The example page. This folder of the build has all that a web server must serve; see docs/web.md.

add_executable(example_crowd crowd.c)
target_link_libraries(example_crowd PRIVATE tickwork::tickwork)
target_link_options(example_crowd PRIVATE -mexec-model=reactor) # it has exports, and no main
set_target_properties(example_crowd PROPERTIES OUTPUT_NAME crowd SUFFIX .wasm)
configure_file(index.html index.html COPYONLY)
configure_file(crowd.js crowd.js COPYONLY)
