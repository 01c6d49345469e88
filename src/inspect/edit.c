/* An edit is undone in one of two ways. While nothing else has changed, the snapshot from before it
 * is restored, which is exact. Later, the inverse request is made, which leaves the steps since
 * then alone. An edit with no inverse, such as a destroy, can only take the world back to its step.
 */
#include "inspect/edit.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "inspect/scrub.h"

/* One request, of those that reverse an edit. */
typedef struct inverse {
    const char *method; /* NULL: there is none */
    twi_text path, query, body;
} inverse;

typedef struct twi_edit {
    char what[200];
    bool local;           /* it has no snapshot then */
    bool is_branch;       /* the history leads to its snapshot only until the next step */
    bool detached;        /* the history does not lead to it */
    tkw_snapshot *before; /* NULL if memory ran out */
    uint64_t steps_seen, hash_after;
    inverse first, second;
} twi_edit;

bool twi_in_session(const twi_inspector *inspector)
{
    const tkw_type *type = tkw_type_find(inspector->world, "tkw.Session");
    return type && tkw_find_value(inspector->world, (tkw_entity){0, 0}, type, NULL);
}

const char *twi_why_locked(const twi_inspector *inspector)
{
    if (inspector->desc.read_only) return "this world is open read-only";
    return twi_in_session(inspector)
               ? "the world is in a network session, and this would desync the peers"
               : NULL;
}

bool twi_check_change(const twi_inspector *inspector, twi_request *request, bool local)
{
    if (local && !inspector->desc.read_only) return true;
    const char *why = twi_why_locked(inspector);
    if (why) return twi_refuse(request, 409, "%s", why);
    return !inspector->present ||
           twi_refuse(request, 409,
                      "the past cannot be changed; return to the present, or branch from here");
}

static void release_inverse(inverse *step)
{
    twi_release(&step->path);
    twi_release(&step->query);
    twi_release(&step->body);
}

static void free_edit(twi_edit *edit)
{
    if (!edit) return;
    tkw_snapshot_free(edit->before);
    release_inverse(&edit->first);
    release_inverse(&edit->second);
    free(edit);
}

bool twi_begin_edit(twi_inspector *inspector, twi_request *request, bool local, const char *format,
                    ...)
{
    if (!twi_check_change(inspector, request, local)) return false;
    twi_edit *edit = inspector->begun = twi_allocate(request, 0, sizeof *edit);
    if (!edit) return false;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(edit->what, sizeof edit->what, format, arguments);
    va_end(arguments);
    edit->local = local;
    if (!local && !request->is_undo) edit->before = tkw_snapshot_take(inspector->world, NULL);
    return true;
}

void twi_set_inverse(twi_inspector *inspector, const twi_request *request, const char *method,
                     const char *path, const char *body)
{
    twi_edit *edit = inspector->begun;
    inverse *step = edit->first.method ? &edit->second : &edit->first;
    twi_append_string(&step->path, path ? path : request->path);
    twi_append_string(&step->query, path ? "" : request->query);
    twi_append_string(&step->body, body);
    step->method = method;
    if (step->path.failed || step->query.failed || step->body.failed) edit->first.method = NULL;
}

static void remember(twi_inspector *inspector, twi_edit *edit)
{
    if (inspector->edit_count == TWI_MOST_UNDOS) {
        free_edit(inspector->edits[0]);
        inspector->edit_count--;
        for (int i = 0; i < inspector->edit_count; i++)
            inspector->edits[i] = inspector->edits[i + 1];
    }
    edit->steps_seen = inspector->steps_seen;
    edit->hash_after = edit->before ? tkw_hash(inspector->world) : 0;
    inspector->edits[inspector->edit_count++] = edit;
    inspector->undo_wanted = tw_nanoseconds();
}

void twi_branch(twi_inspector *inspector)
{
    twi_edit *edit = calloc(1, sizeof *edit);
    if (edit) {
        *edit = (twi_edit){.is_branch = true, .before = inspector->present};
        snprintf(edit->what, sizeof edit->what, "branch at step %" PRIu64,
                 tkw_steps(inspector->world));
        inspector->present = NULL;
        remember(inspector, edit);
    }
    twi_forget_present(inspector);
    tkw_end_replay(inspector->world);
}

void twi_end_edit(twi_inspector *inspector, const twi_request *request)
{
    twi_edit *edit = inspector->begun;
    inspector->begun = NULL;
    if (edit && !request->status) {
        if (!edit->local) (void)tkw_history_amend(inspector->world);
        tkw_wake(inspector->world);
    }
    if (edit && !request->status && !request->is_undo && (edit->before || edit->first.method))
        remember(inspector, edit);
    else
        free_edit(edit);
}

