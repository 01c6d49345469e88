# Some tests load real scene files.
if(TARGET tickwork::scene-static)
    target_link_libraries(test_2d_scenes PRIVATE tickwork::scene-static)
    target_compile_definitions(test_2d_scenes PRIVATE HAS_SCENES)
endif()
