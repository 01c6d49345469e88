#include "net/match.h"

#include <stdio.h>
#include <string.h>

network net;
peer peers[MOST_PEERS];
int peer_count;

const link_quality perfect_link = {0}, fair_link = {MS(40), MS(6), 0.01F, 0.01F},
                   bad_link = {MS(70), MS(60), 0.15F, 0.1F};

static uint64_t match_seed;

void begin_match(uint64_t seed)
{
    if (peer_count) end_match();
    net.rng = (tkw_rng){match_seed = seed};
}

void close_session(peer *one)
{
    tkw_session_close(one->session);
    one->session = NULL;
}

void end_match(void)
{
    size_t leaked = 0;
    for (peer *one = peers; one < peers + peer_count; one++) {
        close_session(one);
        tkw_world_free(one->world);
        leaked += one->heap.blocks + (one->heap.fault != NULL);
    }
    memset(peers, 0, sizeof peers);
    peer_count = 0;
    clear_network(&net);
    assert_int_equal(leaked, 0);
}

static void count_heard(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    ((peer *)ctx->user)->heard++;
}

static void count_cancelled(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    ((peer *)ctx->user)->cancelled++;
}

static void count_confirmed(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    ((peer *)ctx->user)->confirmed++;
}

peer *add_bare_peer(int threads)
{
    assert_true(peer_count < MOST_PEERS);
    peer *one = &peers[peer_count++];
    one->rng = (tkw_rng){match_seed * 100 + (uint64_t)peer_count};
    one->world = tkw_world_new(&(tkw_world_desc){
        .threads = threads, .allocator = heap_allocator(&one->heap), .log = log_capture});
    assert_non_null(one->world);
    return one;
}

peer *add_peer(int threads)
{
    peer *one = add_bare_peer(threads);
    add_arena(one->world, &one->quirks);
    if (one == peers) add_crowd(one->world, 20);
    tkw_effect_listener_add(one->world, &(tkw_effect_listener_desc){.type = TKW_TYPE_OF(Bang),
                                                                    .user = one,
                                                                    .heard = count_heard,
                                                                    .cancelled = count_cancelled,
                                                                    .confirmed = count_confirmed});
    return one;
}

static void read_pad(void *input, int seat, void *user)
{
    peer *one = user;
    Pad *pad = &one->pads[seat];
    if (!pad->x || !tkw_random_below(&one->rng, 10)) {
        pad->x = tkw_random_below(&one->rng, 2) ? 1 : -1;
        pad->y = (int8_t)((int)tkw_random_below(&one->rng, 3) - 1);
    }
    pad->fire = !tkw_random_below(&one->rng, 15);
    for (size_t i = 0; one->noisy && i < sizeof pad->noise; i++)
        pad->noise[i]++;
    *(Pad *)input = *pad;
}

static void take_notice(const tkw_session_notice *notice, void *user)
{
    peer *one = user;
    one->news[notice->news]++;
    one->notice = *notice;
    snprintf(one->message, sizeof one->message, "%s", notice->message);
    if (one->on_notice) one->on_notice(notice);
}

tkw_session_desc complete(peer *one, tkw_session_desc desc)
{
    if (!desc.input) desc.input = TKW_TYPE_OF(Pad);
    if (!desc.read_input) desc.read_input = read_pad;
    desc.notice = take_notice;
    desc.user = one;
    return desc;
}

static peer *open_session(peer *one, tkw_session_desc desc)
{
    tkw_error error;
    desc = complete(one, desc);
    one->session = tkw_session_open(one->world, &desc, &error);
    assert_string_equal(error.message, "");
    assert_non_null(one->session);
    return one;
}

peer *open_host(peer *one, tkw_session_desc desc)
{
    desc.transport = host_transport(&net);
    return open_session(one, desc);
}

peer *open_guest(peer *one, link_quality quality, tkw_session_desc desc)
{
    desc.transport = guest_transport(one->line = add_wire(&net, quality));
    desc.guest = true;
    return open_session(one, desc);
}

/* The peers' frames are spread evenly through each sixtieth. */
void run_frames(int count)
{
    for (int frame = 0; frame < count; frame++) {
        const tkw_time start = net.now;
        for (peer *one = peers; one < peers + peer_count; one++) {
            net.now = start + FRAME * (one - peers + 1) / peer_count;
            one->due += FRAME + FRAME / 1000 * one->drift / 1000;
            if (one->stalls > 0) one->stalls--;
            if (one->stalls || (one->every && start / FRAME % one->every)) continue;
            if (one->session) tkw_session_update(one->session, one->due);
            one->due = 0;
        }
    }
}

void run_until(const peer *one, tkw_session_state state)
{
    for (int frame = 0; frame < 3600 && info_of(one).state != state; frame++)
        run_frames(1);
    if (info_of(one).state != state) fail_msg("never came to state %d: %s", state, one->message);
}

void finish_alike(void)
{
    bool is_in[MOST_PEERS] = {0};
    for (int i = 1; i < peer_count; i++)
        is_in[i] = peers[i].session && info_of(&peers[i]).state != TKW_SESSION_ENDED;
    close_session(peers);
    for (int i = 1; i < peer_count; i++) {
        if (!is_in[i]) continue;
        run_until(&peers[i], TKW_SESSION_ENDED);
        assert_int_equal(info_of(&peers[i]).ending, TKW_ENDING_LEFT);
        tkw_difference difference;
        assert_ok(tkw_diff(peers[0].world, peers[i].world, &difference));
        assert_string_equal(difference.message, "");
        assert_int_equal(tkw_hash(peers[i].world), tkw_hash(peers[0].world));
    }
}

void expect_words(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (!strstr(text, *words)) fail_msg("\"%s\" lacks \"%s\"", text, *words);
}
