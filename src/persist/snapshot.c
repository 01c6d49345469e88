/* Taking and restoring snapshots. */
#include "base/hash.h"
#include "events/event.h"
#include "fields/describe.h"
#include "persist/adopt.h"
#include "persist/format.h"
#include "persist/persist.h"
#include "world/report.h"
#include "world/store.h"

tkw_snapshot *tkw_snapshot_take(tkw_world *world, tkw_snapshot *reuse)
{
    static const char call[] = "tkw_snapshot_take";
    tw_image *image = reuse;
    if (!tw_refuse_in_callback(world, call) && !tw_snapshot_into(world, call, &image)) return image;
    if (reuse)
        tw_snapshot_empty(reuse, true);
    else
        tkw_snapshot_free(image);
    return NULL;
}

void tkw_snapshot_free(tkw_snapshot *snapshot)
{
    if (!snapshot) return;
    const tkw_allocator allocator = snapshot->allocator;
    tw_snapshot_empty(snapshot, true);
    tw_free(&allocator, snapshot, sizeof *snapshot);
}

const void *tkw_snapshot_get_value(const tkw_snapshot *snapshot, tkw_entity entity,
                                   const tkw_type *type)
{
    if (!snapshot || !type || !type->size) return NULL;
    const uint32_t index = tw_image_type_index(snapshot, tw_hash_name(tw_type_name(type)));
    return index != TW_NO_BIT && tw_same_layout(tw_image_type_of(snapshot, index), type)
               ? tw_snapshot_open_value(snapshot, index, tw_image_value(snapshot, entity, index))
               : NULL;
}

/* Services may have been removed since. */
static tkw_status revive_parts(tkw_world *world, const tw_image *image)
{
    for (uint32_t i = 0; i < image->parts->all.count; i++) {
        const tw_part *part = image->parts->all.at[i];
        const char *name = part->name;
        if (!part->type || tw_map_get(&world->state->part_names, part->name_hash)) continue;
        const tkw_status status = tw_make_named(world, &name, tw_known_store(world, part->type));
        if (status && status != TKW_ERROR_NAME) return status;
    }
    return TKW_OK;
}

static tkw_status register_types(tkw_world *world, const char *call, const tw_image *image,
                                 tw_map *injected)
{
    if (!tw_list_injected_types(world, injected)) return tw_fail_memory(world, call, NULL);
    for (uint32_t i = 0; i < image->types->all.count; i++) {
        const tkw_type *type = tw_image_type_of(image, i);
        const char *name = type->name;
        if (image->types->all.at[i].local) continue;
        tw_store *store = tw_store_known_as(world, name);
        tkw_status status = store ? TKW_OK : tw_make_named(world, &name, NULL);
        if (status == TKW_ERROR_NAME)
            status = image->types->all.at[i].definition->adopted
                         ? tw_adopt(world, type, injected, &store)
                         : tw_store_like(world, call, type, &store);
        if (status) return status;
    }
    return TKW_OK;
}

/* Another world's image goes by way of a save, which matches everything by name and checks it. */
static tkw_status restore_foreign(tkw_world *world, const char *call, const tw_image *image)
{
    tkw_writer out = {.allocator = &world->allocator, .verbatim = true};
    tw_map injected = {0};
    tkw_status status = register_types(world, call, image, &injected);
    tw_map_release(&injected, &world->allocator);
    if (!status) status = tw_encode(world, image, &out);
    if (!status)
        status = tw_load_bytes(world, out.bytes.at, out.bytes.count, TW_VERBATIM | TW_SKIP_UNKNOWN);
    TW_RELEASE(&world->allocator, out.bytes);
    return status;
}

tkw_status tw_restore(tkw_world *world, const char *call, const tw_image *image)
{
    world->begun = true;
    world->subject = call;
    tkw_status status;
    if (!tw_image_is_of(image, world))
        status = restore_foreign(world, call, image);
    else if ((status = revive_parts(world, image)) ||
             (status = tw_install(world, image, TW_CARRY_LOCALS)))
        tw_abandon(world);
    world->subject = NULL;
    return status;
}

void tw_announce_restore(tkw_world *world)
{
    (void)tw_history_restart(world);
    tw_tell_of_restore(world);
}

tkw_status tkw_snapshot_restore(tkw_world *world, const tkw_snapshot *snapshot)
{
    static const char call[] = "tkw_snapshot_restore";
    tkw_status status = tw_refuse_in_callback(world, call);
    if (status) return status;
    if (!snapshot || !snapshot->filled)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the snapshot is NULL or empty; check for a failed tkw_snapshot_take",
                       call);
    status = tw_restore(world, call, snapshot);
    if (!status) tw_announce_restore(world);
    return status;
}

uint64_t tkw_epoch(const tkw_world *world)
{
    return world->persist->epoch;
}
