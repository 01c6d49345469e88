# Each folder is a program on the public API alone, and skips itself if a library is missing.

file(GLOB recipes CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(recipe IN LISTS recipes)
    get_filename_component(folder "${recipe}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
