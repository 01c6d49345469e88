/* Setting a relation up, and its part in the world's life. */
#include "pairs/pairs.h"
#include "pairs/table_part.h"
#include "world/listen.h"
#include "world/report.h"
#include "world/store.h"

static const char register_call[] = "tkw_register";

static tkw_status make_side(tw_pairs *pairs, uint32_t end)
{
    tkw_world *world = pairs->world;
    tw_pair_side *side = &pairs->sides[end];
    if (end == TW_TARGET && pairs->store->type->symmetric) {
        side->tag = pairs->sides[TW_SOURCE].tag;
        return TKW_OK;
    }
    const tkw_type model = {.name = end == TW_SOURCE ? TW_SOURCE_TAG : TW_TARGET_TAG,
                            .local = pairs->store->local};
    tw_store *tag = tw_hidden_store(world, register_call, &model, pairs->store->type->name, NULL);
    if (!tag) return TKW_ERROR_MEMORY;
    tag->portable = true;
    *side = (tw_pair_side){
        pairs, end, tag, {TW_IS_GOING | TW_HEARS_LOCAL, tw_remove_pairs_at, side, NULL}};
    return tw_listen(world, tag, &side->on_going)
               ? TKW_OK
               : tw_fail_memory(world, register_call, pairs->store->type);
}

/* An earlier try may have run out of memory, and left it half made. NULL if this one does. */
static tw_pairs *find_or_list(tkw_world *world, tw_store *store)
{
    const tkw_allocator *allocator = &world->allocator;
    if (!world->pairing && !(world->pairing = tw_alloc_zeroed(allocator, sizeof *world->pairing)))
        return NULL;
    tw_pairing *pairing = world->pairing;
    tw_pairs *pairs = pairing->unfinished;
    while (pairs && pairs->store != store)
        pairs = pairs->next_unfinished;
    if (pairs || !(pairs = tw_alloc_zeroed(allocator, sizeof *pairs))) return pairs;
    *pairs = (tw_pairs){.world = world, .store = store, .next_unfinished = pairing->unfinished};
    return pairing->unfinished = pairs;
}

static tkw_status store_added(tkw_world *world, tw_store *store)
{
    if (!store->type->relation || store->pairs) return TKW_OK;
    tw_pairs *pairs = find_or_list(world, store);
    if (!pairs) return tw_fail_memory(world, register_call, store->type);
    tkw_status status = TKW_OK;
    for (uint32_t end = 0; end < 2 && !status; end++)
        status = make_side(pairs, end);
    if (status) return status;
    tw_pairing *pairing = world->pairing;
    if (TW_MAKE_ROOM(&world->allocator, pairing->all))
        pairs->part =
            tw_shared_part_create(world, tw_pairs_part_for(store), NULL, store->type->name);
    if (!tw_part_on_side(world, pairs->part, store->local))
        return tw_fail_memory(world, register_call, store->type);

    tw_pairs **link = &pairing->unfinished;
    while (*link != pairs)
        link = &(*link)->next_unfinished;
    *link = pairs->next_unfinished;
    TW_PUSH(pairing->all, pairs);
    pairs->part->portable = !store->local;
    pairs->table = pairs->part->state;
    tw_set_up_table(pairs->table, store);
    store->pairs = pairs;
    store->sources = pairs->sides[TW_SOURCE].tag;
    tw_switch_module(world, &tw_lent_pairs_module, true);
    return TKW_OK;
}

/* It cannot know how many pairs an image has, but each has a slot. */
static tkw_status restoring(tkw_world *world, const tw_image *image)
{
    size_t most = 0;
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++) {
        const tw_pairs *pairs = world->pairing->all.at[i];
        const uint32_t part = tw_image_part_like(image, pairs->part);
        if (!pairs->store->type->destroys_source || part == TW_NO_BIT) continue;
        const tw_kept_part *kept = tw_tree_get(&image->states, part);
        most += kept ? kept->sections[0].count
                     : ((const tw_pair_table *)tw_image_state(image, pairs->part))->count;
    }
    return !most || tw_reserve_dependents(world, most) ? TKW_OK : TKW_ERROR_MEMORY;
}

/* A table that the image lacks has been made zeros. */
static void restored(tkw_world *world, const tw_image *image)
{
    (void)image;
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++)
        tw_set_up_table(world->pairing->all.at[i]->table, world->pairing->all.at[i]->store);
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; world->pairing && i < world->pairing->all.count; i++)
        tw_pair_table_trim(world->pairing->all.at[i]->table, allocator);
}

static void release(tkw_world *world)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_pairing *pairing = world->pairing;
    if (!pairing) return;
    for (uint32_t i = 0; i < pairing->all.count; i++) {
        TW_RELEASE(allocator, pairing->all.at[i]->lent);
        tw_free(allocator, pairing->all.at[i], sizeof(tw_pairs));
    }
    for (tw_pairs *pairs; (pairs = pairing->unfinished); tw_free(allocator, pairs, sizeof *pairs))
        pairing->unfinished = pairs->next_unfinished;
    TW_RELEASE(allocator, pairing->all);
    TW_RELEASE(allocator, pairing->dependents);
    tw_free(allocator, pairing, sizeof *pairing);
}

const tw_module tw_pair_module = {.release = release,
                                  .trim = trim,
                                  .store_added = store_added,
                                  .cloned = tw_clone_pairs,
                                  .make_named = tw_name_pairs,
                                  .check = tw_check_pairs,
                                  .restoring = restoring,
                                  .restored = restored,
                                  .extract = tw_extract_pairs,
                                  .merge = tw_merge_pairs,
                                  .redefining = tw_pairs_redefining,
                                  .redefined = tw_pairs_redefined};
