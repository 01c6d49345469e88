/* Searches with more bindings than one block holds, against loops that are written out. */
#include <math.h>

#include "support/pairing.h"
#include "support/walk.h"

typedef struct {
    float speed;
    uint8_t crew;
} Engine;

TKW_COMPONENT(Engine, TKW_FIELDS(Engine, speed, crew));

/* The first few entities are the ports, and the first of those is liked by half of all. */
enum { COUNT = 5000, PORTS = 40 };

static tkw_entity all[COUNT];
static uint32_t dice;

static uint32_t draw(uint32_t sides)
{
    dice = dice * 1664525 + 1013904223;
    return (dice >> 8) % sides;
}

static void equip(tkw_entity ship)
{
    const float speed = draw(20) ? (float)draw(8) : NAN;
    if (draw(8)) assert_ok(tkw_set(world, ship, Engine, {speed, (uint8_t)draw(8)}));
    if (draw(8)) assert_ok(tkw_add_pair(world, ship, Docked, all[draw(PORTS)]));
    if (draw(2)) assert_ok(tkw_set_pair(world, ship, Likes, all[0], {(int32_t)draw(8)}));
    for (uint32_t left = draw(4); left; left--)
        assert_ok(tkw_set_pair(world, ship, Likes, all[draw(PORTS)], {(int32_t)draw(8)}));
}

static void populate(void)
{
    dice = 1;
    assert_true(register_relations(world, false));
    for (int i = 0; i < COUNT; i++)
        all[i] = tkw_spawn(world);
    for (int i = 0; i < COUNT; i++) {
        equip(all[i]);
        if (draw(3)) assert_ok(tkw_add(world, all[i], Enemy));
        if (i >= PORTS) assert_ok(tkw_attach(world, all[i], all[draw(2) ? 0 : draw(PORTS)]));
    }
    for (int i = 0; i < COUNT; i++)
        assert_ok(tkw_remove_pair(world, all[draw(COUNT)], Likes, all[draw(PORTS)]));
}

static bool docked(tkw_entity ship, tkw_entity port)
{
    return tkw_has_pair(world, ship, Docked, port);
}

static bool likes(tkw_entity ship, tkw_entity port)
{
    return tkw_has_pair(world, ship, Likes, port);
}

static bool likes_its_dock(tkw_entity ship, tkw_entity port)
{
    return tkw_has(world, ship, Enemy) && docked(ship, port) && likes(ship, port);
}

static bool likes_another_port(tkw_entity ship, tkw_entity port)
{
    return likes(ship, port) && !docked(ship, port) && !tkw_has(world, ship, Enemy);
}

static bool likes_or_is_docked(tkw_entity ship, tkw_entity port)
{
    return (likes(ship, port) || docked(ship, port)) && tkw_has(world, ship, Engine);
}

static bool is_unfond_child(tkw_entity ship, tkw_entity port)
{
    return tkw_parent(world, ship).index == port.index && !likes(ship, port);
}

static bool is_fond_and_not_at_three(tkw_entity ship, tkw_entity port)
{
    const Likes *liking = tkw_peek_pair(world, ship, Likes, port);
    const Engine *engine = tkw_peek(world, ship, Engine);
    return liking && engine && liking->amount >= engine->crew &&
           !(engine->speed >= 3 && engine->speed <= 3);
}

static const struct {
    const char *text;
    bool (*holds)(tkw_entity ship, tkw_entity port);
} questions[] = {
    {"Likes($this, $port)", likes},
    {"Enemy, Docked($this, $port), Likes($this, $port)", likes_its_dock},
    {"Likes($this, $port), !Docked($this, $port), !Enemy", likes_another_port},
    {"Likes($this, $port) || Docked($this, $port), Engine($this)", likes_or_is_docked},
    {"ChildOf($this, $port), !Likes($this, $port)", is_unfond_child},
    {"Likes($this, $port).amount >= Engine.crew, Engine.speed != 3", is_fond_and_not_at_three},
    {"Docked($this, $port), ?Engine($this), ?Allied($port, $ally)", docked},
};

static uint64_t mix(tkw_entity ship, tkw_entity port)
{
    const uint64_t key = ((uint64_t)ship.index << 32 | port.index) * 0x9e3779b97f4a7c15U;
    return key ^ key >> 29;
}

/* With `ports` of 1, the first port is bound beforehand. Returns a hash of the solutions' order. */
static uint64_t check_question(size_t question, int ports)
{
    size_t count = 0;
    uint64_t sum = 0, order = 0;
    for (int ship = 0; ship < COUNT; ship++)
        for (int port = 0; port < ports; port++) {
            if (!tkw_enabled(world, all[ship]) || !tkw_enabled(world, all[port]) ||
                !questions[question].holds(all[ship], all[port]))
                continue;
            count++;
            sum += mix(all[ship], all[port]);
        }
    tkw_search *search = tkw_search_new(world, questions[question].text, NULL);
    if (ports == 1) assert_ok(tkw_search_bind(search, "port", all[0]));
    assert_true(count > 0);
    assert_int_equal(tkw_search_count(search), count);
    for (tkw_iter it = tkw_search_iterate(search); tkw_next(&it);) {
        sum -= mix(it.entity, tkw_variable(&it, "port"));
        order = order * 31 + mix(it.entity, tkw_variable(&it, "port"));
    }
    if (sum) fail_msg("%s", questions[question].text);
    tkw_search_free(search);
    return order;
}

static uint64_t check_questions(void)
{
    uint64_t order = 0;
    for (size_t i = 0; i < LENGTH(questions); i++)
        order += check_question(i, 1) + check_question(i, PORTS);
    return order;
}

