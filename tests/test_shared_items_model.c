/* Strings and growable arrays in snapshots, which share them piece by piece. */
#include "support/oracle.h"
#include "support/saving.h"

#include <string.h>

typedef struct {
    uint8_t kind;
    float height;
    int32_t owner;
} Tile;
TKW_DESCRIBE(Tile, TKW_FIELDS(Tile, kind, height, owner));

typedef struct {
    float heights[1100];
} Slab;
TKW_DESCRIBE(Slab, TKW_FIELDS(Slab, heights));

typedef struct {
    int32_t age;
    TKW_ARRAY_OF(Tile) tiles;
    tkw_string story;
    TKW_ARRAY_OF(uint16_t) counts;
    TKW_ARRAY_OF(Slab) slabs;
    int64_t last;
} Land;
TKW_COMPONENT(Land, TKW_FIELDS(Land, age, TKW_GROWABLE_STRUCT(tiles, Tile), TKW_STRING(story),
                               TKW_GROWABLE(counts), TKW_GROWABLE_STRUCT(slabs, Slab), last));

enum { LANDS = 6, KEPT = 4 };

static tkw_entity lands[LANDS];
static uint32_t random_state;

static uint32_t roll(uint32_t limit)
{
    return (random_state = scramble(random_state + 1)) % limit;
}

static Land *service(void)
{
    return tkw_find(world, Land, NULL);
}

static void open_lands(uint32_t seed)
{
    reopen_world();
    random_state = seed;
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Land)}));
    for (int i = 0; i < LANDS; i++)
        lands[i] = spawn_with(Land);
}

static void tell_story(Land *land, size_t length)
{
    static char text[9000];
    for (size_t i = 0; i < length; i++)
        text[i] = (char)('a' + i % 23);
    text[length] = 0;
    assert_ok(tkw_string_set(world, &land->story, text));
}

/* ---- Cost ---- */

static size_t cost_of_a_step(void (*change)(int step))
{
    enum { STEPS = 8 };
    run_steps(40);
    assert_ok(tkw_history_keep(world, STEPS));
    const size_t before = tkw_history_get(world).bytes;
    for (int step = 0; step < STEPS; step++) {
        change(step);
        run_steps(1);
    }
    assert_is_of_now(tkw_history_snapshot(world, 0));
    return (tkw_history_get(world).bytes - before) / STEPS;
}

static void fill(Land *land)
{
    assert_ok(tkw_resize(world, &land->tiles, 20000));
    assert_ok(tkw_resize(world, &land->counts, 1500));
    tell_story(land, 8000);
}

static void grow_older(int step)
{
    for (int i = 0; i < LANDS; i++)
        tkw_get(world, lands[i], Land)->age = step + 1;
    service()->age++;
}

static void raise_a_tile(int step)
{
    tkw_get(world, lands[2], Land)->tiles.items[roll(20000)].height = (float)step + 1;
}

static void raise_the_services_tile(int step)
{
    service()->tiles.items[roll(20000)].height = (float)step + 1;
}

static void add_a_tile(int step)
{
    assert_ok(tkw_resize(world, &tkw_get(world, lands[2], Land)->tiles, 20001 + (size_t)step));
}

TEST(an_array_costs_nothing_if_it_is_the_same_and_little_if_one_item_differs)
{
    open_lands(1);
    fill(service());
    for (int i = 0; i < LANDS; i++)
        fill(tkw_get(world, lands[i], Land));
    assert_in_range(cost_of_a_step(grow_older), 1, 6 << 10); /* one Land is 250 KB */
    assert_in_range(cost_of_a_step(raise_a_tile), 1, 8 << 10);
    assert_in_range(cost_of_a_step(raise_the_services_tile), 1, 8 << 10);
    assert_in_range(cost_of_a_step(add_a_tile), 1, 8 << 10);
}

/* ---- Reading ---- */

TEST(a_snapshots_long_arrays_read_as_arrays_and_outlive_their_world)
{
    open_lands(1);
    Land *land = tkw_get(world, lands[0], Land);
    fill(land);
    for (int32_t i = 0; i < 20000; i++)
        land->tiles.items[i].owner = i;
    tkw_snapshot *first = tkw_snapshot_take(world, NULL);
    land->tiles.items[12345].owner = -1;
    tkw_snapshot *second = tkw_snapshot_take(world, NULL);
    tkw_world_free(world);
    world = tkw_world_new(NULL);

    const size_t calls = world_heap.calls;
    const Land *old = tkw_snapshot_get(first, lands[0], Land);
    assert_ptr_equal(tkw_snapshot_get(first, lands[0], Land), old);
    assert_true(old->tiles.count == 20000 && strlen(old->story.text) == 8000);
    for (int32_t i = 0; i < 20000; i++)
        assert_int_equal(old->tiles.items[i].owner, i);
    assert_string_equal(tkw_snapshot_get(first, lands[1], Land)->story.text, "");

    assert_int_equal(world_heap.calls, calls); /* as any thread may read a snapshot */

    tkw_difference difference;
    assert_ok(tkw_snapshot_diff(first, second, &difference));
    assert_string_equal(difference.field, "tiles[12345].owner");
    tkw_snapshot_free(first);
    tkw_snapshot_free(second);
}

/* ---- Against full copies ---- */

