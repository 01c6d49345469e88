/* Actions in scenes. */
#include "scene/scenes.h"

#define ACTIONS_SCENE TESTS_DIR "/formats/scene_v1_actions.json"
#define ACTING(list) ENTITIES("{'name': 'it', 'components': {'Mind': {}}, 'actions': [" list "]}")

/* Stands in for the 2D library's. */
typedef struct {
    float x, y;
} Place;
TKW_COMPONENT(Place, TKW_FIELDS(Place, x, y), .name = "tkw.Transform2D");

static void steps_of(int milliseconds, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(tkw_step(world, MS(milliseconds)));
}

TEST(the_guard_patrols_and_is_gone_after_nine_half_seconds)
{
    assert_ok(tkw_register(world, Place));
    assert_ok(try_load(.path = TESTS_DIR "/../scenes/patrol.json"));
    const tkw_entity guard = named("guard");
    steps_of(500, 4);
    assert_exactly(value_of(guard, Place).x, 50);
    steps_of(500, 3);
    assert_exactly(value_of(guard, Place).x, 100);
    assert_exactly(value_of(guard, Place).y, 20);
    steps_of(500, 1);
    assert_true(tkw_alive(world, guard));
    steps_of(500, 1);
    assert_false(tkw_alive(world, guard));
}

/* With `reloads`, the world is replaced by its dump between the steps. */
static void play_every_kind(bool reloads)
{
    fresh_world();
    assert_ok(try_load(.path = ACTIONS_SCENE));
    for (int step = 1; step <= 25; step++) {
        if (reloads) reload();
        steps_of(100, 1);
        const tkw_entity smith = named("smith"), gate = named("gate");
        assert_int_equal(tkw_has(world, smith, Boss), step >= 10 && step < 22);
        assert_int_equal(tkw_has(world, gate, Hunter), step >= 22);
        if (step == 10) {
            assert_exactly(value_of(gate, Route).bounds[1].x, 12);
            assert_exactly(value_of(gate, Route).start.y, 6);
            assert_int_equal(tkw_child_count(world, smith), 3);
            for (tkw_iter it = tkw_children(world, smith); tkw_next(&it);)
                seen.sum += value_of(it.entity, Fuse).span;
            assert_int_equal(seen.sum, MS(2625 + 2750 + 2875));
        }
        if (step == 15) assert_exactly(value_of(smith, Mind).facing, (float)(2 + (TKW_PI - 2) / 4));
    }
    assert_same(value_of(named("gate"), Hunter).prey, named("smith"));
    assert_count(3, .all = TKW_TYPES(Item));
    assert_count(5, .all = TKW_TYPES(Fuse));
    const tkw_action_info list = tkw_action_get(world, tkw_actions_of(world, named("smith")));
    const tkw_action_info queue = tkw_action_get(world, list.first);
    assert_true(queue.state == TKW_ACTION_PAUSED && queue.desc.keep_open && !queue.next.index);
    assert_string_equal(queue.desc.clock, TKW_CLOCK_REAL);
}

TEST(every_kind_of_action_is_read)
{
    play_every_kind(false);
}

TEST(a_dump_has_what_remains_of_each_action)
{
    play_every_kind(true);
}

static void assert_dump_has(const char *words)
{
    char *text = dumped(false);
    if (!strstr(text, quoted(words))) fail_msg("%s\nlacks: %s", text, quoted(words));
    free(text);
}

TEST(an_action_whose_target_has_died_is_not_dumped_as_one_on_its_owner)
{
    load(ENTITIES("{'name': 'foe'}, {'name': 'it', 'actions': [{'serial': [{'destroy': true}], "
                  "'target': 'foe'}]}"));
    assert_ok(tkw_destroy(world, named("foe")));
    reload();
    steps_of(1, 1);
    named("it");
}

TEST(a_wait_for_a_handle_is_dumped_by_the_label)
{
    load(ACTING("{'wait': 5, 'label': 'nap'}"));
    const tkw_entity it = named("it");
    tkw_act(world, it, TKW_WAIT_FOR(tkw_action_find(world, it, "nap")));
    tkw_act(world, it, TKW_WAIT_FOR(tkw_act(world, it, TKW_WAIT(1))));
    assert_ok(tkw_action_pause(world, tkw_actions_of(world, it), true));
    assert_dump_has("{'wait_for': 'nap'}");
    assert_dump_has("{'wait_for': null}");
    assert_dump_has("'paused': true");
    reload();
}

