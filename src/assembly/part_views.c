/* Showing tools what a world keeps outside its entities, and letting them set it. */
#include <stdio.h>

#include "base/hash.h"
#include "fields/own.h"
#include "services/service.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

typedef struct visitor {
    const char *name; /* NULL: all */
    tkw_part_visit *visit;
    void *user;
} visitor;

/* A part's own callback can write it only for an image. */
static tkw_status show_part(tkw_world *world, const tw_image *image, const tw_part *part,
                            const visitor *to)
{
    if (part->vacant) return TKW_OK;
    tkw_part_info view = {part->name, part->type, part->type ? part->state : NULL, part->desc.size,
                          .local = part->local};
    tkw_writer out = {.allocator = &world->allocator, .image = image};
    if (to->name && !part->type && (image || !part->desc.write)) {
        tw_part_write(part, part->state, &out);
        view.value = out.bytes.at;
        view.size = out.bytes.count;
    }
    if (!out.failed) to->visit(&view, to->user);
    TW_RELEASE(&world->allocator, out.bytes);
    return out.failed ? TKW_ERROR_MEMORY : TKW_OK;
}

/* Nothing says that a resource is of its type's layout, unless the type lists fields. */
static void show_resource(const tkw_type *type, const void *resource, void *user)
{
    const visitor *to = user;
    char name[160];
    (void)snprintf(name, sizeof name, "tkw.resource/%s", type->name);
    if (to->name && strcmp(to->name, name) != 0) return;
    tkw_part_info view = {name, .local = true, .resource = true};
    if (type->fields) view = (tkw_part_info){name, type, resource, type->size, true, true};
    to->visit(&view, to->user);
}

static tkw_status show_past(tkw_world *world, const tw_image *image, const visitor *to)
{
    const uint32_t index =
        image->filled && to->name ? tw_image_part_named(image, tw_hash_name(to->name)) : TW_NO_BIT;
    if (index == TW_NO_BIT) return TKW_OK;
    tw_part *part;
    tkw_status status = tw_image_open_part(image, index, &world->allocator, &part);
    if (!status) status = show_part(world, image, part, to);
    tw_image_close_part(image, index, &world->allocator, part);
    return status;
}

static tkw_status show_present(tkw_world *world, const tw_part *part, const visitor *to)
{
    if (part->type || part->local || !part->desc.write) return show_part(world, NULL, part, to);
    tkw_snapshot *now = tkw_snapshot_take(world, NULL);
    const tkw_status status = now ? show_past(world, now, to) : TKW_ERROR_MEMORY;
    tkw_snapshot_free(now);
    return status;
}

tkw_status tkw_visit_parts(tkw_world *world, const tkw_snapshot *snapshot, const char *name,
                           tkw_part_visit *visit, void *user)
{
    const tkw_status status = tw_refuse_in_callback(world, "tkw_visit_parts");
    visitor to = {name, visit, user};
    if (status || !visit) return status;
    if (snapshot) return show_past(world, snapshot, &to);
    const bool local_too = !tw_on_shared_side(world);
    const tw_part *part = name ? tw_part_named(world, name) : NULL;
    if (part) return local_too || !part->local ? show_present(world, part, &to) : TKW_OK;
    for (uint32_t i = 0; !name && i < tw_part_count(world->state); i++)
        if ((part = tw_part_at(world->state, i)) && (local_too || !part->local))
            (void)show_part(world, NULL, part, &to); /* which takes no memory */
    tw_visit_resources(world, show_resource, &to);
    return TKW_OK;
}

/* By way of a copy, as `value` may borrow from the part's own arrays. */
static tkw_status replace_value(tkw_world *world, tw_part *part, const void *value)
{
    tw_part *fresh = tw_part_clone(part, &world->allocator);
    const tkw_allocator *allocator = &world->stage_allocator;
    const tkw_status status =
        fresh ? tw_own_copy(allocator, part->type, fresh->state, value) : TKW_ERROR_MEMORY;
    if (!status) {
        tw_own_drop(allocator, part->type, part->state);
        memcpy(part->state, fresh->state, part->desc.size);
        tw_part_touch_all(part);
    }
    tw_part_destroy(fresh, &world->allocator); /* which is vacant, and so owns nothing */
    return status;
}

tkw_status tkw_part_set(tkw_world *world, const char *name, const void *value)
{
    static const char call[] = "tkw_part_set";
    tkw_status status = tw_refuse_in_callback(world, call);
    if (status) return status;
    tw_part *part = name && value ? tw_part_named(world, name) : NULL;
    if (!part || !part->type || part->vacant)
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: give a value, and the name of a service or a system's state", call);
    const tw_store *store = tw_store_named(world, part->type->name);
    if (store && !part->local && (status = tw_check_handles_in(world, call, store, value)))
        return status;
    status = replace_value(world, part, value);
    return status ? tw_fail(world, status, "%s: the value could not be copied; nothing was changed",
                            call)
                  : TKW_OK;
}
