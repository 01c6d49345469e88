/* Hot reload. A changed type is migrated by saving the world with the old one and loading it with
 * the new, so every value of it, wherever it lies, goes through the code that loads use. Only
 * local columns, which no such save has, are migrated where they lie. */
#include "events/event.h"
#include "fields/describe.h"
#include "persist/adopt.h"
#include "persist/drafts.h"
#include "persist/format.h"
#include "persist/persist.h"
#include "schedule/system.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"
#include "world/store.h"

static const char call[] = "tkw_register";

/* Trades a store's type and pools for those of one that is in no world, and has its columns belong
 * to `owner`. */
static void trade_types(tkw_world *world, tw_store *store, tw_store *other, tw_store *owner)
{
    const tw_store old = *store;
    tw_store_define(world, store, other->definition);
    store->values = other->values;
    store->arrays = other->arrays;
    *other = old;
    for (uint32_t page = 0; page < store->columns.count; page++)
        if (store->columns.at[page] && !store->columns.at[page]->local)
            store->columns.at[page]->store = owner;
}

/* Each part that holds one value of the type trades states with its spare. */
static void trade_states(const tkw_world *world, const tkw_type *from, const tkw_type *to)
{
    for (uint32_t i = 0; i < tw_part_count(world->state); i++) {
        tw_part *part = tw_part_at(world->state, i), *spare = part->spare;
        if (part->type != from) continue;
        void *state = part->state;
        part->state = spare->state;
        part->type = to;
        part->desc.size = to->size;
        spare->state = state;
        spare->type = from;
        spare->desc.size = from->size;
    }
}

static void drop_spare(tkw_world *world, tw_part *part)
{
    tw_part_destroy(part->spare, &world->allocator);
    part->spare = NULL;
}

/* The spares then hold the new type's defaults. */
static tkw_status make_states(tkw_world *world, const tkw_type *old, const tkw_type *type)
{
    for (uint32_t i = 0; i < tw_part_count(world->state); i++) {
        tw_part *part = tw_part_at(world->state, i);
        if (part->type != old) continue;
        drop_spare(world, part);
        const tw_part like = {.desc = {.name = part->name, .size = type->size}, .type = type};
        part->spare = tw_part_clone(&like, &world->allocator);
        if (!part->spare || tw_part_fill(part->spare, NULL, &world->state->recycler.allocator))
            return tw_fail_memory(world, call, type);
    }
    return TKW_OK;
}

/* The load needs the spares for itself, so the old states wait in a list meanwhile. */
static tkw_status load_with_new_states(tkw_world *world, tw_store *store, const tkw_type *old,
                                       const tw_bytes *save)
{
    TW_ARRAY(tw_part *) kept = {0};
    if (!TW_EXTEND(&world->allocator, kept, tw_part_count(world->state)))
        return tw_fail_memory(world, call, store->type);
    trade_states(world, old, store->type);
    for (uint32_t i = 0; i < kept.count; i++) {
        tw_part *part = tw_part_at(world->state, i);
        if (part->type != store->type) continue;
        kept.at[i] = part->spare;
        part->spare = NULL;
    }
    const tkw_status status =
        tw_load_bytes(world, save->at, save->count, TW_VERBATIM | TW_JUST_SAVED);
    for (uint32_t i = 0; i < kept.count; i++) {
        if (!kept.at[i]) continue;
        drop_spare(world, tw_part_at(world->state, i));
        tw_part_at(world->state, i)->spare = kept.at[i];
    }
    if (status) trade_states(world, store->type, old);
    TW_RELEASE(&world->allocator, kept);
    return status;
}

/* `gone` has the new definition at first, and in the end whichever one lost. */
static tkw_status migrate_store(tkw_world *world, tw_store *store, tw_store *gone,
                                const tw_bytes *save)
{
    const tkw_type *old = store->type;
    trade_types(world, store, gone, gone);
    tkw_status status = make_states(world, old, store->type);
    TW_TRY_HOOK(status, world, redefining, world, store, old);
    if (!status) status = load_with_new_states(world, store, old, save);
    if (status) trade_types(world, store, gone, store);
    TW_CALL_HOOK(world, redefined, world, store, gone, !status);
    for (uint32_t i = 0; i < tw_part_count(world->state); i++)
        if (tw_part_at(world->state, i)->type == store->type)
            drop_spare(world, tw_part_at(world->state, i));
    return status;
}

static tkw_status migrate_both_sides(tkw_world *world, tw_store *store, tw_store *gone,
                                     const tw_bytes *save)
{
    const tkw_type *old = store->type, *type = gone->definition->type;
    tw_drafts drafts = {.world = world, .store = store, .only_local = true};
    tkw_status status = tw_drafts_need_cells(&drafts)
                            ? tw_drafts_make(&drafts, call, type, &gone->values)
                            : tw_fail_memory(world, call, type);
    if (!status) status = migrate_store(world, store, gone, save);
    if (status)
        tw_drafts_drop(&drafts, type);
    else
        tw_drafts_use(&drafts, old, false);
    tw_pool_release(&gone->values, &world->allocator);
    tw_pool_release(&gone->arrays, &world->allocator);
    return status;
}