TEST(actions_nested_deeper_than_a_scene_allows_are_not_dumped)
{
    load(ACTING("{'serial': [], 'label': 'top'}"));
    tkw_action list = tkw_action_find(world, named("it"), "top");
    for (int i = 0; i < 100000; i++)
        list = tkw_action_insert(world, TKW_AT_BACK, list, TKW_QUEUE());
    tkw_buffer text = {0};
    assert_status(tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &text}, &failure),
                  TKW_ERROR_LIMIT);
    tkw_buffer_free(&text);
}

TEST(a_misspelt_name_in_an_action_gets_the_nearest_right_one)
{
    load(SCENE("'prefabs': {'goblin': {}}"));
    assert_bad(ACTING("{'serial': [{'wiat': 1}]}"), NAME,
               "entities[0].actions[0].serial[0]: unknown action 'wiat'; did you mean 'wait'?");
    assert_bad(ACTING("{'wait': 1, 'blokcing': true}"), NAME, "did you mean 'blocking'?");
    assert_bad(ACTING("{'wait': 1, 'clock': 'rael'}"), NAME, "did you mean 'real'?");
    assert_bad(ACTING("{'wait': 1, 'listener': 'eear'}"), NAME, "did you mean 'ear'?");
    assert_bad(ACTING("{'call': 'trun'}"), NAME, "did you mean 'turn'?");
    assert_bad(ACTING("{'turn': {}}"), NAME, "{'call': 'turn'}");
    assert_bad(ACTING("{'call': 'turn', 'state': {'wieght': 1}}"), NAME, "did you mean 'weight'?");
    assert_bad(ACTING("{'spawn': 'gobiln'}"), NAME, "did you mean 'goblin'?");
    assert_bad(ACTING("{'add': 'Bos'}"), NAME, "did you mean 'Boss'?");
    assert_bad(ACTING("{'tween': {'field': 'Mnid.facing'}}"), NAME, "did you mean 'Mind'?");
    assert_bad(ACTING("{'tween': {'field': 'tkw.Fsue.span'}}"), NAME, "did you mean 'tkw.Fuse'?");
    assert_bad(ACTING("{'tween': {'field': 'Route.start.wieght'}}"), NAME,
               "tween.field: Point has no field 'wieght'; did you mean 'weight'?");
    assert_bad(ACTING("{'tween': {'field': 'Mind.spin', 'to': 1, 'over': 1, 'ease': 'outquad'}}"),
               NAME, "did you mean 'out_quad'?");
}

TEST(an_action_that_makes_no_sense_is_refused_in_its_place)
{
    fresh_world();
    assert_bad(ACTING("3"), DATA, "expected an action");
    assert_bad(ACTING("{}"), NAME, "what kind of action");
    assert_bad(ACTING("{'wait': 1, 'destroy': true}"), DATA, "braces of its own");
    assert_bad(ACTING("{'destroy': false}"), DATA, "expected true");
    assert_bad(ACTING("{'wait': 'soon'}"), DATA, "expected a duration");
    assert_bad(ACTING("{'wait': 1}, {'wait': -1}"), ARGUMENT,
               "actions[1].wait: wait: the span is negative");
    assert_bad(ACTING("{'repeat': []}"), ARGUMENT, "nothing to repeat");
    assert_bad(ACTING("{'wait_until': 'ear'}"), ARGUMENT, ".condition");
    assert_bad(ACTING("{'call': 'ear', 'state': {}}"), DATA, "has no state");
    assert_bad(ACTING("{'send': {'Route': {}}}"), TYPE, "owns memory");
    assert_bad(ACTING("{'set': {'Boss': {}, 'Timid': {}}}"), DATA, "one type with its value");
    assert_bad(ACTING("{'tween': {'field': 'Mind'}}"), DATA, "a component and its field");
    assert_bad(ACTING("{'tween': {'field': 'Mind.mood'}}"), DATA, "not a number");
    assert_bad(ACTING("{'tween': {'field': 'Mind.spin', 'to': 1, 'by': 1}}"), DATA, "or else 'by'");
    assert_bad(ACTING("{'tween': {'field': 'Mind.spin', 'to': 1}}"), DATA,
               "the key 'over' is missing");
    assert_bad(SCENE("'actions': [{'serial': [{'add': 'Boss'}]}]"), DATA, "give it a 'target'");
}

static bool load_with_little_memory(size_t first, size_t count)
{
    fresh_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    const tkw_status status = try_load(.path = ACTIONS_SCENE);
    if (status) assert_status(status, TKW_ERROR_MEMORY);
    assert_count(status ? 0 : 3, .disabled_too = true);
    assert_int_equal(!tkw_actions_of(world, NO_ENTITY).index, status != TKW_OK);
    heap_refuse_none(&world_heap);
    return world_heap.refusals > 0;
}

TEST(when_memory_runs_out_no_action_of_the_scene_is_left)
{
    assert_true(refuse_from_each_allocation(load_with_little_memory, 1) > 50);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
