/* Local entities and local columns.
 *
 * Local entities lie in the first TW_LOCAL_PAGES pages, which are in none of the world's sets of
 * pages, and they never move. A local column is one in such a page, or one of a local type. It is
 * on its page's list of .locals and not among its .columns. So settling, images and the hash, which
 * go by those sets and by .columns, never meet either. */
#ifndef TW_WORLD_LOCAL_H
#define TW_WORLD_LOCAL_H

#include "world/world.h"

/* No entity on failure, which is logged. It tells no watcher. */
tkw_entity tw_make_local_entity(tkw_world *world, const char *call);

/* For one whose values have been torn down. */
void tw_end_local_entity(tkw_world *world, tkw_entity entity);

/* Lets the rows of those that have ended be used again. No queue may hold a change meanwhile. */
void tw_reuse_local_rows(tkw_world *world);

/* Those of a word's rows, in a local page, whose entities were among the first `spawns`. */
uint64_t tw_older_local_rows(const tkw_world *world, const tw_page *page, uint32_t word,
                             uint64_t rows, uint64_t spawns);

static inline void tw_note_untidy(tkw_world *world, uint32_t page)
{
    tw_set(world->locals.untidy.at, page);
    world->locals.has_untidy = true;
}

/* Frees the local columns that have emptied, and gives the rest the shape that suits them. It moves
 * values, so it is for settling only. */
void tw_tidy_locals(tkw_world *world);

/* Puts a column on a page's list, and in its store, whose tables must reach the page. */
void tw_list_local_column(tw_page *page, tw_column *column);

/* Frees a page's local columns, with their cells' values but not what those own. With
 * `keep_stable`, stable values are left, because other cells point to them. */
void tw_free_local_columns(tkw_world *world, tw_page *page, bool keep_stable);

void tw_locals_release(tkw_world *world);

#endif
