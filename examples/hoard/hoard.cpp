// A networked game with a Tiled level, pairs, sound and the inspector. Touch a gem and it follows
// you; lead it to the vault before another player takes it. A player is shown as its score.
//
//     hoard host 0.0.0.0:7777        in a window, with the arrow keys
//     hoard join 192.168.1.5:7777
//
// After the address, --inspect serves the inspector, and --bot plays by itself with no window.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <set>
#include <thread>
#include <vector>

#include <tickwork/audio.h>
#include <tickwork/inspect.h>
#include <tickwork/net.h>
#include <tickwork/tickwork.hpp>
#include <tickwork/tiled.h>
#include <tickwork/window.h>

struct Pad {
    int8_t x = 0, y = 0;
};
struct Purse {
    int coins = 0;
};
struct Gem {
    int worth = 1; // a gem's object in the map can have this property
};
struct Vault {
};
struct Follows {
};
struct Round {
    uint64_t ended = 0; // the step at which the last gem was gone, or the time was up
};

TKW_REFLECT(Pad, x, y);
TKW_REFLECT(Purse, coins);
TKW_REFLECT(Gem, worth);
TKW_REFLECT(Vault);
TKW_REFLECT(Follows, TKW_OPTIONS(.relation = true, .exclusive = true));
TKW_REFLECT(Round, ended);

