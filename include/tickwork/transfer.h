/* Moving entities between worlds whole, and identities that last across worlds.
 * See docs/transfer.md.
 *
 * An entity moves with its descendants. They keep their shared components, names, groups, roles and
 * identities, their deadlines, timers and actions with the time that each has left, and the
 * references, lists and pairs among them. They get new handles. A *parcel* is all that as bytes.
 */
#ifndef TICKWORK_TRANSFER_H
#define TICKWORK_TRANSFER_H

#include <tickwork/query.h>

/* The highest origin that a world can have. */
#define TKW_MAX_ORIGIN 0xffffff

/* Sets the number that goes into each identity that the world gives from now on. Worlds that give
 * identities and exchange entities need different origins. It begins as zero, and is simulation
 * state. In a batch: refused. */
TKW_API tkw_status tkw_set_origin(tkw_world *world, uint32_t origin);

/* Gives a shared entity an identity, unless it has one, and returns it. That is a number which
 * stays with the entity in every world that it moves to. A clone or a merged copy does not get it.
 * Returns zero on failure. In a batch: refused. */
TKW_API uint64_t tkw_identify(tkw_world *world, tkw_entity entity);

/* An entity's identity. Zero if it has none, or is dead. In a batch: allowed. */
TKW_API uint64_t tkw_identity(const tkw_world *world, tkw_entity entity);

/* The entity of this world that has an identity, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_identified(const tkw_world *world, uint64_t identity);

/* Moves entities, with their descendants, to another world. Their types are registered there if
 * need be. `arrived` gets the new handle of each of the `count`, and may be `entities` itself or
 * NULL. After a failure both worlds are as they were. `error` may be NULL. Inside a callback of
 * either world other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_transfer(tkw_world *from, tkw_world *to, const tkw_entity *entities,
                                size_t count, tkw_entity *arrived, tkw_error *error);

/* What tkw_pack puts in a parcel. */
typedef struct tkw_pack_desc {
    tkw_buffer *buffer; /* receives the parcel */

    /* The entities that are listed, then those that match .query unless that is NULL, and the
     * descendants of both. */
    const tkw_entity *entities;
    size_t count;
    const tkw_query *query;

    bool keep; /* leave them in the world too. Otherwise they depart, once the parcel is whole */
} tkw_pack_desc;

/* Takes entities out of a world, as a parcel. After a failure the world is as it was. `error` may
 * be NULL. Inside a callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_pack(tkw_world *world, const tkw_pack_desc *desc, tkw_error *error);

/* Which parcel tkw_unpack opens, and how. */
typedef struct tkw_unpack_desc {
    const void *bytes;
    size_t size;

    /* As in a tkw_load_desc: what to do about what this program does not have. */
    bool skip_unknown, adopt_unknown;

    /* Called last, for each entity that was listed or matched, in that order. It may be NULL. */
    void (*arrived)(tkw_ctx *ctx, tkw_entity entity);
    void *user;
} tkw_unpack_desc;

/* Adds a parcel's entities to a world, and migrates their values as a load does. A name or an
 * identity that the world has already is TKW_ERROR_NAME. After a failure the world is as it was,
 * and no callback has run. `error` may be NULL. Inside a callback other than that of
 * tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_unpack(tkw_world *world, const tkw_unpack_desc *desc, tkw_error *error);

/* Whether entities are departing from this world or arriving in it. A hook, an observer, `inserted`
 * or `removed` can thus tell a move from a birth or a death. In a batch: allowed. */
TKW_API bool tkw_transferring(const tkw_world *world);

#endif
