/* How a feature of the library takes part in restoring and loading, beyond having parts and hidden
 * components. src/persist knows the features only through this. Any member may be NULL. */
#ifndef TW_WORLD_MODULE_H
#define TW_WORLD_MODULE_H

#include "world/image.h"

/* What a merge has made. */
typedef struct tw_merging {
    const tw_image *image;
    const tkw_entity *handles; /* by index in the image; no entity for none */
    bool finished;             /* every component is in place, and its hooks have run */
} tw_merging;

typedef struct tw_module {
    /* An image names a store, a part or a callback of the library's that the world lacks. The
     * module whose it is makes it, or finds it renamed, and points *name at its present name; or at
     * NULL, if nothing is lost without it. Any other returns TKW_ERROR_NAME, and logs nothing.
     * `store` is a part's type, if it has one. */
    tkw_status (*revive)(tkw_world *world, const char **name, tw_store *store);

    /* For an image from a file, which may be forged: refuses, with tw_fail_damaged, whatever could
     * later crash or hang. It may mend the image, and add to it with its allocator. A part that the
     * image lacks will be zeros, unless it is .lasting. */
    tkw_status (*check)(tkw_world *world, tw_image *image);

    /* One of these ends each restore or load: the first once the image is in place, and the second
     * after a failure. Neither may fail or run a callback. */
    void (*restored)(tkw_world *world, const tw_image *image);
    void (*abandoned)(tkw_world *world);

    /* For saving some entities, the first adds to `chosen`, which has them by index, those that
     * must go with them. The second takes the rest out of the image's lists. `handles` has, by
     * index, what each is about to become, which the second must apply to its own .portable parts.
     */
    void (*choose)(tkw_world *world, uint64_t *chosen);
    void (*extract)(const tkw_world *world, tw_image *image, const tkw_entity *handles);

    /* Brings over what its .portable stores hold. It is called before the hooks run, and after. */
    tkw_status (*merge)(tkw_world *world, const tw_merging *merging);

    /* A reload has given a store another type, and will now load its values. The first may refuse,
     * and logs why. The second always follows, with the store's final type in place, which is the
     * new one if `kept`. `gone` has the other type and its pools, and is about to be freed. */
    tkw_status (*redefining)(tkw_world *world, tw_store *store, const tkw_type *old);
    void (*redefined)(tkw_world *world, tw_store *store, tw_store *gone, bool kept);
} tw_module;

#define TW_FOR_MODULES(module, world, hook)                                               \
    for (const tw_module *const *at_ = (world)->modules, *module; (module = *at_); at_++) \
        if (module->hook)

/* Asks each module in turn. TKW_ERROR_NAME is not logged. */
tkw_status tw_revive(tkw_world *world, const char **name, tw_store *store);

/* What follows `prefix` in `text`, or NULL. */
static inline const char *tw_after_prefix(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Logs TKW_ERROR_DATA. `what` finishes "the save is damaged: ". */
TW_COLD tkw_status tw_fail_damaged(tkw_world *world, const char *what);

#endif