namespace
{

enum : uint32_t { WALLS = 1, PLAYERS = 2, GEMS = 4, VAULTS = 8 };

tkw_collider2d circle(float radius, uint32_t layers, uint32_t seeks = 0)
{
    tkw_collider2d collider{};
    collider.radius = radius;
    collider.layers = layers;
    collider.seeks = seeks;
    return collider;
}

// ---- What all the peers share

void arrive(tkw::entity who, const tkw_player &player, tkw::context step)
{
    const tkw::world_ref world = step.world;
    const tkw_transform2d &start = *world.named("start").get<const tkw_transform2d>();
    tkw_solid_body2d solid{};
    solid.kind = TKW_SOLID_MOVING;
    who.set(tkw_at(start.x, start.y + 14 * static_cast<float>(player.number % 4)));
    who.set(circle(6, PLAYERS, WALLS | GEMS));
    who.set(solid);
    who.add<tkw_rigid_body2d>();
    who.add<Purse>();
}

void walk(tkw_rigid_body2d &body, Pad pad)
{
    body.vx = 150 * std::clamp<float>(pad.x, -1, 1);
    body.vy = 150 * std::clamp<float>(pad.y, -1, 1);
}

// The relation is exclusive, so a gem leaves whoever it followed before.
void take(const tkw_contact_begin2d &contact, tkw::entity who, const Purse &)
{
    const tkw::entity other(who.world(), contact.other);
    if (other.has<Gem>()) other.add_pair<Follows>(who);
}

void break_crates(tkw::entity who, const Purse &)
{
    const tkw::world_ref world = who.world();
    const tkw_contact_list contacts = tkw_contacts_of(world, who);
    for (size_t i = 0; i < contacts.count; i++) {
        const tkw::entity layer = world.entity(contacts.items[i].other);
        if (!layer.has<tkw_tile_layer2d>()) continue;
        const tkw_cell cell = {contacts.items[i].column, contacts.items[i].row};
        const char *tile = tkw_tile_properties(world, layer, tkw_tile_at(world, layer, cell));
        if (tkw_tiled_property(tile, "breaks", nullptr, 0)) tkw_tile_set(world, layer, cell, 0);
    }
}

void follow(tkw::entity gem, tkw_transform2d &at, const Gem &value, tkw::with<Follows>)
{
    const tkw::world_ref world = gem.world();
    const tkw::entity leader = *gem.targets<Follows>().begin();
    at.x += (leader.get<const tkw_transform2d>()->x - at.x) / 8;
    at.y += (leader.get<const tkw_transform2d>()->y - at.y) / 8;
    if (!tkw_contacts_of(world, gem).count) return;
    leader.get<Purse>()->coins += value.worth;
    tkw_play_sound(world, gem, "chime", 0.8F);
    gem.destroy();
}

void judge(tkw::context step)
{
    const tkw::world_ref world = step.world;
    Round &round = *world.find<Round>();
    const bool is_over = !world.count<Gem>() || world.now() > std::chrono::minutes(2);
    if (is_over && !round.ended) round.ended = tkw_steps(world);
}

void add_rules(tkw::world_ref world)
{
    tkw_2d_desc parts{};
    parts.systems = TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_CONTACTS;
    parts.local = true;
    tkw_2d_add(world, &parts);
    tkw_tiled_add(world);
    tkw_assets_folder(world, EXAMPLE_DIR);

    // The map's objects of these classes become instances.
    world.prefab("Gem", Gem{}, circle(5, GEMS, VAULTS));
    world.prefab("Vault", Vault{}, circle(18, VAULTS));
    world.add_service(Round{});
    world.on_inserted("arrive", arrive);
    world.system("walk", walk);
    world.system(tkw::options("follow").each(), follow);
    world.system(tkw::options("break crates").each(), break_crates);
    world.system("judge", judge);
    world.on_event<tkw_contact_begin2d>(take);
}

// ---- What is this machine's own

void add_looks(tkw::world_ref world)
{
    const tkw::entity camera = world.entity(tkw_spawn_local(world));
    camera.set(tkw_at(160, 88));
    camera.set(tkw_camera2d{4, {}});
    world.on_inserted(tkw::options("dress gems").local(), [](tkw::entity who, Gem gem) {
        who.set(tkw_circle(3 + static_cast<float>(gem.worth), tkw_rgb(0x7df9ff)));
    });
    world.on_inserted(tkw::options("dress vaults").local(),
                      [](tkw::entity who, Vault) { who.set(tkw_circle(18, tkw_rgb(0xb8860b))); });
    world.system(tkw::options("show purses").local().each(), [](tkw::entity who, Purse purse) {
        who.set(tkw_label(std::to_string(purse.coins).c_str(), 16, tkw_rgb(0xffffff)));
    });
}

void add_speakers(tkw::world_ref world)
{
    std::vector<int16_t> wave(9600);
    for (size_t i = 0; i < wave.size(); i++)
        wave[i] = static_cast<int16_t>((i / 30 % 2 ? 1 : -1) * static_cast<int>(wave.size() - i));
    tkw_audio_clip_desc chime{};
    chime.name = "chime";
    chime.samples = wave.data();
    chime.frames = wave.size();
    if (!tkw_audio_open(world, nullptr, nullptr)) tkw_audio_clip_add(world, &chime, nullptr);
}

struct Peer {
    tkw::world world;
    tkw_session *session = nullptr;
    bool has_result = false;
};

int8_t sign(bool more, bool less)
{
    return static_cast<int8_t>(more - less);
}

void read_keys(void *input, int, void *user)
{
    const tkw_input *keys = tkw_pending_input(static_cast<Peer *>(user)->world);
    *static_cast<Pad *>(input) = {sign(tkw_down(keys, TKW_KEY_RIGHT), tkw_down(keys, TKW_KEY_LEFT)),
                                  sign(tkw_down(keys, TKW_KEY_DOWN), tkw_down(keys, TKW_KEY_UP))};
}

// The bot waits for a rival. It then goes to the nearest gem, or to the vault if it leads one.
void read_bot(void *input, int seat, void *user)
{
    const Peer &peer = *static_cast<Peer *>(user);
    const tkw::world_ref world = peer.world;
    const tkw::entity me =
        world.entity(tkw_player_entity(world, tkw_session_get(peer.session).numbers[seat]));
    if (!me || !me.has<Purse>() || world.count<tkw_player>() < 2) return;
    const tkw_transform2d &at = *me.get<const tkw_transform2d>();
    tkw_nearest_desc wanted{};
    wanted.from = {at.x, at.y};
    wanted.layers = tkw_pair_count(world, tkw_entity{}, Follows, me) ? VAULTS : GEMS;
    tkw_hit2d hit;
    if (!tkw_nearest(world, &wanted, &hit, 1)) return;
    const tkw_transform2d &goal = *world.entity(hit.entity).get<const tkw_transform2d>();
    *static_cast<Pad *>(input) = {sign(goal.x > at.x + 4, goal.x < at.x - 4),
                                  sign(goal.y > at.y + 4, goal.y < at.y - 4)};
}

// Returns whether to go on. The end may be only predicted, so this waits until it is confirmed.
bool update(tkw_world *, tkw_time elapsed, void *user)
{
    Peer &peer = *static_cast<Peer *>(user);
    const bool is_open = tkw_session_update(peer.session, elapsed);
    const tkw_session_info info = tkw_session_get(peer.session);
    const uint64_t ended = peer.world.find<Round>()->ended;
    if (!peer.has_result && ended && info.confirmed > ended) {
        peer.has_result = true;
        std::printf("The round ended at step %" PRIu64 ", with the hash %016" PRIx64 ".\n", ended,
                    tkw_session_hash(peer.session, ended));
    }
    return is_open && (!peer.has_result || info.guests); // a host sees its guests out
}

tkw_status play(Peer &peer, bool is_bot)
{
    tkw_window_desc window{};
    window.title = "Hoard";
    window.step = update;
    window.user = &peer;
    if (!is_bot) return tkw_window_run(peer.world, &window, nullptr);
    while (update(peer.world, TKW_SECOND / 60, &peer))
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    return TKW_OK;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc < 3) return std::puts("usage: hoard host|join ADDRESS:PORT [--bot] [--inspect]"), 2;
    const std::set<std::string_view> words(argv + 1, argv + argc);
    Peer peer;
    add_rules(peer.world);
    add_looks(peer.world);
    add_speakers(peer.world);
    tkw_tiled_desc level{};
    level.path = "hoard.tmx";
    if (words.count("host") && !tkw_tiled_load(peer.world, &level, nullptr).index) return 1;
    if (words.count("--inspect")) tkw_inspect(peer.world, nullptr, nullptr);

    tkw_session_desc desc{};
    desc.input = tkw::type_of<Pad>();
    desc.read_input = words.count("--bot") ? read_bot : read_keys;
    desc.user = &peer;
    desc.input_delay = 2;
    (words.count("host") ? desc.host : desc.join) = argv[2];
    peer.session = tkw_session_open(peer.world, &desc, nullptr);
    if (!peer.session) return 1;
    if (desc.host)
        std::fprintf(stderr, "Hosting on port %d.\n", tkw_session_get(peer.session).port);

    const tkw_status status = play(peer, words.count("--bot"));
    const tkw_session_info info = tkw_session_get(peer.session);
    const bool was_cut_short = info.ending && !peer.has_result;
    if (was_cut_short) std::fprintf(stderr, "The round was not finished: %s\n", info.message);
    tkw_session_close(peer.session);
    return status || info.desyncs || was_cut_short;
}
