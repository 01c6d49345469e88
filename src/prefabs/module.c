/* How prefabs take part in the world's life, and in reloading. */
#include "prefabs/lifetime.h"
#include "state/migrate.h"
#include "world/report.h"
#include "world/store.h"

static bool create(tkw_world *world)
{
    return (world->prefabs = tw_alloc_zeroed(&world->allocator, sizeof *world->prefabs)) != NULL;
}

static void release(tkw_world *world)
{
    tw_prefabs *prefabs = world->prefabs;
    if (!prefabs) return;
    tw_free_prefabs(world);
    TW_RELEASE(&world->allocator, prefabs->drafts);
    tw_free(&world->allocator, prefabs, sizeof *prefabs);
}

/* Its own value of a store, or NULL. */
static tw_supply *own_supply(const tw_prefab *prefab, const tw_store *store)
{
    for (uint32_t i = 0; i < prefab->supplies.count; i++)
        if (prefab->supplies.at[i].store == store && prefab->supplies.at[i].copy)
            return &prefab->supplies.at[i];
    return NULL;
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    tw_prefabs *prefabs = world->prefabs;
    TW_FOR_ROSTER (const tw_prefab, prefab, prefabs->all) {
        const tw_supply *supply = own_supply(prefab, store);
        if (!supply) continue;
        void *draft = TW_MAKE_ROOM(&world->allocator, prefabs->drafts)
                          ? tw_pool_take(&store->values, &world->allocator)
                          : NULL;
        const tkw_status status =
            draft ? tw_migrate(world, &world->allocator, store->type, draft,
                               &(tkw_old_value){old, supply->copy}, true, (tkw_entity){0, 0})
                  : tw_fail_memory(world, "tkw_register", store->type);
        if (status) return status;
        TW_PUSH(prefabs->drafts, draft);
    }
    return TKW_OK;
}

static void borrow_again(const tw_prefab *prefab, const tw_store *store)
{
    for (uint32_t i = 0; i < prefab->lenders.count; i++)
        if (prefab->lenders.at[i] && prefab->supplies.at[i].store == store)
            prefab->supplies.at[i].values = own_supply(prefab->lenders.at[i], store)->copy;
}

/* A lender was added before those that borrow from it, so it has its new value by their turn. */
static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    tw_prefabs *prefabs = world->prefabs;
    uint32_t used = 0;
    TW_FOR_ROSTER (const tw_prefab, prefab, prefabs->all) {
        if (kept) borrow_again(prefab, store);
        tw_supply *supply = used < prefabs->drafts.count ? own_supply(prefab, store) : NULL;
        if (!supply) continue;
        void *draft = prefabs->drafts.at[used++];
        tw_discard_copy(world, gone, kept ? supply->copy : draft);
        if (kept) supply->values = supply->copy = draft;
    }
    prefabs->drafts.count = 0;
}

const tw_module tw_prefab_module = {
    .create = create, .release = release, .redefining = redefining, .redefined = redefined};
