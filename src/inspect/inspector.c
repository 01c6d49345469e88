/* Starting and stopping, and what happens between steps. */
#include "inspect/inspector.h"

#include <stdio.h>
#include <stdlib.h>

#include "inspect/edit.h"
#include "inspect/scrub.h"

/* How long the history and the timing outlast the last request for them, in nanoseconds. */
#define LINGER UINT64_C(10000000000)

/* The same for the snapshots that undo needs. */
#define UNDO_LINGER (60 * LINGER)

static void drop_what_nobody_wants(twi_inspector *self)
{
    const uint64_t now = tw_nanoseconds();
    if (self->timing_wanted && now - self->timing_wanted > LINGER) {
        self->timing_wanted = 0;
        tkw_time_systems(self->world, false);
        twi_release_peaks(self);
    }
    if (self->undo_wanted && now - self->undo_wanted > UNDO_LINGER && !self->paused)
        twi_forget_edits(self);
    if (self->history_wanted && now - self->history_wanted > LINGER && !self->paused &&
        !self->tripwire.search) {
        self->history_wanted = 0;
        (void)tkw_history_lend(self->world, 0, 0);
    }
}

/* The program has restored the world, so the history no longer leads to what was kept. */
static void notice_restore(twi_inspector *self)
{
    twi_forget_present(self);
    twi_detach_edits(self);
    self->epoch = tkw_epoch(self->world);
}

/* A session that has opened since the world was paused or slowed must not be held up. */
static tkw_pace pace_of(twi_inspector *self)
{
    if ((self->paused || self->speed < 1 || self->speed > 1) && twi_in_session(self)) {
        self->paused = false;
        self->speed = 1;
    }
    if (!self->paused) return (tkw_pace){.speed = self->speed};
    const bool step = self->steps_owed > 0;
    self->steps_owed -= step;
    return (tkw_pace){.step = step};
}

static tkw_pace attend(void *user, tkw_turn turn)
{
    twi_inspector *self = user;
    self->fast_forwarding = turn.slept == TKW_NEVER;
    self->slept = self->fast_forwarding ? 0 : turn.slept;
    if (self->epoch != tkw_epoch(self->world)) notice_restore(self);
    if (self->tripwire.unseen) twi_show_tripped_step(self);

    /* Those that come meanwhile wait for the next turn, so that no client can hold up a step. */
    for (int left = self->server.queued; left > 0; left--) {
        twi_request *request = twi_server_take(&self->server, self->steps_owed > 0);
        if (!request) break;
        const uint64_t start = tw_nanoseconds();
        twi_route(self, request);
        request->nanoseconds += tw_nanoseconds() - start;
        twi_server_return(&self->server, request);
    }
    if (self->timing_wanted || self->history_wanted || self->undo_wanted)
        drop_what_nobody_wants(self);
    if (turn.stopping) (void)twi_return_to_present(self);
    return pace_of(self);
}

static void stepped(void *user, uint64_t nanoseconds)
{
    twi_inspector *self = user;
    if (self->present) twi_forget_present(self); /* the program has gone on from the past */
    if (self->timing_wanted) {
        self->timed_steps++;
        twi_note_peaks(self, nanoseconds);
    }
    self->steps_seen++;
    twi_check_tripwire(self);
}

static void let_go_of_the_past(void *user)
{
    twi_inspector *self = user;
    (void)twi_return_to_present(self);
    twi_forget_present(self);
    twi_forget_edits(self);
    (void)twi_set_tripwire(self, NULL, NULL);
    self->history_wanted = 0;
    (void)tkw_history_lend(self->world, 0, 0);
}

static void dismissed(void *user)
{
    twi_inspector *self = user;
    if (self->listening) twi_server_stop(&self->server);
    let_go_of_the_past(self);
    twi_release_canvas(self);
    twi_release_peaks(self);
    free(self);
}

static twi_inspector *fail(tkw_error *error, tkw_status status, const char *message)
{
    error->status = status;
    snprintf(error->message, sizeof error->message, "tkw_inspect: %s", message);
    return NULL;
}

