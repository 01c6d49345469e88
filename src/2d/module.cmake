tickwork_declare_dependency(pixman HEADER pixman.h FOLDER pixman-1 LIBRARY pixman-1 PC pixman-1
    VERSION 0.32 VERSION_IN pixman-version.h PIXMAN_VERSION_STRING)
tickwork_declare_dependency(libpng HEADER png.h FOLDER libpng16 LIBRARY png png16 libpng16 PC libpng
    VERSION 1.6 VERSION_IN png.h PNG_LIBPNG_VER_STRING)
tickwork_declare_dependency(freetype HEADER ft2build.h FOLDER freetype2 LIBRARY freetype PC freetype2
    VERSION 2.8 VERSION_IN freetype/freetype.h FREETYPE_MAJOR FREETYPE_MINOR FREETYPE_PATCH)
tickwork_declare_dependency(harfbuzz HEADER hb-ft.h FOLDER harfbuzz LIBRARY harfbuzz PC harfbuzz
    VERSION 2.0 VERSION_IN hb-version.h HB_VERSION_STRING)
tickwork_declare_dependency(libm HEADER math.h LIBRARY m)

set(needs pixman libpng harfbuzz freetype jansson utf8proc)
if(UNIX AND NOT APPLE)
    list(APPEND needs libm)
endif()
tickwork_add_module(2d
    DESCRIPTION "Transforms, motion, sprites, input and a CPU renderer for Tickwork"
    HEADERS 2d.h animation.h assets.h canvas.h contact.h draw_list.h input.h motion.h overlap.h
            particles.h recording.h render.h solid.h sound.h space.h terrain.h tile_map.h transform.h
    NEEDS ${needs})
tickwork_compile_into(2d tw2 json/*.c base/memory.c base/map.c base/arena.c)
