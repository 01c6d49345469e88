/* Saves: all simulation state, or some entities, in a file or in memory. See docs/saves.md.
 *
 * A program loads into a world that it has set up as usual: its types registered, and its systems,
 * clocks, parts and callbacks added. To save or load from a callback, use tkw_after_step.
 * Paths are UTF-8.
 */
#ifndef TICKWORK_SAVE_H
#define TICKWORK_SAVE_H

#include <tickwork/query.h>

/* The eight bytes that every save begins with. */
#define TKW_SAVE_MAGIC "\x89TKW\r\n\x1a\n"

/* Saves all simulation state to a file. It is written beside `path`, flushed and renamed, so a
 * failure leaves the old file whole. `error` may be NULL. Inside a callback other than that of
 * tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_save(tkw_world *world, const char *path, tkw_error *error);

/* Replaces the world's state with a file's, as a restore does. After a failure the world is as it
 * was. `error` may be NULL. Inside a callback other than that of tkw_after_step, and
 * in a batch: refused. */
TKW_API tkw_status tkw_load(tkw_world *world, const char *path, tkw_error *error);

/* What tkw_save_with saves, and where to. */
typedef struct tkw_save_desc {
    const char *path; /* set .path or .buffer */
    tkw_buffer *buffer;

    /* With .query or .entities, only the entities that match or are listed are saved, and their
     * descendants: their components, names and groups, and the relations among them. A reference to
     * any other becomes no entity. Time, deadlines, timers, actions and services are left out. */
    const tkw_query *query;
    const tkw_entity *entities;
    size_t count;

    bool
        shared_only; /* leave out even the local types that are .saved, as a save for a peer must */
} tkw_save_desc;

/* As tkw_save, but it can save to a buffer, and can save only some entities. Inside a callback
 * other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_save_with(tkw_world *world, const tkw_save_desc *desc, tkw_error *error);

/* What tkw_load_with loads, and how. */
typedef struct tkw_load_desc {
    const char *path; /* or the bytes of a save */
    const void *bytes;
    size_t size;

    /* Leave out the components, systems, services and the like that this program does not have.
     * Otherwise they are TKW_ERROR_NAME. */
    bool skip_unknown;

    /* Add the save's entities to the world, in place of replacing it. They get new handles, their
     * references follow, and as for clones their hooks run and their systems are told. A name that
     * is taken is left off. `merged` is then called for each, in the order of their old indices. */
    bool merge;
    void (*merged)(tkw_ctx *ctx, tkw_entity entity);
    void *user;

    /* Keep the values of the types that this program has not named yet, as the save describes them.
     * Each is migrated when the program first names it. It goes before .skip_unknown. */
    bool adopt_unknown;

    /* Open the save to look at it, whichever program wrote it. Its types are adopted, local ones
     * too, and the world keeps a copy of each of its parts for tkw_saved_parts. While one of those
     * is not .loaded, a save of the whole world is refused. It does not go with .merge. */
    bool keep_unknown;

    /* The save is of this same run, as one from a peer is, so treat it as tkw_snapshot_restore
     * would. Local values stay with their entities, the save's own are left out, and the steps that
     * it undoes are then replayed ones. */
    bool as_restore;
} tkw_load_desc;

/* As tkw_load, but it can load from memory, leave out what is unknown, and merge. Inside a callback
 * other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_load_with(tkw_world *world, const tkw_load_desc *desc, tkw_error *error);

/* One part of a save: a service, a system's state or deadlines, the timers, the actions, a
 * relation's pairs, or a program's own part. docs/formats.md has their names and contents. */
typedef struct tkw_saved_part {
    const char *name;
    const void *bytes; /* its contents in the file */
    size_t size;
    const tkw_type *type; /* if it is one described value, as a service is; otherwise NULL */
    const void *value;    /* that value */
    uint64_t hash;        /* for comparing it with the same part of another save. Zero: empty */
    bool loaded;          /* the world has all of it as its own state too */
} tkw_saved_part;

/* Lists the parts of the save that was last loaded, in order of name, if that load had
 * .keep_unknown. They are as the file had them, whatever the world has done since. Writes up to
 * `most`, which hold until the next load or reload, and returns how many there are.
 * In a batch: allowed. */
TKW_API size_t tkw_saved_parts(const tkw_world *world, tkw_saved_part *parts, size_t most);

/* For hot reload. It calls `define`, in which a type, a system, a prefab or a named callback
 * replaces the one of the same name. tkw_register then migrates the live values, as a load would; a
 * system keeps its members, state and deadlines, and may change only its callbacks and .user. Keep
 * the old code loaded until this returns, and free older snapshots first. Returns the first
 * failure. Inside a callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_reload(tkw_world *world, void (*define)(tkw_world *world, void *user),
                              void *user);

/* Takes a plugin's code out of the world, so that it can be unloaded; see docs/plugins.md. `owns`
 * says whether an address lies in the plugin. Its systems, observers, listeners, resources and
 * parts are removed, and its hooks and named callbacks do nothing from then on. Entities and their
 * values stay. It counts as a tkw_reload. After a failure, keep the plugin loaded. Inside any
 * callback, and in a batch: refused. */
TKW_API tkw_status tkw_unload(tkw_world *world, bool (*owns)(const void *address, void *user),
                              void *user);

#endif
