tickwork_declare_dependency(expat HEADER expat.h LIBRARY expat PC expat)
tickwork_declare_dependency(zlib HEADER zlib.h LIBRARY z zlib PC zlib)
tickwork_declare_dependency(zstd HEADER zstd.h LIBRARY zstd PC libzstd)
tickwork_declare_dependency(sodium HEADER sodium.h LIBRARY sodium PC libsodium)

tickwork_add_module(tiled
    DESCRIPTION "Levels from the Tiled map editor for Tickwork"
    HEADERS tiled.h
    USES scene 2d
    NEEDS expat zlib zstd sodium jansson utf8proc)
tickwork_compile_into(tiled twt json/*.c base/memory.c base/map.c base/arena.c)
