/* Every feature at once. Two worlds play the fair and hand entities to each other, first left alone
 * and with no view. They then play it again with views, while they are rewound, restored, reloaded,
 * trimmed and refused memory, and must keep to the same hashes and sounds. Last, one of them goes
 * on in a session on bad links.
 *
 * TICKWORK_WHOLE_SEEDS=100 plays that many games, and TICKWORK_WHOLE_SEEDS=7-7 only the seventh.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/match.h"
#include "support/playground.h"
#include "whole/fair.h"

enum { STEPS = 90, DETOUR = 3, HISTORY = 6, SITES = 2 };

/* One of the two worlds. */
typedef struct {
    tkw_world *world;
    test_heap heap;
    int sounds[STEPS + 2 * DETOUR + 2]; /* by step: heard, and not cancelled */
} site;

static site sites[SITES];
static tkw_rng rng;
static uint32_t game_seed;
static int population;
static bool is_watched; /* a refused transfer is checked to have changed nothing */

/* What the worlds that were left alone did, by step. */
static struct {
    uint64_t hashes[STEPS + 1];
    int sounds[STEPS];
} course[SITES];

static struct {
    size_t transfers, sounds, refusals, rollbacks;
    Gazette gazette;
} totals;

static uint32_t below(uint32_t limit)
{
    return tkw_random_below(&rng, limit);
}

static size_t step_now(void)
{
    return (size_t)tkw_steps(sites->world);
}

static void hear(tkw_ctx *ctx, const tkw_effect *effect)
{
    ((site *)ctx->user)->sounds[effect->step]++;
    totals.sounds++;
}

static void unhear(tkw_ctx *ctx, const tkw_effect *effect)
{
    ((site *)ctx->user)->sounds[effect->step]--;
}

static void close_site(site *one)
{
    tkw_world_free(one->world);
    assert_null(one->heap.fault);
    assert_int_equal(one->heap.blocks, 0);
    memset(one, 0, sizeof *one);
}

static void open_site(site *one, int threads, bool has_view)
{
    const uint32_t origin = (uint32_t)(one - sites) + 1;
    close_site(one);
    one->world = tkw_world_new(&(tkw_world_desc){
        .threads = threads, .allocator = heap_allocator(&one->heap), .log = log_capture});
    fair_define(one->world, population);
    tkw_effect_listener_add(one->world,
                            &(tkw_effect_listener_desc){TKW_TYPE_OF(tkw_sound), .user = one,
                                                        .heard = hear, .cancelled = unhear});
    assert_ok(tkw_seed(one->world, game_seed * SITES + origin));
    assert_ok(tkw_set_origin(one->world, origin));
    if (!has_view) return;
    fair_add_view(one->world);
    assert_ok(tkw_history_keep(one->world, HISTORY));
}

/* A name that the other world has already is the one reason for a refusal, besides memory. */
static tkw_status hand_over(tkw_world *from, tkw_world *to)
{
    const tkw_entity chosen = fair_pick(from);
    if (!chosen.index) return TKW_OK;
    if (chosen.index % 2) tkw_identify(from, chosen);
    const uint64_t before = is_watched ? tkw_hash(from) - tkw_hash(to) : 0;
    tkw_error error;
    const tkw_status status = tkw_transfer(from, to, &chosen, 1, NULL, &error);
    if (status && is_watched) assert_int_equal(tkw_hash(from) - tkw_hash(to), before);
    totals.transfers += !status;
    if (status && status != TKW_ERROR_NAME) tkw_report(from, status, error.message);
    return status == TKW_ERROR_NAME ? TKW_OK : status;
}

/* Takes both worlds on by a step. Returns whether there is no sign of a failure. */
static bool play(void)
{
    bool failed = hand_over(sites[0].world, sites[1].world);
    failed |= hand_over(sites[1].world, sites[0].world) != TKW_OK;
    for (site *one = sites; one < sites + SITES; one++) {
        const tkw_time delta = playground_meddle(one->world);
        failed |= one->heap.refusals > 0; /* between steps, that need not be reported */
        failed |= tkw_step(one->world, delta) != TKW_OK;
    }
    return !failed && !log_count();
}

static void play_well(void)
{
    const bool went_well = play();
    assert_true(log_claim_none() && went_well);
}

static void play_undisturbed(void)
{
    for (site *one = sites; one < sites + SITES; one++)
        open_site(one, 1, false);
    for (size_t step = 0; step <= STEPS; step++) {
        if (step) play_well();
        for (int i = 0; i < SITES; i++) {
            course[i].hashes[step] = tkw_hash(sites[i].world);
            if (step) course[i].sounds[step - 1] = sites[i].sounds[step - 1];
        }
    }
}

static void assert_on_course(const char *after)
{
    assert_true(log_claim_none());
    for (int i = 0; i < SITES; i++)
        if (tkw_hash(sites[i].world) != course[i].hashes[step_now()])
            fail_msg("world %d is astray at step %zu, after %s", i, step_now(), after);
}

