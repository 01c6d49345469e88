/* What a binding to another language does: no macro, and no descriptor that outlives its call. */
#include <stdlib.h>
#include <string.h>

#include "support/timeline.h"

/* A type with one int32_t, named "value". Only the world's copy is left afterwards. */
static const tkw_type *define(const char *name, bool relation)
{
    struct {
        tkw_type type;
        tkw_field fields[2];
        char name[16], field[8];
    } *made = calloc(1, sizeof *made);
    if (!made) abort();
    memcpy(made->name, name, strlen(name) + 1);
    memcpy(made->field, "value", sizeof "value");
    made->fields[0] = (tkw_field){.name = made->field, .size = 4, .kind = TKW_KIND_I32};
    made->type = (tkw_type){made->name, made->fields, .size = 4, .align = 4, .relation = relation};
    const tkw_status status = tkw_register_type(world, &made->type);
    free(made);
    assert_ok(status);
    return tkw_type_find(world, name);
}

static int32_t number_at(const void *value)
{
    return value ? *(const int32_t *)value : -1;
}

static tkw_entity spawn_holding(const tkw_type *type, int32_t value)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set_value(world, entity, type, &value));
    return entity;
}

static const tkw_type *gold, *tax;

static void pay_tax(tkw_batch *batch)
{
    int32_t *purses = tkw_write_values(batch, gold);
    const tkw_lookup taxes = tkw_lookup_of_type(batch->world, tax);
    for (int i = 0; i < batch->count; i++)
        purses[i] -= number_at(tkw_lookup_peek_value(&taxes, (tkw_batch_entity)(batch, i)));
}

TEST(batches_and_look_ups_take_run_time_types)
{
    gold = define("Gold", false), tax = define("Tax", false);
    const tkw_entity taxed = spawn_holding(gold, 50), other = spawn_holding(gold, 50);
    assert_ok(tkw_set_value(world, taxed, tax, &(int32_t){8}));
    add_system(.writes = {{gold}}, .looks_up = {{tax}}, .batch = pay_tax);
    assert_ok(tkw_history_keep(world, 2));
    run_steps(1);

    const tkw_lookup purses = tkw_lookup_of_type(world, gold);
    assert_int_equal(number_at(tkw_lookup_peek_value(&purses, taxed)), 42);
    assert_int_equal(number_at(tkw_lookup_peek_value(&purses, other)), 51);
    assert_null(tkw_lookup_get_value(&purses, NO_ENTITY));
    *(int32_t *)tkw_lookup_get_value(&purses, taxed) = 7;
    assert_ok(tkw_rewind(world, 0));
    assert_int_equal(number_at(tkw_peek_value(world, taxed, gold)), 42);

    const tkw_lookup nothing = tkw_lookup_of_type(world, NULL);
    assert_logged_once(TKW_ERROR_ARGUMENT, "NULL");
    assert_null(tkw_lookup_peek_value(&nothing, taxed));
}

TEST(pairs_and_searches_take_run_time_types)
{
    const tkw_type *owes = define("Owes", true);
    gold = define("Gold", false);
    const tkw_entity debtor = spawn_holding(gold, 1), lender = spawn_holding(gold, 90);
    assert_ok(tkw_set_pair_value(world, debtor, owes, lender, &(int32_t){5}));
    assert_int_equal(number_at(tkw_peek_pair_value(world, debtor, owes, lender)), 5);
    assert_same(tkw_first(tkw_sources_type(world, owes, lender)), debtor);

    tkw_search *search = tkw_search_new(world, "Owes($this, $lender), Gold($lender)", NULL);
    tkw_iter solution = tkw_search_iterate(search);
    assert_true((tkw_next)(&solution));
    assert_same(tkw_variable(&solution, "lender"), lender);
    tkw_search_free(search);
}

static void note_event(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity;
    seen.sum += number_at(value);
}

static void note_effect(tkw_ctx *ctx, const tkw_effect *effect)
{
    note_event(ctx, effect->entity, effect->value);
}

