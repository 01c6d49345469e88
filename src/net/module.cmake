tickwork_declare_dependency(enet HEADER enet/enet.h LIBRARY enet PC libenet
    VERSION 1.3.14 VERSION_IN enet/enet.h ENET_VERSION_MAJOR ENET_VERSION_MINOR ENET_VERSION_PATCH)

tickwork_add_module(net
    DESCRIPTION "Rollback sessions for Tickwork"
    HEADERS net.h player.h transport.h
    NEEDS enet sodium)
tickwork_compile_into(net twn base/memory.c)