TEST(large_searches_find_what_plain_loops_find)
{
    populate();
    check_questions();
    for (int i = 1; i < COUNT; i += 7)
        assert_ok(tkw_enable(world, all[i], false));
    check_questions();
}

TEST(large_searches_keep_their_order_after_a_restore_and_a_load)
{
    populate();
    run_steps(1);
    const uint64_t order = check_questions();
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_buffer file = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &file}, NULL));
    for (int i = 0; i < COUNT; i += 2) {
        assert_ok(tkw_remove(world, all[i], Likes));
        equip(all[i]);
    }
    assert_int_not_equal(check_questions(), order);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_int_equal(check_questions(), order);
    assert_ok(tkw_load_with(world, &(tkw_load_desc){.bytes = file.bytes, .size = file.size}, NULL));
    tkw_buffer_free(&file);
    assert_int_equal(check_questions(), order);
}

TEST(a_loop_passes_over_a_solution_whose_field_was_written_through_a_pointer)
{
    cast("AB");
    assert_ok(tkw_set(world, the('A'), Engine, {1, 1}));
    assert_ok(tkw_set(world, the('B'), Engine, {1, 1}));
    const char *const texts[] = {"Engine.crew > 0", "Engine, !Engine.crew == 0"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        Engine *engine = tkw_get(world, the('B'), Engine);
        engine->crew = 1;
        tkw_search *search = tkw_search_new(world, texts[i], NULL);
        const tkw_iter loop = tkw_search_iterate(search);
        engine->crew = 0;
        assert_walk(loop, "A");
        tkw_search_free(search);
    }
}

static void change_at_random(void)
{
    const tkw_entity ship = all[PORTS + draw(COUNT - PORTS)], port = all[draw(PORTS)];
    if (!tkw_alive(world, ship)) return;
    switch (draw(6)) {
    case 0: assert_ok(tkw_destroy(world, ship)); break;
    case 1: assert_ok(tkw_enable(world, ship, draw(2))); break;
    case 2: assert_ok(tkw_remove(world, ship, Likes)); break;
    case 3: assert_ok(tkw_attach(world, ship, port)); break;
    case 4: assert_ok(tkw_remove(world, ship, Enemy)); break;
    default: equip(ship);
    }
}

typedef struct solution {
    tkw_entity ship, port;
} solution;

/* Two loops begin together. One is drained at once, and says what the other must yield. */
static void check_changing_loop(size_t question)
{
    static solution first[4 * COUNT];
    tkw_search *search = tkw_search_new(world, questions[question].text, NULL);
    tkw_iter loop = tkw_search_iterate(search);
    size_t count = 0;
    for (tkw_iter it = tkw_search_iterate(search); count < LENGTH(first) && tkw_next(&it);)
        first[count++] = (solution){it.entity, tkw_variable(&it, "port")};
    for (const solution *due = first; due < first + count; due++) {
        if (!tkw_alive(world, due->ship) || !tkw_enabled(world, due->ship) ||
            !questions[question].holds(due->ship, due->port))
            continue;
        assert_true(tkw_next(&loop));
        assert_same(loop.entity, due->ship);
        assert_same(tkw_variable(&loop, "port"), due->port);
        change_at_random();
    }
    assert_false(tkw_next(&loop));
    tkw_search_free(search);
}

TEST(a_large_loop_that_changes_the_world_yields_what_still_holds)
{
    for (size_t i = 0; i < LENGTH(questions); i++) {
        reopen_world();
        populate();
        check_changing_loop(i);
    }
}

static tkw_search *counted;
static size_t expected;
static atomic_int counts, wrong_counts;

static void count_in_batch(tkw_batch *batch)
{
    (void)batch;
    counts++;
    wrong_counts += tkw_search_count(counted) != expected;
}

TEST(batches_on_threads_can_count_one_large_search)
{
    open_world((tkw_world_desc){.threads = 4});
    populate();
    add_system(.name = "count", .query.all = TKW_TYPES(Enemy), .looks_up = TKW_TYPES(Engine),
               .batch = count_in_batch);
    for (size_t i = 0; i < LENGTH(questions); i++) {
        counted = tkw_search_new(world, questions[i].text, NULL);
        expected = tkw_search_count(counted);
        run_steps(1);
        tkw_search_free(counted);
    }
    assert_true(counts > (int)LENGTH(questions));
    assert_int_equal(wrong_counts, 0);
}

static size_t count_by_looping(tkw_search *search)
{
    size_t count = 0;
    for (tkw_iter it = tkw_search_iterate(search); tkw_next(&it);)
        count++;
    return count;
}

static void refuse_each_allocation(const char *text, size_t (*count)(tkw_search *))
{
    for (size_t call = 1, refused = 1; refused; call++) {
        tkw_search *search = tkw_search_new(world, text, NULL);
        const size_t whole = tkw_search_count(search), before = world_heap.refusals;
        world_heap.refuse_from = world_heap.refuse_to = world_heap.calls + call;
        const size_t found = count(search);
        heap_refuse_none(&world_heap);
        refused = world_heap.refusals - before;
        assert_int_equal(found, refused ? 0 : whole);
        if (refused) assert_logged_once(TKW_ERROR_MEMORY, "out of memory");
        assert_int_equal(count(search), whole);
        tkw_search_free(search);
    }
}

TEST(a_large_search_that_runs_out_of_memory_finds_nothing_and_says_so)
{
    const char *const texts[] = {"Likes($this, $port).amount >= Engine.crew",
                                 "Docked($this, $port), !Likes+($this, $port)",
                                 "Enemy, ?Engine(cascade $holder)"};
    populate();
    for (size_t i = 0; i < LENGTH(texts); i++) {
        refuse_each_allocation(texts[i], tkw_search_count);
        refuse_each_allocation(texts[i], count_by_looping);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
