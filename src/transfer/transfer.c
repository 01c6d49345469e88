/* The public calls: their arguments, their buffers and their errors. */
#include <stdio.h>

#include "state/migrate.h"
#include "transfer/unpacking.h"
#include "world/report.h"
#include "world/store.h"

/* Until end_call, messages begin with the call and go to its error, if it has one. */
static tkw_status begin_call(tkw_world *world, const char *call, tkw_error *error,
                             tkw_error **outer)
{
    if (error) *error = (tkw_error){0};
    const tkw_status status = tw_refuse_in_callback(world, call);
    if (!status) {
        *outer = tkw_divert_errors(world, error);
        world->subject = call;
    } else if (error) {
        error->status = status;
        (void)snprintf(error->message, sizeof error->message, "%s: refused inside a callback",
                       call);
    }
    return status;
}

static tkw_status end_call(tkw_world *world, tkw_error *outer, tkw_status status)
{
    tkw_divert_errors(world, outer);
    world->subject = NULL;
    return status;
}

static tkw_status pack_into_buffer(tkw_world *world, const tkw_pack_desc *desc)
{
    if (!desc || !desc->buffer || (desc->count && !desc->entities))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "give a .buffer, and with a .count the .entities");
    tkw_buffer *buffer = desc->buffer;
    if (!buffer->bytes) *buffer = (tkw_buffer){.allocator = world->allocator};
    tw_packing packing = {
        .world = world,
        .out = {.allocator = &buffer->allocator,
                .bytes = {.at = (unsigned char *)buffer->bytes, .room = (uint32_t)buffer->room}}};
    const tkw_status status = tw_write_parcel(&packing, desc);
    buffer->bytes = (char *)packing.out.bytes.at;
    buffer->size = status ? 0 : packing.out.bytes.count;
    buffer->room = packing.out.bytes.room;
    if (!status && !desc->keep) tw_depart(&packing);
    tw_packing_release(&packing);
    return status;
}

tkw_status tkw_pack(tkw_world *world, const tkw_pack_desc *desc, tkw_error *error)
{
    if (desc && desc->buffer) desc->buffer->size = 0;
    tkw_error *outer = NULL;
    const tkw_status status = begin_call(world, "tkw_pack", error, &outer);
    return status ? status : end_call(world, outer, pack_into_buffer(world, desc));
}

tkw_status tkw_unpack(tkw_world *world, const tkw_unpack_desc *desc, tkw_error *error)
{
    tkw_error *outer = NULL;
    const tkw_status status = begin_call(world, "tkw_unpack", error, &outer);
    if (status) return status;
    return end_call(world, outer,
                    desc && (desc->bytes || !desc->size)
                        ? tw_read_parcel(world, desc, NULL)
                        : tw_fail(world, TKW_ERROR_ARGUMENT, "give the parcel's .bytes"));
}

/* The library's own types are made when the parcel names them. */
static tkw_status register_packed_types(const tw_packing *packing, tkw_world *to)
{
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < packing->stores.count && !status; i++) {
        const tkw_type *type = packing->stores.at[i]->type;
        tw_store *store;
        if (!tw_after_prefix(type->name, "tkw.") && !tw_store_known_as(to, type->name) &&
            !packing->stores.at[i]->definition->adopted)
            status = tw_store_like(to, "registering", type, &store);
    }
    return status;
}

/* The packing numbers the entities, so one that is listed twice gets the same handle twice. */
static tkw_status deliver_parcel(const tw_packing *packing, tkw_world *to,
                                 const tkw_pack_desc *desc, tkw_entity *arrived)
{
    const size_t size =
        ((size_t)packing->chosen + 1) * sizeof(tkw_entity) + desc->count * sizeof(uint32_t);
    tkw_entity *handles = tw_alloc(&to->allocator, size);
    if (!handles) return tw_fail(to, TKW_ERROR_MEMORY, "out of memory; nothing was changed");
    uint32_t *numbers = (void *)(handles + packing->chosen + 1);
    for (size_t i = 0; i < desc->count; i++)
        numbers[i] = tw_packed_number(packing, desc->entities[i]);
    const tkw_unpack_desc parcel = {
        .bytes = packing->out.bytes.at, .size = packing->out.bytes.count, .adopt_unknown = true};
    tkw_status status = register_packed_types(packing, to);
    if (!status) status = tw_read_parcel(to, &parcel, handles + 1);
    for (size_t i = 0; arrived && !status && i < desc->count; i++)
        arrived[i] = handles[numbers[i]];
    tw_free(&to->allocator, handles, size);
    return status;
}

static tkw_status move_across(tkw_world *from, tkw_world *to, const tkw_pack_desc *desc,
                              tkw_entity *arrived)
{
    tw_packing packing = {.world = from, .out.allocator = &from->allocator};
    tkw_status status = tw_write_parcel(&packing, desc);
    if (!status) {
        from->callbacks++; /* so that the other world's callbacks cannot step or free this one */
        status = deliver_parcel(&packing, to, desc, arrived);
        from->callbacks--;
    }
    if (!status) tw_depart(&packing);
    TW_RELEASE(&from->allocator, packing.out.bytes);
    tw_packing_release(&packing);
    return status;
}

tkw_status tkw_transfer(tkw_world *from, tkw_world *to, const tkw_entity *entities, size_t count,
                        tkw_entity *arrived, tkw_error *error)
{
    static const char call[] = "tkw_transfer";
    tkw_error *outer[2] = {NULL, NULL};
    tkw_status status = begin_call(from, call, error, &outer[0]);
    if (status) return status;
    if (!to || to == from || (count && !entities)) {
        status = tw_fail(from, TKW_ERROR_ARGUMENT, "give another world, and the entities");
    } else if (!(status = begin_call(to, call, error, &outer[1]))) {
        const tkw_pack_desc desc = {.entities = entities, .count = count};
        status = end_call(to, outer[1], move_across(from, to, &desc, arrived));
    }
    return end_call(from, outer[0], status);
}

bool tkw_transferring(const tkw_world *world)
{
    return world->transferring;
}
