/* How effects take part in the world's life and in reloads. */
#include "effects/effect.h"
#include "fields/convert.h"
#include "world/report.h"
#include "world/store.h"

enum { LISTS = 5 };

static tw_effect_list *list_at(tw_effects *effects, int index)
{
    tw_effect_list *const lists[LISTS] = {&effects->fresh, &effects->past, &effects->rewound,
                                          &effects->cancelled, &effects->confirmed};
    return lists[index];
}

tkw_status tw_need_effects(tkw_world *world, const char *call)
{
    if (world->effects) return TKW_OK;
    world->effects = tw_alloc_zeroed(&world->allocator, sizeof *world->effects);
    if (!world->effects) return tw_fail_memory(world, call, NULL);
    world->effects->pool = (tw_pool){.size = sizeof(tw_effect), .align = _Alignof(tw_effect)};
    tw_switch_module(world, &tw_effect_module, true);
    return TKW_OK;
}

static void release(tkw_world *world)
{
    tw_effects *effects = world->effects;
    if (!effects) return;
    for (int i = 0; i < LISTS; i++)
        tw_effects_free(world, list_at(effects, i));
    tw_effect_listeners_release(world);
    tw_map_release(&effects->alike, &world->allocator);
    tw_pool_release(&effects->pool, &world->allocator);
    tw_free(&world->allocator, effects, sizeof *effects);
    world->effects = NULL;
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    tw_effects *effects = world->effects;
    tw_pool_trim(&effects->pool, allocator);
    if (!effects->fresh_count) tw_map_release(&effects->alike, allocator);
}

static tkw_status convert(tkw_world *world, tw_effect *effect, const tkw_type *old)
{
    tw_store *store = effect->store;
    void *value = tw_pool_take(&store->values, &world->allocator);
    if (!value) return tw_fail_memory(world, "tkw_register", store->type);
    tw_conversion job = {
        .allocator = &world->stage_allocator, .scratch = &world->allocator, .verbatim = true};
    const tkw_status status =
        tw_convert(&job, store->type, value, &(tkw_old_value){old, effect->value});
    if (!status) return effect->converted = value, TKW_OK;
    tw_pool_give(&store->values, value);
    if (status == TKW_ERROR_MEMORY) return tw_fail_memory(world, "tkw_register", store->type);
    return tw_fail(world, status,
                   "an effect of %s cannot be migrated%s%s; reload once its step is confirmed",
                   store->type->name, job.field ? ", because of its field " : "",
                   job.field ? job.field->name : "");
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    tkw_status status = TKW_OK;
    world->effects->migrating = true;
    for (int i = 0; i < LISTS; i++)
        for (tw_effect *effect = list_at(world->effects, i)->first; effect && !status;
             effect = effect->next)
            if (effect->store == store && effect->value) status = convert(world, effect, old);
    return status;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    world->effects->migrating = false;
    for (int i = 0; i < LISTS; i++) {
        for (tw_effect *effect = list_at(world->effects, i)->first; effect; effect = effect->next) {
            if (effect->store != store) continue;
            tw_discard_copy(world, gone, kept ? effect->value : effect->converted);
            if (kept) effect->value = effect->converted;
            effect->converted = NULL;
        }
    }
}

const tw_module tw_effect_module = {.release = release,
                                    .trim = trim,
                                    .step_ended = tw_effects_step_ended,
                                    .restored = tw_effects_restored,
                                    .replay_ended = tw_effects_replay_ended,
                                    .loaded = tw_effects_loaded,
                                    .redefining = redefining,
                                    .redefined = redefined,
                                    .name = "effects",
                                    .starts_off = true};