static void play_on(void)
{
    const size_t step = step_now();
    play_well();
    for (int i = 0; i < SITES; i++) {
        assert_int_equal(sites[i].sounds[step], course[i].sounds[step]);
        assert_true(fair_view_is_sound(sites[i].world));
    }
}

static void play_under_the_sync_test(void)
{
    site *one = &sites[below(SITES)];
    assert_ok(tkw_set_sync_test(one->world, true));
    play_on();
    assert_ok(tkw_set_sync_test(one->world, false));
}

static void go_back(void)
{
    int reach = HISTORY;
    for (site *one = sites; one < sites + SITES; one++) {
        const int back = tkw_history_get(one->world).back;
        if (back < reach) reach = back;
    }
    const int steps = (int)below((uint32_t)reach + 1);
    for (site *one = sites; one < sites + SITES; one++) {
        assert_ok(tkw_rewind(one->world, steps));
        if (below(3) == 0) tkw_end_replay(one->world);
    }
}

/* The bytes outlive the world. Free them with tkw_buffer_free. */
static tkw_buffer save_of(tkw_world *saved)
{
    tkw_buffer buffer = {0};
    tkw_snapshot *snapshot = tkw_snapshot_take(saved, NULL);
    assert_ok(tkw_snapshot_save(snapshot, &(tkw_snapshot_save_desc){.buffer = &buffer}, NULL));
    tkw_snapshot_free(snapshot);
    return buffer;
}

static void load_and_free(tkw_world *into, tkw_buffer save)
{
    tkw_error error;
    if (tkw_load_with(into, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, &error))
        fail_msg("%s", error.message);
    tkw_buffer_free(&save);
}

static void trim(void)
{
    tkw_trim(sites[below(SITES)].world);
}

/* Runs `stray`, and then puts both worlds back as they were. */
static void come_back_from(void (*stray)(void))
{
    tkw_snapshot *snapshots[SITES];
    for (int i = 0; i < SITES; i++)
        snapshots[i] = tkw_snapshot_take(sites[i].world, NULL);
    stray();
    for (int i = 0; i < SITES; i++) {
        assert_ok(tkw_snapshot_restore(sites[i].world, snapshots[i]));
        tkw_snapshot_free(snapshots[i]);
    }
}

static void go_another_way(void)
{
    for (site *one = sites; one < sites + SITES; one++)
        assert_ok(tkw_seed(one->world, below(1000)));
    for (uint32_t left = below(DETOUR); left; left--)
        play_well();
}

/* Refuses one call, a few or all, from one of the next `within`. */
static void refuse_soon(test_heap *heap, uint32_t within)
{
    static const size_t lengths[] = {0, 0, 5, 1000000};
    heap->refuse_from = heap->calls + 1 + below(1 + (within >> below(4)));
    heap->refuse_to = heap->refuse_from + lengths[below(LENGTH(lengths))];
}

static void relent(test_heap *heap)
{
    totals.refusals += heap->refusals;
    heap->refusals = 0;
    heap_refuse_none(heap);
    log_clear();
}

/* A new world has all its memory still to take, so most of these loads fail the first time. */
static void reload(void)
{
    site *one = &sites[below(SITES)];
    const tkw_buffer save = save_of(one->world);
    if (below(3)) open_site(one, 1 + (int)below(2), true);
    const uint64_t before = tkw_hash(one->world);
    refuse_soon(&one->heap, 600);
    if (tkw_load_with(one->world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL))
        assert_int_equal(tkw_hash(one->world), before);
    relent(&one->heap);
    load_and_free(one->world, save);
}

/* A step that reports nothing must have gone the right way, or peers would part unawares. One that
 * has failed must leave a valid world, which a load checks. */
static void play_short_of_memory(void)
{
    site *one = &sites[below(SITES)];
    if (below(2)) tkw_trim(one->world);
    refuse_soon(&one->heap, 400);
    is_watched = true;
    const bool went_well = play();
    is_watched = false;
    (void)tkw_render(one->world, NULL);
    relent(&one->heap);
    if (went_well) assert_on_course("a refusal that nothing reported");
    if (below(2)) (void)play();
    log_clear();
    const uint64_t hash = tkw_hash(one->world);
    if (below(2)) load_and_free(one->world, save_of(one->world));
    assert_int_equal(tkw_hash(one->world), hash);
}

/* Each call leaves the world as it is, whether or not it fails. */
static void copy_short_of_memory(void)
{
    site *one = &sites[below(SITES)];
    tkw_buffer save = save_of(one->world), other = {0};
    if (below(2)) tkw_trim(one->world);
    refuse_soon(&one->heap, 300);
    if (below(2) && tkw_history_get(one->world).back) {
        const size_t step = step_now();
        if (!tkw_rewind(one->world, 1) && tkw_rewind(one->world, -1)) {
            relent(&one->heap);
            assert_ok(tkw_rewind(one->world, -1));
        }
        assert_int_equal(tkw_steps(one->world), step);
    }
    const tkw_load_desc load = {.bytes = save.bytes, .size = save.size, .as_restore = below(2)};
    if (below(2)) (void)tkw_load_with(one->world, &load, NULL);
    if (below(2)) (void)tkw_save_with(one->world, &(tkw_save_desc){.buffer = &other}, NULL);
    tkw_snapshot *snapshot = tkw_snapshot_take(one->world, NULL);
    if (snapshot) (void)tkw_snapshot_restore(one->world, snapshot);
    tkw_snapshot_free(snapshot);
    tkw_buffer_free(&save);
    tkw_buffer_free(&other);
    relent(&one->heap);
}

