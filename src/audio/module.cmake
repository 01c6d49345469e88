tickwork_declare_dependency(sdl2_mixer HEADER SDL_mixer.h FOLDER SDL2 LIBRARY SDL2_mixer PC SDL2_mixer
    VERSION 2.0.2 VERSION_IN SDL_mixer.h SDL_MIXER_MAJOR_VERSION SDL_MIXER_MINOR_VERSION SDL_MIXER_PATCHLEVEL)

set(needs sdl2_mixer sdl2)
if(UNIX AND NOT APPLE)
    list(APPEND needs libm)
endif()
tickwork_add_module(audio
    DESCRIPTION "Sounds and music for Tickwork"
    HEADERS audio.h
    USES 2d
    NEEDS ${needs})
tickwork_compile_into(audio twa base/memory.c base/map.c)
