#include "transfer/unpacking.h"

#include <inttypes.h>

#include "base/hash.h"
#include "fields/describe.h"
#include "world/hook.h"
#include "world/report.h"

tkw_entity tw_unpacked_handle(tkw_entity handle, void *data)
{
    const tw_unpacking *unpacking = data;
    const uint32_t at = handle.index - 1;
    if (handle.generation == TW_INSIDER && at < unpacking->entities.count)
        return unpacking->entities.at[at];
    if (handle.generation == TW_OUTSIDER && at < unpacking->outsiders.count)
        return unpacking->outsiders.at[at];
    return (tkw_entity){0, 0};
}

tkw_entity tw_take_insider(tw_unpacking *unpacking)
{
    const tkw_entity entity =
        tw_unpacked_handle((tkw_entity){tw_take_u32(unpacking->in), TW_INSIDER}, unpacking);
    tw_expect(unpacking->in, entity.index);
    return entity;
}

void *tw_unpack_value(tw_unpacking *unpacking, const tw_stored_type *stored)
{
    tw_store *store = stored->store;
    void *value = NULL;
    if (store && store->size && !unpacking->in->failed) {
        value = tw_pool_take(&store->values, &unpacking->world->allocator);
        tw_unpacking_has_memory(unpacking, value);
    }
    const bool taken = tw_take_values(unpacking->in, stored, value ? &value : NULL, 1, NULL) == 1;
    if (!value) return NULL;
    if (!taken) return tw_pool_give(&store->values, value), NULL;
    if (store->holds_entities) tw_map_entities(store->type, value, tw_unpacked_handle, unpacking);
    unpacking->has_handles |= tw_holds_handles(store->type);
    return value;
}

tw_clock *tw_unpack_clock(tw_unpacking *unpacking, uint64_t hash)
{
    const char *name = tw_stored_name(unpacking->in, hash);
    tw_clock *clock = name ? tw_clock_by_hash(unpacking->world, hash) : NULL;
    if (name && !clock) tw_meet_unknown(unpacking->in, "clock", name, "add it");
    return clock;
}

/* Sets *tables to where they begin. */
static tkw_status check_parcel(tkw_world *world, const unsigned char *bytes, size_t size,
                               size_t *tables)
{
    if (size >= TW_MAGIC_SIZE && memcmp(bytes, TKW_SAVE_MAGIC, TW_MAGIC_SIZE) == 0)
        return tw_fail(world, TKW_ERROR_DATA, "it is a save, and not a parcel; use tkw_load_with");
    if (!size || memcmp(bytes, TW_PARCEL_MAGIC, TW_MIN(size, TW_MAGIC_SIZE)) != 0)
        return tw_fail(world, TKW_ERROR_DATA,
                       "it is not a parcel from tkw_pack, or it has been copied as text");
    tkw_reader in = {.at = bytes, .left = size};
    tw_take_space(&in, TW_MAGIC_SIZE);
    const uint64_t version = tkw_take_u64(&in), whole = tkw_take_u64(&in),
                   start = tkw_take_u64(&in);
    if (version > TW_PARCEL_VERSION)
        return tw_fail(world, TKW_ERROR_VERSION,
                       "the parcel is of format %" PRIu64
                       ", and this Tickwork reads up to %d; use a newer one",
                       version, TW_PARCEL_VERSION);
    if (size < TW_PARCEL_HEADER_SIZE + TW_CHECKSUM_SIZE || size < whole)
        return tw_fail(world, TKW_ERROR_DATA, "the parcel is cut short, after %zu bytes", size);
    const size_t end = size - TW_CHECKSUM_SIZE;
    if (size > whole || size > UINT32_MAX || !version || start < TW_PARCEL_HEADER_SIZE ||
        start > end || tkw_bits_of_(bytes + end) != tw_checksum(0, bytes, end))
        return tw_fail(world, TKW_ERROR_DATA,
                       "the parcel is damaged: its size or its checksum is wrong");
    *tables = (size_t)start;
    return TKW_OK;
}

static void take_tables(tw_unpacking *unpacking)
{
    tw_decoder *decoder = &unpacking->decoder;
    tkw_reader *in = unpacking->in;
    tw_decode_bare_types(decoder);
    tw_decode_glossary(decoder);
    for (uint32_t left = tw_take_count32(in, sizeof(uint64_t)); left; left--)
        if (TW_UNPACKING_ROOM(unpacking, unpacking->outsiders))
            TW_PUSH(unpacking->outsiders, tkw_identified(unpacking->world, tkw_take_u64(in)));
    tw_expect(in, !in->left);
}

