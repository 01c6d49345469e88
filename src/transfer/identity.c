#include "transfer/identity.h"

#include <inttypes.h>

#include "state/image.h"
#include "state/origin.h"
#include "world/change.h"
#include "world/keeper.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

/* An identity has its world's origin above this many bits of a serial number. */
enum { SERIAL_BITS = 40 };

typedef struct identity_value {
    uint64_t number;
} identity_value;

static const tkw_type identity_model = {
    .name = "tkw.Identity",
    .size = sizeof(identity_value),
    .align = _Alignof(identity_value),
    TKW_FIELDS(identity_value, number),
};

/* An unused one adds nothing, so that making it leaves the hash alone. */
static void hash_source(const void *state, tkw_writer *out)
{
    const tw_identity_source *source = state;
    if (source->origin || source->issued) tkw_put_bytes(out, source, sizeof *source);
}

static const tkw_part_desc source_part = {
    .name = "tkw.identities", .size = sizeof(tw_identity_source), .hash = hash_source};

static void identity_placed(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store;
    uint32_t *pair = tw_map_put(&world->identities->holders, *(uint64_t *)value)->pair;
    pair[0] = entity.index;
    pair[1] = entity.generation;
}

static void identity_gone(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store, (void)entity;
    tw_map_erase(&world->identities->holders, *(uint64_t *)value);
}

static bool expect_identities(tkw_world *world, uint32_t count)
{
    tw_identities *own = world->identities;
    return tw_map_reserve(&own->holders, &world->allocator, own->expected += count);
}

static tkw_status welcome_identity(tkw_world *world, const void *value)
{
    const uint64_t identity = *(const uint64_t *)value;
    if (!identity) return tw_fail_damaged(world, "an identity is zero");
    const tkw_entity holder = tkw_identified(world, identity);
    if (holder.index)
        return tw_fail(world, TKW_ERROR_NAME,
                       "the identity %#" PRIx64 " is taken by entity %uv%u; let each entity arrive "
                       "once, and give each world its own tkw_set_origin",
                       identity, (unsigned)holder.index, (unsigned)holder.generation);
    return tw_map_reserve(&world->identities->holders, &world->allocator, 1)
               ? TKW_OK
               : tw_fail_memory(world, "identities", NULL);
}

static const tw_keeper identity_keeper = {.placed = identity_placed,
                                          .gone = identity_gone,
                                          .expect = expect_identities,
                                          .welcome = welcome_identity};

static tkw_status need_identities(tkw_world *world, const char *call)
{
    if (!world->identities)
        world->identities = tw_alloc_zeroed(&world->allocator, sizeof *world->identities);
    tw_identities *own = world->identities;
    if (own && !own->source) own->source = tw_part_create(world, &source_part, NULL, NULL);
    if (!own || !own->source) return tw_fail_memory(world, call, NULL);
    if (own->store) return TKW_OK;
    own->store = tw_hidden_store(world, call, &identity_model, NULL, NULL);
    if (!own->store) return TKW_ERROR_MEMORY;
    own->store->keeper = &identity_keeper;
    tw_store_update_reactive(world, own->store);
    return TKW_OK;
}

tkw_status tkw_set_origin(tkw_world *world, uint32_t origin)
{
    static const char call[] = "tkw_set_origin";
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tkw_refuse_if_local(world, call);
    if (!status && origin > TKW_MAX_ORIGIN)
        status =
            tw_fail(world, TKW_ERROR_ARGUMENT, "%s: an origin is at most %d", call, TKW_MAX_ORIGIN);
    if (!status) status = need_identities(world, call);
    if (!status) ((tw_identity_source *)world->identities->source->state)->origin = origin;
    return status;
}

/* A number can be in use already if an entity has come from a world of the same origin. */
static uint64_t next_identity(const tkw_world *world, const tw_identity_source *source)
{
    const uint64_t last = (UINT64_C(1) << SERIAL_BITS) - 1;
    for (uint64_t serial = source->issued; serial++ < last;) {
        const uint64_t identity = source->origin << SERIAL_BITS | serial;
        if (!tkw_identified(world, identity).index) return identity;
    }
    return 0;
}

uint64_t tkw_identify(tkw_world *world, tkw_entity entity)
{
    static const char call[] = "tkw_identify";
    if (tkw_refuse_in_batch(world, call)) return 0;
    uint64_t identity = tkw_identity(world, entity);
    if (identity || tw_check_change(world, call, entity) ||
        tw_need_shared_entity(world, call, entity, "identities") ||
        tkw_refuse_if_local(world, call) || need_identities(world, call))
        return identity;

    tw_identities *own = world->identities;
    tw_identity_source *source = own->source->state;
    identity = next_identity(world, source);
    if (!identity)
        return tw_fail(world, TKW_ERROR_LIMIT, "%s: the world has given all its identities", call),
               0;
    if (!tw_map_reserve(&own->holders, &world->allocator, 1) ||
        !tw_put_quietly(world, entity, own->store, &identity))
        return tw_fail_memory(world, call, NULL), 0;
    identity_placed(world, own->store, entity, &identity);
    source->issued = identity & ((UINT64_C(1) << SERIAL_BITS) - 1);
    return identity;
}

uint64_t tkw_identity(const tkw_world *world, tkw_entity entity)
{
    const tw_store *store = world->identities ? world->identities->store : NULL;
    const uint64_t *identity = store ? tw_value_of(world, entity, store) : NULL;
    return identity ? *identity : 0;
}

tkw_entity tkw_identified(const tkw_world *world, uint64_t identity)
{
    const tw_slot *slot =
        world->identities ? tw_map_find(&world->identities->holders, identity) : NULL;
    return slot ? (tkw_entity){slot->pair[0], slot->pair[1]} : (tkw_entity){0, 0};
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    return strcmp(*name, identity_model.name) == 0 || strcmp(*name, source_part.name) == 0
               ? need_identities(world, "identities")
               : TKW_ERROR_NAME;
}

static tkw_status check_identities(tkw_world *world, const tw_image *image, tw_map *seen)
{
    TW_FOR_IMAGE (walk, image, world->identities->store->index) {
        if (!tw_map_reserve(seen, &world->allocator, 1))
            return tw_fail_memory(world, "identities", NULL);
        const uint64_t identity = *(const uint64_t *)walk.value;
        if (!identity || tw_map_put(seen, identity)->pair[0]++)
            return tw_fail_damaged(world, "an identity is zero, or given twice");
    }
    return TKW_OK;
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    if (!world->identities || !world->identities->store) return TKW_OK;
    tw_map seen = {0};
    const tkw_status status = check_identities(world, image, &seen);
    tw_map_release(&seen, &world->allocator);
    return status;
}

static tkw_status restoring(tkw_world *world, const tw_image *image)
{
    (void)image;
    if (world->identities) world->identities->expected = 0;
    return TKW_OK;
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    if (world->identities) tw_map_shrink(&world->identities->holders, allocator);
}

static void release(tkw_world *world)
{
    if (!world->identities) return;
    tw_map_release(&world->identities->holders, &world->allocator);
    tw_free(&world->allocator, world->identities, sizeof *world->identities);
}

const tw_module tw_identity_module = {.release = release,
                                      .trim = trim,
                                      .make_named = make_named,
                                      .check = check,
                                      .restoring = restoring};
