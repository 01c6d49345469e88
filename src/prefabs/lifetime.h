/* How long a prefab lasts.
 *
 * Whatever may instantiate a prefab *holds* it: its name, each parent, an open mark, and a call
 * that is instantiating it now. With the last hold, it lets go of its children and its lenders. It
 * is freed once none of its own values is on *loan* either. So a chain of prefabs that inherit from
 * each other keeps only those whose values are still in use.
 */
#ifndef TW_PREFABS_LIFETIME_H
#define TW_PREFABS_LIFETIME_H

#include "prefabs/prefab.h"

/* An empty prefab that has one hold, and room for tw_publish_prefab. NULL if memory runs out. */
tw_prefab *tw_prefab_create(tkw_world *world, const char *name);

/* Makes it the prefab of its name, which takes over the caller's hold. */
void tw_publish_prefab(tkw_world *world, tw_prefab *prefab);

static inline void tw_hold_prefab(tw_prefab *prefab)
{
    prefab->holds++;
}

/* Gives up a hold. NULL is ignored. */
void tw_drop_prefab(tkw_world *world, tw_prefab *prefab);

/* Counts a loan from a prefab, and returns it. NULL is ignored. */
static inline tw_prefab *tw_borrow_from(tw_prefab *lender)
{
    if (lender) lender->loans++;
    return lender;
}

/* Ends the loan that `*lender` stands for, if there is one, and makes that NULL. */
void tw_end_loan(tkw_world *world, tw_prefab **lender);

/* Lets go of a prefab's children and lenders. */
void tw_let_go_of_others(tkw_world *world, tw_prefab *prefab);

/* Frees every prefab and every name, whatever holds them. */
void tw_free_prefabs(tkw_world *world);

#endif