static tkw_status take_cargo(tw_unpacking *unpacking)
{
    const tw_loading *loading = &unpacking->decoder.loading;
    tw_unpack_rows(unpacking);
    tw_unpack_values(unpacking);
    tw_unpack_lists(unpacking, false);
    tw_bind_fields(unpacking);
    tw_unpack_lists(unpacking, true);
    tw_unpack_pairs(unpacking);
    tw_unpack_timers(unpacking);
    tw_unpack_members(unpacking);
    tw_unpack_actions(unpacking);
    if (tw_expect(unpacking->in, !unpacking->in->left))
        return tw_fail_unknowns(unpacking->world, &loading->unknowns);
    return loading->status ? loading->status
                           : tw_fail(unpacking->world, TKW_ERROR_DATA,
                                     "the parcel is damaged: its contents make no sense");
}

static void undo_all(tw_unpacking *unpacking)
{
    tw_undo_actions(unpacking);
    tw_undo_pairs(unpacking);
    tw_undo_lists(unpacking);
    tw_undo_values(unpacking);
    tw_undo_rows(unpacking);
}

static void tell_all(tw_unpacking *unpacking, const tkw_unpack_desc *desc)
{
    tkw_world *world = unpacking->world;
    world->transferring = true;
    tw_enter_hook(world);
    tw_tell_of_values(unpacking);
    tw_tell_of_members(unpacking);
    for (uint32_t i = 0; desc->arrived && i < unpacking->entities.count; i++)
        if (unpacking->chosen[i] && tw_is_alive(world, unpacking->entities.at[i]))
            desc->arrived(&(tkw_ctx){.world = world, .user = desc->user, .now = tkw_now(world)},
                          unpacking->entities.at[i]);
    tw_leave_hook(world);
    world->transferring = false;
}

static void release_unpacking(tw_unpacking *unpacking)
{
    const tkw_allocator *allocator = &unpacking->world->allocator;
    tw_glossary_release(&unpacking->decoder.loading.image->glossary->names, allocator);
    tw_decoder_release(&unpacking->decoder);
    TW_RELEASE(allocator, unpacking->entities);
    TW_RELEASE(allocator, unpacking->outsiders);
    TW_RELEASE(allocator, unpacking->placed);
    TW_RELEASE(allocator, unpacking->heads);
    tw_map_release(&unpacking->owed_inits, allocator);
    TW_RELEASE(allocator, unpacking->pairs);
    TW_RELEASE(allocator, unpacking->timers);
    TW_RELEASE(allocator, unpacking->members);
    TW_RELEASE(allocator, unpacking->acts);
    TW_RELEASE(allocator, unpacking->waits);
}

static tkw_status unpack_all(tw_unpacking *unpacking, const tkw_unpack_desc *desc, size_t tables,
                             tkw_entity *arrived)
{
    const unsigned char *bytes = desc->bytes;
    tkw_reader *in = unpacking->in;
    in->at = bytes + tables;
    in->left = desc->size - tables - TW_CHECKSUM_SIZE;
    take_tables(unpacking);
    in->at = bytes + TW_PARCEL_HEADER_SIZE;
    in->left = tables - TW_PARCEL_HEADER_SIZE;
    const tkw_status status = take_cargo(unpacking);
    if (status) return undo_all(unpacking), status;

    tw_start_timers(unpacking);
    tw_start_members(unpacking);
    tw_start_actions(unpacking);
    if (unpacking->has_handles) tw_renew_handles(unpacking);
    for (uint32_t i = 0; arrived && i < unpacking->entities.count && unpacking->chosen[i]; i++)
        arrived[i] = unpacking->entities.at[i];
    tell_all(unpacking, desc);
    return TKW_OK;
}

tkw_status tw_read_parcel(tkw_world *world, const tkw_unpack_desc *desc, tkw_entity *arrived)
{
    size_t tables = 0;
    tkw_status status = check_parcel(world, desc->bytes, desc->size, &tables);
    if (status) return status;

    /* The readers of a save's values and names want only these of their image. */
    tw_image_glossary glossary = {0};
    tw_image image = {.allocator = world->allocator, .glossary = &glossary};
    tw_unpacking unpacking = {.world = world,
                              .in = &unpacking.decoder.in,
                              .decoder = {.in = {.loading = &unpacking.decoder.loading},
                                          .loading = {.world = world,
                                                      .image = &image,
                                                      .file_size = desc->size,
                                                      .version = TW_FORMAT_VERSION,
                                                      .skip_unknown = desc->skip_unknown},
                                          .adopts = desc->adopt_unknown}};
    tw_unknowns_init(&unpacking.decoder.loading.unknowns, world);
    status = unpack_all(&unpacking, desc, tables, arrived);
    release_unpacking(&unpacking);
    return status;
}
