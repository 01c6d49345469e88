/* Modules: how a feature takes part in the work of the folders that it is built on, which know
 * nothing of it. This is the only way in which a folder calls one above it. */
#ifndef TW_WORLD_MODULE_H
#define TW_WORLD_MODULE_H

#include "world/world.h"

struct tkw_snapshot;
struct tw_bulk;
struct tw_merging;
struct tw_prefab;
struct tw_rounds;
struct tw_system;

/* One feature's table of hooks. Any may be NULL. A hook is called in each module that has it, in
 * the order in which src/assembly lists them. Those that return a status stop at a failure. */
typedef struct tw_module {
    /* ---- The world's life ---- */

    /* False if memory runs out. */
    bool (*create)(tkw_world *world);

    /* The world is about to be freed, and its entities destroyed. It may run callbacks. */
    void (*closing)(tkw_world *world);

    /* Called from the last module to the first, even if `create` was not. */
    void (*release)(tkw_world *world);

    /* For tkw_trim: frees what it keeps only for reuse, and changes no simulation state. No
     * callback is running. `allocator` is the world's, but counts the bytes, and holds only for the
     * call. */
    void (*trim)(tkw_world *world, const tkw_allocator *allocator);

    /* ---- Storage ---- */

    /* Before tkw_register looks a type up. */
    tkw_status (*registering)(tkw_world *world, const tkw_type *type);

    /* The program names a type that a load has adopted. Unless it fails, and logs why, the store
     * can then be read with `type`. It may come in a batch. */
    tkw_status (*claiming)(tkw_world *world, const char *call, tw_store *store,
                           const tkw_type *type);

    /* For a new store. After a failure it is called again. */
    tkw_status (*store_added)(tkw_world *world, tw_store *store);

    /* Puts the components of a bulk spawn in an order that gives each what it needs, or refuses. */
    tkw_status (*order_supplies)(tkw_world *world, const struct tw_bulk *bulk);

    /* The first thing in destroying an entity. */
    void (*dying)(tkw_world *world, tkw_entity entity);

    /* A clone has its components. After a failure, it is destroyed. */
    tkw_status (*cloned)(tkw_world *world, tkw_entity original, tkw_entity clone);

    /* Marks are about to be read, so it must mark whatever may have been written unseen. */
    void (*reading_marks)(tkw_world *world);

    /* ---- Systems and steps ---- */

    /* A system with .search has its .filter from the rest of its descriptor; this adds to it. */
    tkw_status (*searching)(tkw_world *world, struct tw_system *system);

    tkw_status (*system_added)(tkw_world *world, struct tw_system *system);

    /* It may come more than once, or after `system_added` has failed. */
    void (*system_removed)(tkw_world *world, const struct tw_system *system);

    /* Before each callback of a system that has .injects set. */
    void (*inject)(const struct tw_system *system);

    /* No callback is running, so what has been removed can be freed. */
    void (*sweep)(tkw_world *world);

    /* In a step, before the first phase. A trace shows it under the module's name. */
    void (*clocks_moved)(tkw_world *world);

    /* In each round of a boundary, which is of the side that is running. False if memory ran out.
     */
    bool (*boundary)(tkw_world *world, const struct tw_rounds *rounds);

    /* After a system's turn, or with NULL after callbacks that are no system's. While a module has
     * this hook, each batch system gets a pass of its own. On the local side, one with NULL comes
     * first. */
    void (*turn_ended)(tkw_world *world, const char *system);

    /* A step has ended, and the history has it. It comes once for both runs of a sync test's step,
     * and may run callbacks. */
    void (*step_ended)(tkw_world *world);

    /* The smallest step that reaches something that it waits for, or TKW_NEVER. */
    tkw_time (*until_due)(tkw_world *world);

    /* Whether it has work in every step, as things stand. */
    bool (*wants_every_step)(const tkw_world *world);

    /* ---- Events and prefabs ---- */

    /* An event is being delivered. It must run no callback. */
    void (*event_delivered)(tkw_world *world, const tw_store *event, tkw_entity target);
    bool (*awaits_events)(const tkw_world *world); /* whether event_delivered may do anything */

    /* A prefab is being added that has actions of its own. `prefab_freed` follows even a failure.
     */
    tkw_status (*prefab_added)(tkw_world *world, const char *call, struct tw_prefab *prefab);
    void (*prefab_freed)(tkw_world *world, struct tw_prefab *prefab);

    /* Instances of a prefab with actions have their components, but no children yet. */
    tkw_status (*instantiated)(tkw_world *world, const char *call, const struct tw_prefab *prefab,
                               const tkw_entity *entities, size_t count);

    /* ---- Restoring and loading ---- */

    /* The world is about to be saved, so what has ended should be dropped. */
    void (*saving)(tkw_world *world);

    /* An image names a store, a part or a callback of the library's that the world lacks. The
     * module whose it is makes it, or finds it renamed, and points *name at its present name; or at
     * NULL, if nothing is lost without it. Any other returns TKW_ERROR_NAME, and logs nothing.
     * `store` is a part's type, if it has one. */
    tkw_status (*make_named)(tkw_world *world, const char **name, tw_store *store);

    /* For an image from a file, which may be forged: refuses, with tw_fail_damaged, whatever could
     * later crash or hang. It may mend the image, and add to it with its allocator. A part that the
     * image lacks will be zeros, unless it is .lasting. */
    tkw_status (*check)(tkw_world *world, struct tkw_snapshot *image);

    /* An image is about to be put in place. It may take memory, and logs nothing. */
    tkw_status (*restoring)(tkw_world *world, const struct tkw_snapshot *image);

    /* One of these ends each restore or load: the first once the image is in place, and the second
     * after a failure. Neither may fail or run a callback. */
    void (*restored)(tkw_world *world, const struct tkw_snapshot *image);
    void (*abandoned)(tkw_world *world);

    /* After tkw_end_replay, which may be called inside a callback. It may run callbacks. */
    void (*replay_ended)(tkw_world *world);

    /* The last thing in a tkw_load that has replaced the world's state. It may run callbacks. */
    void (*loaded)(tkw_world *world);

    /* For saving some entities: adds to `chosen`, which has them by index, those that must go with
     * them. */
    void (*choose)(tkw_world *world, uint64_t *chosen);

    /* Takes the entities that were not chosen out of the image's lists. `handles` has, by index,
     * what each is about to become, which it must apply to its own .portable parts. */
    void (*extract)(const tkw_world *world, struct tkw_snapshot *image, const tkw_entity *handles);

    /* Brings over what its .portable stores hold. It is called before the hooks run, and after. */
    tkw_status (*merge)(tkw_world *world, const struct tw_merging *merging);

    /* ---- Reloading ---- */

    /* The old code is still there, and whatever holds its hooks must be freed now. */
    void (*reloading)(tkw_world *world);

    /* A store has been given another type, and its values will now be loaded. It may refuse, and
     * logs why. */
    tkw_status (*redefining)(tkw_world *world, tw_store *store, const tkw_type *old);

    /* Always follows that, with the store's final type in place, which is the new one if `kept`.
     * `gone` has the other type and its pools, and is about to be freed. */
    void (*redefined)(tkw_world *world, tw_store *store, tw_store *gone, bool kept);

    /* Only hooks come before this. */
    const char *name;
    bool starts_off; /* it is passed over until tw_switch_module turns it on */
} tw_module;

