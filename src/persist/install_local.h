/* What an install does for local state, which no snapshot has. Local values go with their entities,
 * by handle, and local systems hear of the members that the install takes or brings. */
#ifndef TW_PERSIST_INSTALL_LOCAL_H
#define TW_PERSIST_INSTALL_LOCAL_H

#include "persist/install.h"

/* Comes once the marks say which pages differ, and before those are planned. It has members leave,
 * and removes the local values of the entities that will end, so it runs callbacks. */
void tw_end_locals(tw_install_plan *plan);

/* Makes new local columns for the pages whose rows will change. False if memory runs out. */
bool tw_plan_locals(tw_install_plan *plan);
void tw_drop_local_plans(tw_install_plan *plan);

/* The first comes before the pages are cleared, and the second after they are filled. */
void tw_clear_locals(const tw_install_plan *plan);
void tw_place_locals(const tw_install_plan *plan);

/* Has local systems look for members in the pages that differed, even if the install failed. */
void tw_offer_to_locals(const tw_install_plan *plan);

#endif
