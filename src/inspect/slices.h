/* Bounding the work of a search.
 *
 * Variables that pairs join make up a *strand*. A search tries every combination of its strands'
 * solutions, so `Ship($a), Ship($b)` takes the square of the ships. Where that is too much, the
 * search is run in *slices*, in which a variable of each strand but the largest is bound, and only
 * the first slices are run. */
#ifndef TW_INSPECT_SLICES_H
#define TW_INSPECT_SLICES_H

#include "inspect/inspector.h"

enum { TWI_MOST_COMBINATIONS = 2000000 };

/* Whether a variable such as $e7v1 stands for an entity. */
bool twi_is_handle_variable(const char *name, tkw_entity *entity);

/* A search in which each such variable is bound. `group_by` may be NULL. NULL if it is refused. */
tkw_search *twi_compile_search(twi_request *request, tkw_world *world, const char *text,
                               const char *group_by);

/* Calls `visit` with `search`, whose text this is, bound for each slice in turn; or once, if it
 * needs no slicing. False if any slice is left out, or if the request is refused. With no `visit`,
 * it only says whether the search needs no slicing. */
bool twi_visit_slices(twi_request *request, tkw_world *world, tkw_search *search, const char *text,
                      void (*visit)(void *user), void *user);

#endif
