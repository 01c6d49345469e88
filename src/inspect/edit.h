/* Edits: whether one is allowed, and keeping what it takes to undo it. */
#ifndef TW_INSPECT_EDIT_H
#define TW_INSPECT_EDIT_H

#include "inspect/inspector.h"

bool twi_in_session(const twi_inspector *inspector);

/* Why neither the shared state nor the pace may be changed, or NULL. */
const char *twi_why_locked(const twi_inspector *inspector);

/* Refuses a change that is not allowed just now. */
bool twi_check_change(const twi_inspector *inspector, twi_request *request, bool local);

/* The same, and then notes the world as it is. The rest says what the edit is, as in "destroy 7v1".
 * If the request then succeeds, the edit can be undone. */
TW_PRINTF(4, 5)
bool twi_begin_edit(twi_inspector *inspector, twi_request *request, bool local, const char *format,
                    ...);

/* Gives the edit that has begun a request that reverses it, which still serves once the world has
 * moved on. A NULL `path` is the edit's own, with its parameters. An edit may have two, in order.
 */
void twi_set_inverse(twi_inspector *inspector, const twi_request *request, const char *method,
                     const char *path, const char *body);

/* Makes the moment that is shown the present, as an edit. */
void twi_branch(twi_inspector *inspector);

/* For after each request. */
void twi_end_edit(twi_inspector *inspector, const twi_request *request);

/* What an undo would do, or null. */
json_t *twi_describe_undo(twi_inspector *inspector);

/* The first is for when the program has restored the world, so that the history may no longer lead
 * to the edits. The second drops them. */
void twi_detach_edits(twi_inspector *inspector);
void twi_forget_edits(twi_inspector *inspector);

#endif
