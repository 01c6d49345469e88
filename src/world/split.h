/* Splitting homes on lasting tags, and joining them again. See docs/architecture.md. */
#ifndef TW_WORLD_SPLIT_H
#define TW_WORLD_SPLIT_H

#include "world/world.h"

/* These bound the time that it takes to find a row's branch. */
enum { TW_MOST_BRANCHES = 256, TW_DEEPEST_BRANCH = 16 };

static inline bool tw_is_split(const tw_home *home)
{
    return home->branches || home->parent;
}

/* The home, of a root and all its branches, for a row with the tags that it has now. */
static inline tw_home *tw_branch_for(tw_home *home, uint32_t page, uint32_t row)
{
    for (tw_home *branch = home->branches; branch;) {
        const bool fits = tw_holds(branch->tag, page, row) != branch->lacks;
        if (fits) home = branch;
        branch = fits ? branch->branches : branch->next_branch;
    }
    return home;
}

/* Finds the live rows of a page whose tags do not belong in `home`, and returns whether there are
 * any. With `lasting_only`, it leaves out those whose tag has not lasted. */
bool tw_find_strays(const tw_home *home, const tw_page *page, bool lasting_only,
                    uint64_t rows[TW_PAGE_WORDS]);

/* Counts the tags in every home, makes the branches that are worth having, and dissolves those that
 * have shrunk. It moves no row, but has the pages reviewed. False if memory runs out. */
bool tw_survey(tkw_world *world);

#endif
