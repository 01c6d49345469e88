#include "prefabs/lifetime.h"

#include "base/hash.h"
#include "prefabs/pairs.h"
#include "world/report.h"
#include "world/store.h"

static size_t prefab_name_size(const char *text)
{
    return sizeof(tw_prefab_name) + strlen(text) + 1;
}

/* NULL if memory runs out. */
static tw_prefab_name *use_name(tkw_world *world, const char *text)
{
    tw_map *names = &world->prefabs->names;
    tw_prefab_name *name = tw_map_get(names, tw_hash_name(text));
    if (!name) {
        if (!tw_map_reserve(names, &world->allocator, 1) ||
            !(name = tw_alloc_zeroed(&world->allocator, prefab_name_size(text))))
            return NULL;
        memcpy(name->text, text, strlen(text) + 1);
        tw_map_put(names, tw_hash_name(text))->pointer = name;
    }
    name->users++;
    return name;
}

static void stop_using_name(tkw_world *world, tw_prefab_name *name)
{
    if (--name->users || atomic_load(&name->shown)) return;
    tw_map_erase(&world->prefabs->names, tw_hash_name(name->text));
    tw_free(&world->allocator, name, prefab_name_size(name->text));
}

tw_prefab *tw_prefab_create(tkw_world *world, const char *name)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_prefabs *prefabs = world->prefabs;
    if (!tw_roster_reserve(&prefabs->all.roster, allocator, 1) ||
        (prefabs->open_marks && !TW_MAKE_ROOM(allocator, prefabs->additions)))
        return NULL;
    tw_prefab *prefab = tw_alloc(allocator, sizeof *prefab);
    tw_prefab_name *shared = prefab ? use_name(world, name) : NULL;
    if (!shared) return tw_free(allocator, prefab, sizeof *prefab), NULL;
    *prefab = (tw_prefab){
        .name = shared->text, .shared_name = shared, .levels = 1, .entities = 1, .holds = 1};
    tw_roster_add(&prefabs->all.roster, prefab);
    return prefab;
}

static void free_prefab(tkw_world *world, tw_prefab *prefab)
{
    for (uint32_t i = 0; i < prefab->supplies.count; i++)
        tw_discard_copy(world, prefab->supplies.at[i].store, prefab->supplies.at[i].copy);
    tw_release_prefab_pairs(world, prefab);
    TW_RELEASE(&world->allocator, prefab->supplies);
    TW_RELEASE(&world->allocator, prefab->lenders);
    TW_RELEASE(&world->allocator, prefab->children);
    TW_CALL_HOOK(world, prefab_freed, world, prefab);
    stop_using_name(world, prefab->shared_name);
    tw_roster_remove(&world->prefabs->all.roster, prefab);
    tw_free(&world->allocator, prefab, sizeof *prefab);
}

static bool is_wanted_whole(tw_prefab *prefab)
{
    return prefab->holds || atomic_load(&prefab->shown);
}

void tw_end_loan(tkw_world *world, tw_prefab **lender)
{
    if (*lender && !--(*lender)->loans && !is_wanted_whole(*lender)) free_prefab(world, *lender);
    *lender = NULL;
}

/* It recurses once for each level, of which there are at most TW_PREFAB_LEVELS. */
void tw_let_go_of_others(tkw_world *world, tw_prefab *prefab)
{
    while (prefab->children.count)
        tw_drop_prefab(world, prefab->children.at[--prefab->children.count]);
    while (prefab->lenders.count)
        tw_end_loan(world, &prefab->lenders.at[--prefab->lenders.count]);
    tw_end_loan(world, &prefab->script_lender);
}

void tw_drop_prefab(tkw_world *world, tw_prefab *prefab)
{
    if (!prefab || --prefab->holds || is_wanted_whole(prefab)) return;

    /* A child that goes may be the last to borrow from it, and must not free it meanwhile. */
    tw_borrow_from(prefab);
    tw_let_go_of_others(world, prefab);
    tw_end_loan(world, &prefab);
}

void tw_publish_prefab(tkw_world *world, tw_prefab *prefab)
{
    tw_prefab *replaced = prefab->shared_name->current;
    prefab->shared_name->current = prefab;
    if (world->prefabs->open_marks)
        TW_PUSH(world->prefabs->additions, ((tw_addition){prefab, replaced}));
    else
        tw_drop_prefab(world, replaced);
}

size_t tkw_prefabs_mark(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_prefabs_mark")) return 0;
    world->prefabs->open_marks++;
    return world->prefabs->additions.count;
}

static bool may_close_mark(tkw_world *world, const char *call)
{
    if (tkw_refuse_in_batch(world, call)) return false;
    if (!world->prefabs->open_marks)
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s: no mark is open; call tkw_prefabs_mark first",
                call);
    return world->prefabs->open_marks != 0;
}

/* What was replaced is needed for as long as an outer mark could still be reverted. */
static void close_mark(tkw_world *world)
{
    tw_prefabs *prefabs = world->prefabs;
    if (--prefabs->open_marks) return;
    while (prefabs->additions.count)
        tw_drop_prefab(world, prefabs->additions.at[--prefabs->additions.count].replaced);
}

void tkw_prefabs_keep(tkw_world *world)
{
    if (may_close_mark(world, "tkw_prefabs_keep")) close_mark(world);
}

void tkw_prefabs_revert(tkw_world *world, size_t mark)
{
    if (!may_close_mark(world, "tkw_prefabs_revert")) return;
    tw_prefabs *prefabs = world->prefabs;
    while (prefabs->additions.count > mark) {
        const tw_addition addition = prefabs->additions.at[--prefabs->additions.count];
        addition.added->shared_name->current = addition.replaced;
        tw_drop_prefab(world, addition.added);
    }
    close_mark(world);
}

void tw_free_prefabs(tkw_world *world)
{
    tw_prefabs *prefabs = world->prefabs;
    while (prefabs->all.count)
        free_prefab(world, prefabs->all.at[prefabs->all.count - 1]);
    for (uint32_t at = 0; prefabs->names.slots && at <= prefabs->names.mask; at++) {
        tw_prefab_name *name = prefabs->names.slots[at].pointer;
        if (name) tw_free(&world->allocator, name, prefab_name_size(name->text));
    }
    tw_map_release(&prefabs->names, &world->allocator);
    tw_roster_release(&prefabs->all.roster, &world->allocator);
    TW_RELEASE(&world->allocator, prefabs->additions);
}
