tickwork_declare_dependency(enet HEADER enet/enet.h LIBRARY enet PC libenet)
tickwork_declare_dependency(sodium HEADER sodium.h LIBRARY sodium PC libsodium)

tickwork_add_module(net
    DESCRIPTION "Rollback sessions for Tickwork"
    HEADERS net.h player.h transport.h
    NEEDS enet sodium)
tickwork_compile_into(net twn base/memory.c)
