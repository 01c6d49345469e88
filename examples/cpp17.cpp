// Tickwork from C++17: lambdas as callbacks, descriptors filled by assignment, and unique_ptr for
// what must be freed. A component is any trivially copyable struct.
#include <cstdio>
#include <memory>
#include <tickwork/tickwork.h>

enum class Colour { red, green };

struct Balloon {
    float height, lift;
    Colour colour;
};

TKW_COMPONENT(Balloon, TKW_FIELDS(Balloon, height, lift, colour));

using World = std::unique_ptr<tkw_world, decltype(&tkw_world_free)>;
using Snapshot = std::unique_ptr<tkw_snapshot, decltype(&tkw_snapshot_free)>;

static void add_rising(tkw_world *world)
{
    tkw_system_desc rise{};
    rise.name = "rise";
    rise.writes = TKW_TYPES(Balloon);
    rise.batch = [](tkw_batch *batch) {
        Balloon *balloons = tkw_write(batch, Balloon);
        for (int i = 0; i < batch->count; i++)
            balloons[i].height += balloons[i].lift * batch->dt;
    };
    tkw_system_add(world, &rise);
}

static void report(tkw_world *world, tkw_entity entity)
{
    const double now = tkw_to_seconds(tkw_now(world));
    if (const Balloon *balloon = tkw_get(world, entity, Balloon))
        std::printf("%.1f s: at %.2f m\n", now, static_cast<double>(balloon->height));
    else
        std::printf("%.1f s: burst\n", now);
}

int main()
{
    const World owner{tkw_world_new(nullptr), tkw_world_free};
    tkw_world *world = owner.get();
    add_rising(world);

    const tkw_entity balloon = tkw_spawn(world);
    tkw_set(world, balloon, Balloon, {0, 1, Colour::red});
    tkw_act(world, balloon,
            TKW_SERIAL(TKW_TWEEN_TO(Balloon, lift, 5, 2 * TKW_SECOND), TKW_DESTROY()));

    tkw_step(world, TKW_SECOND);
    report(world, balloon);
    const Snapshot snapshot{tkw_snapshot_take(world, nullptr), tkw_snapshot_free};
    tkw_step(world, TKW_SECOND);
    report(world, balloon);
    tkw_snapshot_restore(world, snapshot.get());
    report(world, balloon);
}
