/* A game of tag over the network, for any number of players. Each runs round a ring.
 *
 *     tag host 0.0.0.0:7777
 *     tag join 192.168.1.5:7777
 *
 * With no arguments it is both at once: two worlds that talk through this machine's loopback.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
#include <tickwork/net.h>
#include <tickwork/tickwork.h>
#include <time.h>

enum { RING = 100, LAST_CATCH = 3 };

typedef struct {
    int8_t pace;
} Pad;

typedef struct {
    int32_t place, rest;
} Runner;

typedef struct {
    int32_t catches;
} Score;

TKW_COMPONENT(Pad, TKW_FIELDS(Pad, pace));
TKW_COMPONENT(Runner, TKW_FIELDS(Runner, place, rest));
TKW_DESCRIBE(Score, TKW_FIELDS(Score, catches));

/* A real game reads its keys here. */
static void read_pad(void *input, int seat, void *user)
{
    (void)seat;
    ((Pad *)input)->pace = (int8_t)tkw_random_below(user, 4);
}

static void arrive(tkw_ctx *ctx, tkw_entity player)
{
    tkw_set(ctx->world, player, Runner, {.place = RING / 2, .rest = 10});
}

/* Player 0 is "it", and runs the other way. */
static void run(tkw_ctx *ctx, tkw_entity player)
{
    tkw_world *world = ctx->world;
    const tkw_entity it = tkw_player_entity(world, 0);
    const int pace = tkw_peek(world, player, Pad)->pace & 3;
    Runner *runner = tkw_get(world, player, Runner);
    runner->place = (runner->place + (tkw_same(player, it) ? RING - pace : pace)) % RING;
    if (tkw_same(player, it) || --runner->rest > 0) return;
    if ((runner->place - tkw_peek(world, it, Runner)->place + RING) % RING > 5) return;
    runner->rest = 10;
    Score *score = ctx->state;
    if (++score->catches <= LAST_CATCH) tkw_emit(world, player, Score, *score);
}

typedef struct {
    const char *name;
    tkw_world *world;
    tkw_session *session;
    tkw_rng keys;
    int catches;
} Peer;

/* A catch that was only predicted may yet be undone, so this waits until it is confirmed. */
static void announce(tkw_ctx *ctx, const tkw_effect *effect)
{
    Peer *peer = ctx->user;
    peer->catches = ((const Score *)effect->value)->catches;
    printf("%s: catch %d\n", peer->name, peer->catches);
}

static bool open_peer(Peer *peer, const char *host, const char *join)
{
    peer->world = tkw_world_new(NULL);
    if (!peer->world) return false;
    tkw_system_add(peer->world, &(tkw_system_desc){.name = "run",
                                                   .query.all = TKW_TYPES(tkw_player),
                                                   .state = TKW_TYPE_OF(Score),
                                                   .inserted = arrive,
                                                   .each = run});
    tkw_effect_listener_add(
        peer->world,
        &(tkw_effect_listener_desc){TKW_TYPE_OF(Score), .user = peer, .confirmed = announce});
    peer->session = tkw_session_open(peer->world,
                                     &(tkw_session_desc){.input = TKW_TYPE_OF(Pad),
                                                         .read_input = read_pad,
                                                         .user = &peer->keys,
                                                         .host = host,
                                                         .join = join},
                                     NULL);
    return peer->session != NULL;
}

/* Returns whether the game goes on for this peer. */
static bool update(const Peer *peer)
{
    return tkw_session_update(peer->session, TKW_SECOND / 60) && peer->catches < LAST_CATCH;
}

int main(int argc, char **argv)
{
    const bool both = argc != 3, hosts = both || strcmp(argv[1], "host") == 0;
    Peer host = {"host", .keys = {1}}, guest = {"guest", .keys = {2}};
    char address[32];
    bool going = !hosts || open_peer(&host, both ? "127.0.0.1:0" : argv[2], NULL);
    snprintf(address, sizeof address, "127.0.0.1:%d", tkw_session_get(host.session).port);
    if (going && (both || !hosts)) going = open_peer(&guest, NULL, both ? address : argv[2]);

    while (going) {
        going = update(&host);
        going |= update(&guest);
        nanosleep(&(struct timespec){.tv_nsec = both ? 1000000 : 16000000}, NULL);
    }
    tkw_session_close(guest.session);
    tkw_session_close(host.session);
    tkw_world_free(guest.world);
    tkw_world_free(host.world);
    return (both || !hosts ? guest : host).catches == LAST_CATCH ? 0 : 1;
}