#define TW_HOOK_NUMBER(hook) (offsetof(tw_module, hook) / sizeof(void (*)(void)))
_Static_assert(TW_HOOK_NUMBER(name) <= TW_MOST_HOOKS, "the world has a set for each hook");

/* A bit for each module that is on, and has the hook. */
#define TW_MODULES_WITH(world, hook) ((world)->modules_with[TW_HOOK_NUMBER(hook)])

#define TW_FOR_MODULES(module, world, hook)                                          \
    for (uint32_t left_ = TW_MODULES_WITH(world, hook); left_; left_ &= left_ - 1)   \
        for (const tw_module *module = (world)->modules[tw_lowest(left_)]; (module); \
             (module) = NULL)

/* Calls a hook that returns nothing. */
#define TW_CALL_HOOK(world, hook, ...)      \
    do {                                    \
        TW_FOR_MODULES (each_, world, hook) \
            each_->hook(__VA_ARGS__);       \
    } while (0)

/* Calls one that returns a status, for as long as `status` is TKW_OK. */
#define TW_TRY_HOOK(status, world, hook, ...)                   \
    do {                                                        \
        TW_FOR_MODULES (each_, world, hook)                     \
            if (!(status)) (status) = each_->hook(__VA_ARGS__); \
    } while (0)

/* Gives a new world its modules. The list ends at NULL, and has at most 32. */
void tw_use_modules(tkw_world *world, const tw_module *const *modules);

/* Turns one that has a name on or off, so that a feature costs a step nothing until it is used. */
void tw_switch_module(tkw_world *world, const tw_module *module, bool on);

#endif