/* Mostly near a length at which an array is cut in another way. */
static size_t some_count(size_t item_size, size_t most_bytes)
{
    static const size_t edges[] = {
        0, 0, 30, 2008, 4056, 4056, 6024, (size_t)32 * 2008, (size_t)33 * 2008};
    const size_t bytes = edges[roll(LENGTH(edges))];
    return (bytes < most_bytes ? bytes : 4056) / item_size + roll(3) - (bytes > 2 * item_size);
}

static void change(Land *land)
{
    switch (roll(8)) {
    case 0: land->age++; break;
    case 1: land->last++; break;
    case 2: assert_ok(tkw_resize(world, &land->tiles, some_count(sizeof(Tile), 7000))); break;
    case 3: assert_ok(tkw_resize(world, &land->counts, some_count(2, SIZE_MAX))); break;
    case 4: assert_ok(tkw_resize(world, &land->slabs, roll(3))); break;
    case 5: tell_story(land, some_count(1, 7000)); break;
    default:
        if (land->tiles.count) land->tiles.items[roll(land->tiles.count)].height++;
        if (land->counts.count) land->counts.items[roll(land->counts.count)]++;
        if (land->slabs.count) land->slabs.items[roll(land->slabs.count)].heights[roll(1100)]++;
    }
}

static void meddle(void)
{
    for (uint32_t left = roll(8); left; left--) {
        tkw_entity *entity = &lands[roll(LANDS)];
        Land *land = tkw_get(world, *entity, Land);
        if (!land)
            *entity = spawn_with(Land);
        else if (roll(24) == 0)
            assert_ok(tkw_destroy(world, *entity));
        else
            change(roll(5) ? land : service());
    }
    if (roll(2)) run_steps(1);
}

typedef struct {
    tkw_snapshot *snapshot;
    tkw_buffer copy;
    uint64_t hash;
} moment;

static void check(const moment *kept)
{
    if (!kept->snapshot) return;
    assert_int_equal(tkw_snapshot_hash(kept->snapshot), kept->hash);
    assert_snapshot_saves(kept->snapshot, &kept->copy);
}

static void keep(moment *kept)
{
    check(kept);
    tkw_buffer_free(&kept->copy);
    *kept = (moment){tkw_snapshot_take(world, kept->snapshot), full_copy(), full_hash(world)};
    assert_non_null(kept->snapshot);
}

static void forget(moment *kept)
{
    check(kept);
    tkw_snapshot_free(kept->snapshot);
    tkw_buffer_free(&kept->copy);
    *kept = (moment){0};
}

static void go_back_to(const moment *kept)
{
    if (!kept->snapshot) return;
    assert_ok(tkw_snapshot_restore(world, kept->snapshot));
    assert_int_equal(tkw_hash(world), kept->hash);
    assert_world_saves(&kept->copy);
}

TEST(arrays_that_change_grow_and_shrink_are_kept_and_restored_exactly)
{
    for (uint32_t slots = 1; slots <= KEPT; slots += KEPT - 1) {
        moment kept[KEPT] = {0};
        open_lands(slots);
        for (int round = 0; round < 150; round++) {
            meddle();
            moment *some = &kept[roll(slots)];
            const uint32_t what = roll(12);
            if (what == 0) forget(some);
            if (what == 1) go_back_to(some);
            if (what > 3) keep(some);
        }
        for (int i = 0; i < KEPT; i++)
            forget(&kept[i]);
    }
}

/* ---- Each allocation fails in turn ---- */

static void lengthen(Land *land, size_t by)
{
    assert_ok(tkw_resize(world, &land->counts, land->counts.count + by));
    assert_ok(tkw_resize(world, &land->tiles, land->tiles.count + by / 50));
    tell_story(land, 5000 - by / 10);
}

static bool fail_some_call(size_t first, size_t count)
{
    open_lands(1);
    moment old = {0};
    for (size_t by = 3000; by <= 33000; by += 30000) {
        keep(&old);
        lengthen(service(), by);
        lengthen(tkw_get(world, lands[3], Land), by);
    }
    const uint64_t hash = full_hash(world);
    tkw_buffer buffer = {0};
    tkw_difference difference;
    refuse_allocations(first, count);
    tkw_snapshot *next = tkw_snapshot_take(world, NULL);
    tkw_status status = next ? TKW_OK : TKW_ERROR_MEMORY;
    if (!status) status = tkw_snapshot_restore(world, old.snapshot);
    assert_int_equal(full_hash(world), status ? hash : old.hash);
    if (!status) {
        const tkw_snapshot_save_desc desc = {.buffer = &buffer,
                                             .allocator = heap_allocator(&world_heap)};
        if (tkw_snapshot_save(next, &desc, NULL)) assert_int_equal(buffer.size, 0);
        (void)tkw_snapshot_diff(old.snapshot, next, &difference);
        assert_true(difference.found);
    }
    (void)ran_out_of_memory(status);
    tkw_buffer_free(&buffer);
    tkw_snapshot_free(next);
    go_back_to(&old);
    keep(&old);
    forget(&old);
    return world_heap.refusals > 0;
}

TEST(a_call_that_runs_out_of_memory_leaves_the_world_and_its_snapshots_whole)
{
    assert_true(refuse_from_each_allocation(fail_some_call, 1) > 10);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
