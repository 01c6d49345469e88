/* The text of the names that actions hold as hashes: labels, fields, prefabs and types.
 *
 * Each is in the world's glossary, from which snapshots and saves get it. Those that no action has
 * any more are dropped from time to time, and a restore brings back those that it needs.
 */
#ifndef TW_ACTION_NAMES_H
#define TW_ACTION_NAMES_H

#include "action/actions.h"
#include "state/image.h"

/* Gives a name's hash, and makes sure that tw_recall knows it. NULL is no name, and gives zero.
 * False if memory runs out. */
bool tw_remember(tw_actions *actions, const char *name, uint64_t *hash);

/* NULL for zero. It holds for as long as an action, or the plan, has the name. */
const char *tw_recall(const tw_actions *actions, uint64_t hash);

/* Drops the names that neither an action nor the plan has, if enough may have ended to pay for the
 * search. */
void tw_tidy_names(tw_actions *actions);

/* Drops them now, so that a save has none. No callback may be running. */
void tw_drop_unused_names(tkw_world *world);

/* Remembers the names of one of an image's actions. False if memory runs out. */
bool tw_remember_names_of(tw_actions *actions, const tw_spec *spec, const tw_image *image);

#endif
