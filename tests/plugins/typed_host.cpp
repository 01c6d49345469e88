// A host and a plugin that both use tickwork.hpp. test_unloading.c runs this.
#include <dlfcn.h>
#include <tickwork/tickwork.hpp>

struct Guest {
};
TKW_REFLECT(Guest);

// `unload` takes the plugin out and closes it. Returns what went wrong, or "".
extern "C" const char *host_typed_plugin(tkw_world *host, void *library, bool host_first,
                                         void (*unload)())
{
    using Define = void (*)(tkw_world *, const std::shared_ptr<int> *);
    const tkw::world_ref world = host;
    const auto plugins = std::make_shared<int>(), own = std::make_shared<int>();
    const auto observe = [&] { world.on_add<Guest>([own] { ++*own; }); };
    if (host_first) observe();
    reinterpret_cast<Define>(dlsym(library, "define_typed"))(world, &plugins);
    if (!host_first) observe();

    if (world.step(1) || *plugins != 1111) return "the plugin's callbacks did not each run once";
    unload();
    if (plugins.use_count() != 1) return "the plugin's captures were not freed";
    if (own.use_count() != 2) return "the host's captures were freed";
    world.spawn(Guest{});
    return !world.step(1) && *own == 1 && *plugins == 1111 ? "" : "the wrong callbacks ran";
}