static const char *disturb(void)
{
    switch (below(18)) {
    case 0: return go_back(), "a rewind";
    case 1:
    case 2: return reload(), "a load";
    case 3: return play_under_the_sync_test(), "the sync test";
    case 4: return trim(), "a trim";
    case 5: return come_back_from(go_another_way), "a restore";
    case 6:
    case 7:
    case 8: return come_back_from(play_short_of_memory), "a step with too little memory";
    case 9: return copy_short_of_memory(), "copies with too little memory";
    default: return play_on(), "a step";
    }
}

static void count_sound(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    ((peer *)ctx->user)->heard++;
}

/* One with no view is a server, which does not listen either. */
static peer *add_fair_peer(int threads, bool has_view)
{
    peer *one = add_bare_peer(threads);
    fair_define(one->world, population);
    if (!has_view) return one;
    fair_add_view(one->world);
    tkw_effect_listener_add(
        one->world,
        &(tkw_effect_listener_desc){TKW_TYPE_OF(tkw_sound), .user = one, .heard = count_sound});
    return one;
}

/* Its session may end, or it may go astray and be mended. Either way it gets back in. */
static void starve(peer *guest)
{
    tkw_trim(guest->world);
    refuse_soon(&guest->heap, 400);
    run_frames(10);
    heap_refuse_none(&guest->heap);
    run_frames(20);
    relent(&guest->heap);
    if (info_of(guest).state == TKW_SESSION_ENDED) {
        if (info_of(guest).ending != TKW_ENDING_FAILED) fail_msg("%s", info_of(guest).message);
        close_session(guest);
        open_guest(guest, fair_link, (tkw_session_desc){0});
    }
    run_until(guest, TKW_SESSION_PLAYING);
}

static void play_in_a_session(uint32_t seed)
{
    begin_match(seed);
    peer *host = add_fair_peer(2, false);
    load_and_free(host->world, save_of(sites->world));
    open_host(host, (tkw_session_desc){.input_delay = 1});
    peer *early = open_guest(add_fair_peer(1, true), bad_link, (tkw_session_desc){0});
    run_until(early, TKW_SESSION_PLAYING);
    run_frames(20);
    peer *late =
        open_guest(add_fair_peer(2, true), fair_link, (tkw_session_desc){.input_delay = 4});
    if (seed % 2) starve(late); /* as it joins */
    const int desyncs = late->news[TKW_NEWS_DESYNC];
    run_until(late, TKW_SESSION_PLAYING);
    run_frames(20);
    assert_true(log_claim_none());
    if (late->news[TKW_NEWS_DESYNC] > desyncs) fail_msg("%s", late->message);
    starve(late);
    if (early->news[TKW_NEWS_DESYNC]) fail_msg("%s", early->message);
    assert_true(fair_view_is_sound(early->world) && fair_view_is_sound(late->world));
    assert_true(early->heard && info_of(early).state == TKW_SESSION_PLAYING);
    totals.rollbacks += (size_t)info_of(early).rollbacks;
    totals.gazette = *tkw_find(host->world, Gazette, NULL);
    finish_alike();
    end_match();
}

static void play_game(uint32_t seed)
{
    rng = (tkw_rng){game_seed = seed};
    population = seed % 16 ? 30 << seed % 4 : 1200;
    play_undisturbed();
    for (site *one = sites; one < sites + SITES; one++)
        open_site(one, 2, true);
    while (step_now() < STEPS)
        assert_on_course(disturb());
    play_in_a_session(seed);
    for (site *one = sites; one < sites + SITES; one++)
        close_site(one);
}

TEST(worlds_with_every_feature_keep_their_course_whatever_is_done_to_them)
{
    const char *wanted = getenv("TICKWORK_WHOLE_SEEDS");
    const char *dash = wanted ? strchr(wanted, '-') : NULL;
    const uint32_t first = dash ? (uint32_t)strtoul(wanted, NULL, 10) : 1;
    const uint32_t last = wanted ? (uint32_t)strtoul(dash ? dash + 1 : wanted, NULL, 10) : 3;
    for (uint32_t seed = first; seed <= last; seed++) {
        if (wanted) (void)fprintf(stderr, "seed %u\n", (unsigned)seed);
        play_game(seed);
    }
    const Gazette *news = &totals.gazette;
    assert_true(totals.transfers && totals.sounds && totals.refusals && totals.rollbacks);
    assert_true(news->contacts && news->digs && news->endings && news->solutions && news->hits);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