static tkw_status replace_type(tkw_world *world, tw_store *store, const tkw_type *type,
                               const tw_bytes *save)
{
    tw_store gone = {.values = {.size = type->size, .align = type->align},
                     .arrays = {.size = type->size * TW_PAGE_ROWS, .align = type->align}};
    if (!TW_MAKE_ROOM(&world->allocator, world->state->retired) ||
        !tw_map_reserve(&world->addresses, &world->allocator, 1) ||
        !tw_warn_of_unlisted_fields(world, type) ||
        !(gone.definition = tw_definition_make(&world->allocator, type)))
        return tw_fail_memory(world, call, type);
    const tkw_status status = migrate_both_sides(world, store, &gone, save);
    TW_PUSH(world->state->retired, gone.definition);
    tw_forget_addresses(world);
    tw_map_put(&world->addresses, (uintptr_t)store->type)->pointer = store;
    return status;
}

static bool same_old_names(const tkw_old_name *a, const tkw_old_name *b)
{
    for (; a && b && a->name && b->name; a++, b++)
        if (strcmp(a->name, b->name) != 0 ||
            strcmp(a->field ? a->field : "", b->field ? b->field : "") != 0)
            return false;
    return !(a && a->name) && !(b && b->name);
}

static bool same_defaults(const unsigned char *present, const unsigned char *fresh, size_t size)
{
    for (size_t at = 0; at < size; at++)
        if ((present ? present[at] : 0) != (fresh ? fresh[at] : 0)) return false;
    return true;
}

/* Stricter than tw_type_difference, as a nested hook or a default may point into the old code. */
static bool has_changed(const tkw_type *present, const tkw_type *type)
{
    if (tw_type_difference(present, type) || !same_old_names(present->old_names, type->old_names) ||
        !same_defaults(present->defaults, type->defaults, type->size))
        return true;
    for (const tkw_field *a = present->fields, *b = type->fields; a && a->name; a++, b++)
        if (a->kind == TKW_KIND_STRUCT && has_changed(a->type, b->type)) return true;
    return false;
}

/* The values would otherwise stay behind, under the old name. */
static tkw_status refuse_renaming(tkw_world *world, const tkw_type *type)
{
    for (const tkw_old_name *old = type->old_names; old && old->name; old++)
        if (!old->field && tw_store_named(world, old->name))
            return tw_fail(world, TKW_ERROR_TYPE,
                           "%s: a reload cannot rename %s to %s; keep its .name for now, or save, "
                           "start again and load",
                           call, old->name, tw_type_name(type));
    return TKW_OK;
}

tkw_status tw_redefine(tkw_world *world, const tkw_type *type)
{
    tw_store *store = type ? tw_store_named(world, tw_type_name(type)) : NULL;
    if (!type || !(world->reloading || (store && tw_claim_needs_reload(store, type))))
        return TKW_OK;
    if (!store) return refuse_renaming(world, type);
    if (!has_changed(store->type, type)) return TKW_OK;
    tkw_status status = tw_refuse_in_callback(world, "tkw_register of a changed type");
    if (!status) status = tw_type_check(world, type);
    if (status) return status;
    if (!store->size != !type->size || store->hidden)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: %s cannot change between a tag and a component in a reload; give it "
                       "another name",
                       call, store->type->name);
    if (type->local != store->type->local)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: %s cannot gain or lose .local here; save, start again and load", call,
                       store->type->name);

    tw_image *image;
    tkw_writer out = {.allocator = &world->allocator, .verbatim = true};
    world->subject = "tkw_reload";
    tw_roster_pack(&world->state->local_parts.roster);
    status = tw_capture_to_migrate(world, call, store->type, &image);
    if (!status) status = tw_encode(world, image, &out);
    tw_image_free(image);
    if (!status) status = replace_type(world, store, type, &out.bytes);
    world->subject = NULL;
    TW_RELEASE(&world->allocator, out.bytes);
    return status;
}

/* The history and the sync test hold the old code's hooks, which must be used up while it is there.
 */
tkw_status tkw_reload(tkw_world *world, void (*define)(tkw_world *world, void *user), void *user)
{
    tkw_status status = tw_refuse_in_callback(world, "tkw_reload");
    if (status) return status;
    if (!define || world->reloading)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "tkw_reload: it needs a function, and does not nest");
    TW_CALL_HOOK(world, reloading, world);
    tw_history_forget(world);
    tw_sync_release(world);
    TW_CALL_HOOK(world, sweep, world);
    tw_forget_addresses(world);

    tkw_status first_failure = TKW_OK;
    world->reloading = &first_failure;
    define(world, user);
    world->reloading = NULL;
    TW_CALL_HOOK(world, sweep, world); /* a removed resource's `release` may be the old code's */
    world->persist->epoch++;
    status = tw_history_restart(world);
    tw_tell_of_restore(world);
    return first_failure ? first_failure : status;
}