static twi_inspector *start(tkw_world *world, tkw_inspect_desc desc, tkw_error *error)
{
    if (desc.port < 0 || desc.port > 65535)
        return fail(error, TKW_ERROR_ARGUMENT, ".port must be from 1 to 65535, or zero for any");
    if (desc.width < 0 || desc.height < 0)
        return fail(error, TKW_ERROR_ARGUMENT, ".width or .height is negative");
    if (desc.history_steps > 1 << 20)
        return fail(error, TKW_ERROR_ARGUMENT, ".history_steps must be at most 1048576");
    if (!desc.history_steps) desc.history_steps = 3600;
    if (!desc.width) desc.width = 1280;
    if (!desc.height) desc.height = 720;
    if (!desc.history_bytes) desc.history_bytes = (size_t)256 << 20;

    twi_inspector *self = malloc(sizeof *self);
    if (!self) return fail(error, TKW_ERROR_MEMORY, "out of memory");
    *self = (twi_inspector){.world = world, .desc = desc, .paused = desc.paused, .speed = 1};
    tkw_error *outer = tkw_divert_errors(world, error);
    const tkw_status status =
        tkw_supervise(world, "tkw_inspect",
                      &(tkw_supervisor){attend, stepped, let_go_of_the_past, dismissed, self});
    tkw_divert_errors(world, outer);
    if (status) {
        free(self);
        return error->status ? NULL : fail(error, status, "refused inside a callback");
    }
    self->listening = !twi_server_start(&self->server, world, desc.port, error);
    if (self->listening) return self;
    tkw_inspect_stop(world);
    return NULL;
}

const char *tkw_inspect(tkw_world *world, const tkw_inspect_desc *desc, tkw_error *error)
{
    tkw_error failure = {0};
    const twi_inspector *self = start(world, desc ? *desc : (tkw_inspect_desc){0}, &failure);
    if (error)
        *error = failure;
    else if (!self && failure.status != TKW_ERROR_BUSY) /* the core has logged that one */
        tkw_report(world, failure.status, failure.message);
    if (self && !self->desc.quiet) fprintf(stderr, "Inspector: %s\n", self->server.url);
    return self ? self->server.url : NULL;
}

void twi_get_restarts(twi_inspector *inspector, twi_request *request)
{
    const twi_keys *keys = &inspector->server.keys;
    json_t *json = json_object();
    for (int i = 0; keys->kept && i < TWI_KEYS; i++)
        twi_set(&json, keys->coming[i].id, twi_string(keys->coming[i].token));
    twi_reply(request, json);
}

bool tkw_inspect_due(tkw_world *world, tkw_time delta)
{
    static const double longest_frame = 0.25, longest_wait = 0.05;
    if (tkw_refuse_in_batch(world, "tkw_inspect_due")) return true;
    twi_inspector *self = tkw_supervisor_get(world).user;
    if (!self) return true;
    const tkw_pace pace = tkw_attend(world);
    const uint64_t now = tw_nanoseconds();
    const double passed = self->asked_at ? (double)(now - self->asked_at) / 1e9 : 0;
    const double length = tkw_to_seconds(delta);
    self->asked_at = now;
    self->unpaced = delta <= 0;
    if (pace.step) return true;

    double wait = longest_wait;
    if (pace.speed > 0) {
        /* Where steps are too slow to keep up, the world slows down and no debt builds up. */
        const double most = length + longest_frame * pace.speed;
        self->seconds_owed = TW_MIN(self->seconds_owed + passed * pace.speed, most);
        if (self->seconds_owed >= length) {
            self->seconds_owed -= length;
            return true;
        }
        wait = TW_MIN(wait, (length - self->seconds_owed) / pace.speed);
    }
    twi_server_await(&self->server, (uint64_t)(wait * 1e9) + 1);
    return false;
}

void tkw_inspect_stop(tkw_world *world)
{
    (void)tkw_supervise(world, "tkw_inspect_stop", NULL);
}
