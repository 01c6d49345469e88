tickwork_declare_dependency(iconv HEADER iconv.h LIBRARY iconv)

# glibc, musl and the BSDs have iconv in the C library. macOS and Windows have it apart.
set(needs jansson utf8proc)
if(APPLE OR WIN32 OR CYGWIN)
    list(APPEND needs iconv)
endif()
tickwork_add_module(scene DESCRIPTION "JSON scenes for Tickwork" HEADERS scene.h NEEDS ${needs})
tickwork_compile_into(scene tws json/*.c base/guess.c base/arena.c)
