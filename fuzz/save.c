/* Loads and merges damaged saves, and plays on with any that is accepted.
 *
 * The first byte chooses how. With its lowest bit clear, the rest is a list of edits to a save of
 * the playground with pairs of every kind, so the target needs no seeds and follows the format as
 * it grows. Otherwise the rest is the file. Its size and checksum are then put right, to get past
 * them.
 */
#include <string.h>

#include "base/hash.h"
#include "support/damage.h"
#include "support/fuzz.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): a fuzz target is one file */
#include "support/pairing.c"
/* NOLINTNEXTLINE(bugprone-suspicious-include): as above */
#include "support/playground.c"

enum { MERGE = 2, SKIP_UNKNOWN = 4 };

/* The second loads into a world that has none of the playground's code, as the command does. */
enum { KEEP_UNKNOWN = 16, AS_STRANGER = 32 };

static void ignore(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static tkw_world *make_world(bool is_stranger)
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.log = ignore});
    FUZZ_CHECK(world);
    if (is_stranger) return world;
    playground_define(world, 40);
    FUZZ_CHECK(register_relations(world, false));
    return world;
}

/* Joins each of a few entities to the two before it, by every relation. */
static void add_pairs(tkw_world *world)
{
    tkw_entity few[4];
    tkw_iter iter = tkw_iterate(world, NULL);
    for (int count = 0; count < 4 && tkw_next(&iter); count++) {
        few[count] = iter.entity;
        for (int i = 0; i < 2 * RELATIONS; i++)
            if (count > i % 2)
                put_amount(world, iter.entity, relation_at(i / 2), few[count - 1 - i % 2], i);
    }
}

static const tkw_buffer *good_save(void)
{
    static tkw_buffer save;
    if (save.size) return &save;
    tkw_world *world = make_world(false);
    FUZZ_CHECK(playground_play(world, 70) == TKW_OK);
    for (int i = 0; i < 12; i++)
        playground_meddle(world);
    add_pairs(world);
    FUZZ_CHECK(tkw_pair_count(world, (tkw_entity){0}, Likes, (tkw_entity){0}) == 5);
    FUZZ_CHECK(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL) == TKW_OK);
    tkw_world_free(world);
    return &save;
}

/* Whatever was accepted must also survive being saved, and then be the same. */
static void play_on(tkw_world *world)
{
    director(world)->population = 40;
    tkw_buffer save = {0};
    const uint64_t hash = tkw_hash(world);
    FUZZ_CHECK(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL) == TKW_OK);
    FUZZ_CHECK(tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size},
                             NULL) == TKW_OK);
    FUZZ_CHECK(tkw_hash(world) == hash);
    tkw_save_with(world,
                  &(tkw_save_desc){.buffer = &save, .query = &(tkw_query){.all = TKW_TYPES(Spot)}},
                  NULL);
    tkw_buffer_free(&save);

    add_pairs(world);

    /* A step that reaches a limit has done a million things, which takes seconds here. */
    for (int step = 0; step < 3; step++) {
        tkw_until_due(world);
        if (playground_play(world, 1) == TKW_ERROR_LIMIT) break;
    }
    tkw_settle(world);
}

/* Reads all that a load has kept. Returns whether the world has all of it as its own. */
static bool look_at_parts(const tkw_world *world)
{
    const size_t count = tkw_saved_parts(world, NULL, 0);
    tkw_saved_part *parts = calloc(count + 1, sizeof *parts);
    FUZZ_CHECK(parts && tkw_saved_parts(world, parts, count) == count);
    bool all_loaded = true;
    for (size_t i = 0; i < count; i++) {
        FUZZ_CHECK(!i || strcmp(parts[i - 1].name, parts[i].name) < 0);
        FUZZ_CHECK(!parts[i].type == !parts[i].value);
        (void)tw_checksum(0, parts[i].bytes, parts[i].size);
        all_loaded &= parts[i].loaded;
    }
    free(parts);
    return all_loaded;
}

/* A world that lacks some of a save's code is still safe to copy and to step. */
static void look_around(tkw_world *world, bool all_loaded)
{
    tkw_buffer save = {0};
    FUZZ_CHECK(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL) ==
               (all_loaded ? TKW_OK : TKW_ERROR_NAME));
    tkw_buffer_free(&save);
    tkw_difference difference;
    FUZZ_CHECK(tkw_diff(world, world, &difference) == TKW_OK && !difference.found);
    tkw_step(world, TKW_SECOND / 60);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const damaged_file file = damage(data, size, good_save(), true);
    const unsigned how = file.how;

    tkw_world *world = make_world(how & AS_STRANGER);
    if (!(how & AS_STRANGER)) playground_play(world, 1);
    const uint64_t before = tkw_hash(world);
    tkw_error error;
    const tkw_load_desc desc = {.bytes = file.bytes,
                                .size = file.size,
                                .merge = how & MERGE,
                                .skip_unknown = how & SKIP_UNKNOWN,
                                .keep_unknown = how & KEEP_UNKNOWN};
    const tkw_status status = tkw_load_with(world, &desc, &error);
    FUZZ_CHECK(status == error.status && !status == !*error.message);
    FUZZ_CHECK(!status || tkw_hash(world) == before);
    FUZZ_CHECK(!status || !tkw_saved_parts(world, NULL, 0));
    const bool can_load = how & KEEP_UNKNOWN ? !(how & MERGE) : !(how & AS_STRANGER);
    FUZZ_CHECK(!status || !file.is_intact || !can_load);
    free(file.bytes);
    const bool all_loaded = look_at_parts(world);
    if (!status && all_loaded && !(how & AS_STRANGER))
        play_on(world);
    else if (!status)
        look_around(world, all_loaded);
    tkw_world_free(world);
    return 0;
}