void twi_detach_edits(twi_inspector *inspector)
{
    for (int i = 0; i < inspector->edit_count; i++)
        inspector->edits[i]->detached = true;
}

void twi_forget_edits(twi_inspector *inspector)
{
    while (inspector->edit_count)
        free_edit(inspector->edits[--inspector->edit_count]);
    inspector->undo_wanted = 0;
}

static twi_edit *last_edit(const twi_inspector *inspector)
{
    return inspector->edit_count ? inspector->edits[inspector->edit_count - 1] : NULL;
}

/* How many steps an undo would drop. */
static uint64_t steps_lost(const twi_inspector *inspector, const twi_edit *edit)
{
    return edit->first.method ? 0 : inspector->steps_seen - edit->steps_seen;
}

json_t *twi_describe_undo(twi_inspector *inspector)
{
    const twi_edit *edit = last_edit(inspector);
    if (!edit) return json_null();
    inspector->undo_wanted = tw_nanoseconds();
    json_t *json = json_object();
    twi_set(&json, "what", twi_string(edit->what));
    twi_set(&json, "drops", twi_count(steps_lost(inspector, edit)));
    twi_mark_local(&json, edit->local);
    return json;
}

/* Where the history stood when the edit was made, counted from its oldest step, or -1. */
static int place_in_history(const twi_inspector *inspector, const twi_edit *edit)
{
    if (edit->detached || (edit->is_branch && steps_lost(inspector, edit))) return -1;
    const tkw_history history = tkw_history_get(inspector->world);
    int place = -1;
    while (history.kept && place < history.back + (edit->is_branch ? history.ahead : 0) &&
           twi_step_at(inspector->world, history.back - place - 1) <=
               tkw_snapshot_steps(edit->before))
        place++;
    return place;
}

static tkw_status restore(twi_inspector *inspector, const twi_edit *edit)
{
    tkw_world *world = inspector->world;
    const int place = place_in_history(inspector, edit);
    const tkw_status status = place < 0 ? tkw_snapshot_restore(world, edit->before)
                                        : tkw_rewind_to(world, edit->before, place);
    if (status) return status;
    inspector->steps_seen = edit->steps_seen;
    tkw_end_replay(world);
    (void)tkw_history_amend(world);
    tkw_wake(world);
    return TKW_OK;
}

static void make_inverse(twi_inspector *inspector, twi_request *request, const twi_edit *edit,
                         const inverse *step)
{
    if (!step->method || request->status) return;
    twi_request own = {step->method, step->path.at, step->query.at, .body = step->body,
                       .is_undo = true};
    twi_route(inspector, &own);
    const char *why = json_string_value(json_object_get(own.json, "error"));
    if (own.status)
        twi_refuse(request, 409, "\"%s\" can no longer be undone: %s", edit->what, why ? why : "");
    twi_drop_reply(&own);
}

static bool check_undo(const twi_inspector *inspector, twi_request *request, const twi_edit *edit)
{
    json_t *body = *request->body.at ? twi_body_object(request, "rewind") : NULL;
    const bool may_rewind = json_is_true(json_object_get(body, "rewind"));
    json_decref(body);
    if (request->status) return false;
    if (!edit) return twi_refuse(request, 409, "there is nothing to undo");
    if (!twi_check_change(inspector, request, edit->local)) return false;
    return may_rewind || !steps_lost(inspector, edit) ||
           twi_refuse(request, 409,
                      "undoing \"%s\" drops the %" PRIu64 " steps since; give \"rewind\": true",
                      edit->what, steps_lost(inspector, edit));
}

void twi_undo(twi_inspector *inspector, twi_request *request)
{
    twi_edit *edit = last_edit(inspector);
    if (!check_undo(inspector, request, edit) || !edit) return;
    const bool untouched = edit->before && edit->steps_seen == inspector->steps_seen &&
                           edit->hash_after == tkw_hash(inspector->world);
    if (edit->first.method && !untouched) {
        make_inverse(inspector, request, edit, &edit->first);
        make_inverse(inspector, request, edit, &edit->second);
    } else {
        const tkw_status status = restore(inspector, edit);
        if (status) twi_refuse_for(request, status, NULL);
    }
    inspector->edit_count--; /* even after a failure, or the earlier ones would be out of reach */
    free_edit(edit);
    if (!request->status) twi_get_time(inspector, request);
}
