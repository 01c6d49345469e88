/* Homes, and the census that decides which sets of components deserve one. */
#ifndef TW_WORLD_HOME_H
#define TW_WORLD_HOME_H

#include "world/world.h"

/* A set gets a home of its own at this many entities, and loses it below the second count. */
enum { TW_FOUNDING_COUNT = 32, TW_DISSOLVING_COUNT = 8 };

/* What the census holds for a set, in a slot's pair. */
enum { TW_CENSUS_COUNT, TW_CENSUS_FIRST };

/* A set's key is this plus its stores' keys. Keys only choose pages, and queries go by bits, so a
 * collision would cost nothing but speed. */
#define TW_EMPTY_SET_KEY 0x2545f4914f6cdd1dU

/* The root home for `arrivals` entities with the set that a row has. Founds it if they are enough.
 * NULL if memory runs out. */
tw_home *tw_home_for(tkw_world *world, uint64_t key, uint32_t arrivals, const tw_page *page,
                     uint32_t row);

static inline tw_home *tw_root_of(tw_home *home)
{
    while (home->parent)
        home = home->parent;
    return home;
}

/* Each home comes before its branches, and those in their order. NULL after the last. */
static inline tw_home *tw_next_in_tree(const tw_home *home)
{
    if (home->branches) return home->branches;
    while (home && !home->next_branch)
        home = home->parent;
    return home ? home->next_branch : NULL;
}

#define TW_FOR_TREE(home, root) for (tw_home *home = (root); (home); (home) = tw_next_in_tree(home))

/* Makes a home with no pages the last branch of another. */
void tw_home_add_branch(tkw_world *world, tw_home *home, tw_home *branch);

/* Has the rows of a home with no branches and no full page look for another. It is freed when the
 * last has gone, which may be now. */
void tw_home_dissolve(tkw_world *world, tw_home *home);

/* Frees a home of one set, and all the others of its tree, if none of them has a page. */
void tw_home_free_if_empty(tkw_world *world, tw_home *home);

/* A page joins a home, leaving any that it had. */
void tw_home_take_page(tkw_world *world, tw_home *home, tw_page *page);
void tw_home_drop_page(tkw_world *world, tw_page *page);

/* A page joins or leaves its home's list of those that are not full. */
void tw_home_open(tw_page *page);
void tw_home_close(tw_page *page);

/* A row of a shared home is in the census exactly while it is settled. Joining needs the room that
 * tw_home_for reserves. */
void tw_census_join(tkw_world *world, tw_page *page, uint32_t row, uint64_t key);
void tw_census_leave(tkw_world *world, const tw_page *page, uint32_t row);

/* Takes the quiet pages of the commons out of one word of a filter's candidates, if all that it
 * matches are kept together elsewhere. */
uint64_t tw_skip_commons(const tkw_world *world, const tw_filter *filter, uint32_t word,
                         uint64_t pages);

void tw_homes_release(tkw_world *world);

#endif
