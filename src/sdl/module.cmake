tickwork_declare_dependency(sdl2 HEADER SDL_render.h FOLDER SDL2 LIBRARY SDL2 PC sdl2
    VERSION 2.0.18 VERSION_IN SDL_version.h SDL_MAJOR_VERSION SDL_MINOR_VERSION SDL_PATCHLEVEL)

tickwork_add_module(sdl
    DESCRIPTION "A window, a GPU renderer and input devices for Tickwork"
    HEADERS window.h
    USES 2d
    NEEDS sdl2)
tickwork_compile_into(sdl twl base/memory.c)