TEST(actions_events_and_effects_take_run_time_types)
{
    const tkw_type *gift = define("Gift", false), *chime = define("Chime", false);
    gold = define("Gold", false);
    tkw_observer_add(world, &(tkw_observer_desc){gift, .received = note_event});
    tkw_effect_listener_add(world, &(tkw_effect_listener_desc){chime, .heard = note_effect});
    const tkw_entity miser = spawn_holding(gold, 0);
    const tkw_action_desc steps[] = {
        {.kind = TKW_ACTION_TWEEN, .type = gold, .field = "value", .to = 40, .span = MS(4)},
        {.kind = TKW_ACTION_SEND, .type = gift, .value = &(int32_t){3}},
        {.kind = TKW_ACTION_NONE}};
    tkw_act(world, miser, (tkw_action_desc){.kind = TKW_ACTION_SERIAL, .actions = steps});
    assert_ok(tkw_emit_value(world, miser, chime, &(int32_t){100}));
    run_steps(1);
    assert_int_equal(number_at(tkw_peek_value(world, miser, gold)), 10);
    run_steps(4);
    assert_int_equal(seen.sum, 103);
}

TEST(services_injection_and_prefabs_take_run_time_types)
{
    tax = define("Tax", false);
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){tax, .value = &(int32_t){9}}));
    const tkw_field fields[] = {
        {"tax", 0, sizeof(tkw_ref), TKW_KIND_U64, TKW_MEANS_NEEDS, .type = tax}, {0}};
    assert_ok(tkw_register_type(
        world, &(tkw_type){"Payer", fields, .size = sizeof(tkw_ref), .align = _Alignof(tkw_ref)}));
    const tkw_type *payer = tkw_type_find(world, "Payer");
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "serf", .values = {{payer, NULL}}}));
    const tkw_ref *ref = existing_value(tkw_instantiate(world, "serf"), payer);
    assert_int_equal(number_at(tkw_use_ref(world, *ref, tax)), 9);
    assert_int_equal(number_at(tkw_find_value(world, NO_ENTITY, tax, NULL)), 9);
}

#define assert_creation_fails(failed, status)           \
    do {                                                \
        assert_true(failed);                            \
        assert_status(tkw_last_failure(world), status); \
        assert_logged(status, "");                      \
    } while (0)

TEST(the_status_of_a_failed_creation_can_be_read)
{
    assert_ok(tkw_last_failure(world));
    const tkw_system_desc twin = {.name = "twin", .update = note_time};
    add_described_system(&twin);
    assert_creation_fails(!tkw_system_add(world, &twin).id, TKW_ERROR_NAME);
    assert_creation_fails(!tkw_observer_add(world, NULL).id, TKW_ERROR_ARGUMENT);
    assert_creation_fails(!tkw_clone(world, NO_ENTITY).index, TKW_ERROR_HANDLE);
    assert_creation_fails(!tkw_instantiate(world, "nobody").index, TKW_ERROR_NAME);
    assert_creation_fails(!tkw_service_add(world, NULL), TKW_ERROR_ARGUMENT);
    assert_creation_fails(!start_timer(.callback = "nothing").index, TKW_ERROR_NAME);
    assert_creation_fails(!tkw_part_add(world, NULL), TKW_ERROR_ARGUMENT);
    heap_refuse_all(&world_heap);
    assert_creation_fails(!tkw_snapshot_take(world, NULL), TKW_ERROR_MEMORY);
    heap_refuse_none(&world_heap);
}

static void act_while_dying(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    seen.flag = !tkw_act(ctx->world, entity, TKW_WAIT(MS(1))).index;
    seen.status = tkw_last_failure(ctx->world);
}

static void add_from_a_batch(tkw_batch *batch)
{
    if (!tkw_observer_add(batch->world, NULL).id) seen.status = tkw_last_failure(batch->world);
}

TEST(a_status_can_be_read_in_a_batch_and_where_nothing_is_logged)
{
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Number), .removed = act_while_dying});
    assert_ok(tkw_destroy(world, spawn_with(Number)));
    assert_true(seen.flag);
    assert_status(seen.status, TKW_ERROR_HANDLE);

    spawn_with(Position);
    add_system(.reads = TKW_TYPES(Position), .batch = add_from_a_batch);
    run_steps(1);
    assert_status(seen.status, TKW_ERROR_BUSY);
    assert_logged(TKW_ERROR_BUSY, "");
}
