// A plugin with every kind of callback of tickwork.hpp. Each holds `token`, and adds to it.
#include <tickwork/tickwork.hpp>

struct Charm {
    tkw::string words;
};
struct Spell {
};
TKW_REFLECT(Charm, words);
TKW_REFLECT(Spell);

extern "C" __attribute__((visibility("default"))) void
define_typed(tkw_world *host, const std::shared_ptr<int> *given)
{
    const tkw::world_ref world = host;
    const std::shared_ptr<int> &token = *given;
    const tkw::entity wizard = world.spawn(Charm{});
    world.system("chant", [token](Charm &charm) { charm.words += "more than was there before"; });
    world.on_change<Charm>([token] { *token += 1; });
    world.on_effect<Spell>([token] { *token += 10; });
    world.timer("wear off", [token] { *token += 100; });
    world.action("cast", [token](tkw::entity who) { who.emit_effect(Spell{}); });
    world.after_step([token] { *token += 1000; });
    wizard.act(tkw::repeat(TKW_FOREVER, tkw::wait(1), tkw::call("cast")));
    world.start_timer("wear off", 1, wizard, true);
}
