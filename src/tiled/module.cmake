tickwork_declare_dependency(expat HEADER expat.h LIBRARY expat PC expat
    VERSION 2.1 VERSION_IN expat.h XML_MAJOR_VERSION XML_MINOR_VERSION XML_MICRO_VERSION)
tickwork_declare_dependency(zlib HEADER zlib.h LIBRARY z zlib PC zlib
    VERSION 1.2.8 VERSION_IN zlib.h ZLIB_VERSION)
tickwork_declare_dependency(zstd HEADER zstd.h LIBRARY zstd PC libzstd
    VERSION 1.4 VERSION_IN zstd.h ZSTD_VERSION_MAJOR ZSTD_VERSION_MINOR ZSTD_VERSION_RELEASE)

tickwork_add_module(tiled
    DESCRIPTION "Levels from the Tiled map editor for Tickwork"
    HEADERS tiled.h
    USES scene 2d
    NEEDS expat zlib zstd sodium jansson utf8proc)
tickwork_compile_into(tiled twt json/*.c base/memory.c base/map.c base/arena.c)
