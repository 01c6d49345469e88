tickwork_declare_dependency(enet HEADER enet/enet.h LIBRARY enet PC libenet
    VERSION 1.3.4 VERSION_IN enet/enet.h ENET_VERSION_MAJOR ENET_VERSION_MINOR ENET_VERSION_PATCH)
tickwork_declare_dependency(sodium HEADER sodium.h LIBRARY sodium PC libsodium
    VERSION 1.0.13 VERSION_IN sodium/version.h SODIUM_VERSION_STRING)

tickwork_add_module(net
    DESCRIPTION "Rollback sessions for Tickwork"
    HEADERS net.h player.h transport.h
    NEEDS enet sodium)
tickwork_compile_into(net twn base/memory.c)
