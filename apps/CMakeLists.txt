# Each folder is a program on the public API alone, and skips itself if a library is missing.

file(GLOB recipes CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(recipe IN LISTS recipes)
    get_filename_component(folder "${recipe}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()

# The library takes paths as UTF-8. On Windows, a program's arguments, its environment and fopen use
# that only if its manifest says so.
foreach(program tickwork-command second-hand)
    if(MSVC AND TARGET ${program})
        target_sources(${program} PRIVATE windows/utf8.manifest)
    elseif(WIN32 AND TARGET ${program})
        target_sources(${program} PRIVATE windows/utf8.rc)
    endif()
endforeach()
