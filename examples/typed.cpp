// Typed C++: a ship flies, takes on cargo and runs out of fuel. Then the world is rewound.
#include <cstdio>
#include <tickwork/tickwork.hpp>

using namespace std::chrono_literals;

namespace game
{
struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct Fuel {
    int tanks = 2;
};
struct Cargo {
    tkw::string owner = "nobody";
    tkw::vector<int> crates;
};
struct Adrift {
};
struct Escorts {
};
} // namespace game

TKW_REFLECT(game::Position, x, y);
TKW_REFLECT(game::Velocity, x, y);
TKW_REFLECT(game::Fuel, tanks);
TKW_REFLECT(game::Cargo, owner, crates);
TKW_REFLECT(game::Adrift);
TKW_REFLECT(game::Escorts, TKW_OPTIONS(.name = "Escorts", .relation = true));

using namespace game;

static void add_rules(tkw::world &world, float scale)
{
    world.system("move",
                 [scale](Position &p, const Velocity &v, tkw::without<Adrift>, tkw::context step) {
                     p.x += scale * v.x * step.dt;
                     p.y += scale * v.y * step.dt;
                 });
    world.delayed("burn", 2s, [](tkw::entity ship, Fuel &fuel) {
        if (--fuel.tanks) return tkw::duration(2s);
        ship.add<Adrift>();
        return tkw::never;
    });
    world.on_add<Adrift>([](tkw::entity ship) { std::printf("%s is adrift\n", ship.name()); });
    world.action("load", [](Cargo &cargo) {
        cargo.owner = "Ada";
        cargo.crates.push_back(40);
    });
    world.prefab("freighter", Position{}, Velocity{1, 0}, Fuel{}, Cargo{},
                 tkw::repeat(3, tkw::wait(1s), tkw::call("load")));
}

static void report(const tkw::world &world)
{
    for (auto [ship, p, cargo] : world.view<const Position, const Cargo>())
        std::printf("%.0f s: %s is at %.0f, with %d crates for %s\n",
                    std::chrono::duration<double>(world.now()).count(), ship.name(), double(p.x),
                    int(cargo.crates.size()), cargo.owner.c_str());
}

int main() // NOLINT(bugprone-exception-escape)
{
    tkw::world world;
    add_rules(world, 10);
    const tkw::entity heron = world.instantiate("freighter"), wasp = world.spawn(Position{0, 5});
    heron.set_name("Heron");
    wasp.set_name("Wasp");
    wasp.add_pair<Escorts>(heron);
    report(world);

    world.keep_history(10);
    for (int i = 0; i < 5; i++)
        world.step(1s);
    report(world);
    for (const tkw::solution &found : world.search("Escorts($this, $ship), game::Adrift($ship)"))
        std::printf("%s must tow %s\n", found.name(), found["ship"].name());

    world.rewind(3);
    report(world);
}
