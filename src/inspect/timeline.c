/* What is coming: deadlines and timers, as a histogram for each source and a list of the soonest.
 */
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

enum { BUCKETS = 120, MOST_SOURCES = 64, MOST_SOONEST = 50 };

typedef struct source {
    tw_due like;
    uint32_t count, paused, buckets[BUCKETS];
} source;

typedef struct outlook {
    tkw_time bucket_span;
    tkw_entity only;
    size_t source_count, soonest_count;
    source sources[MOST_SOURCES];
    tw_due soonest[MOST_SOONEST];
} outlook;

/* The names are the world's own copies, so their addresses tell them apart. */
static source *source_of(outlook *look, const tw_due *due)
{
    for (size_t i = look->source_count; i-- > 0;) {
        source *known = &look->sources[i];
        if (known->like.name == due->name && known->like.clock == due->clock) return known;
    }
    if (look->source_count == MOST_SOURCES) return NULL;
    look->sources[look->source_count].like = *due;
    return &look->sources[look->source_count++];
}

/* A timer that repeats counts once in each bucket that it will reach. */
static void fill_buckets(source *from, const tw_due *due, tkw_time span)
{
    from->buckets[TW_MIN(due->left / span, BUCKETS - 1)]++;
    const tkw_time stride = TW_MAX(due->period, span), end = BUCKETS * span;
    for (tkw_time at = due->left; due->period && stride < end - at;) {
        at += stride;
        from->buckets[at / span]++;
    }
}

static void note(const tw_due *due, void *user)
{
    outlook *look = user;
    if (look->only.generation && look->only.index != due->entity) return;
    source *from = source_of(look, due);
    if (from) {
        from->count++;
        from->paused += due->paused;
        if (!due->paused) fill_buckets(from, due, look->bucket_span);
    }
    size_t at = look->soonest_count;
    for (; at && look->soonest[at - 1].left > due->left; at--)
        if (at < MOST_SOONEST) look->soonest[at] = look->soonest[at - 1];
    if (at < MOST_SOONEST) look->soonest[at] = *due;
    look->soonest_count += look->soonest_count < MOST_SOONEST;
}

static void open_due(twi_text *json, const tw_due *due)
{
    twi_open(json, NULL, '{');
    twi_string(json, "kind", due->is_timer ? "timer" : "deadline");
    twi_string(json, "name", due->name);
    twi_string(json, "clock", due->clock);
}

static int by_name(const void *a, const void *b)
{
    const tw_due *x = &((const source *)a)->like, *y = &((const source *)b)->like;
    const int order =
        x->is_timer != y->is_timer ? x->is_timer - y->is_timer : strcmp(x->name, y->name);
    return order ? order : strcmp(x->clock, y->clock);
}

static void write_outlook(twi_text *json, tkw_world *world, outlook *look)
{
    qsort(look->sources, look->source_count, sizeof *look->sources, by_name);
    twi_open(json, "sources", '[');
    for (const source *from = look->sources; from < look->sources + look->source_count; from++) {
        open_due(json, &from->like);
        twi_count(json, "count", from->count);
        twi_count(json, "paused", from->paused);
        twi_open(json, "buckets", '[');
        for (size_t i = 0; i < BUCKETS; i++)
            twi_count(json, NULL, from->buckets[i]);
        twi_close(json, ']');
        twi_close(json, '}');
    }
    twi_close(json, ']');

    twi_open(json, "soonest", '[');
    for (const tw_due *due = look->soonest; due < look->soonest + look->soonest_count; due++) {
        open_due(json, due);
        twi_seconds(json, "left", due->left);
        twi_seconds(json, "period", due->period ? due->period : TKW_NEVER);
        twi_bool(json, "paused", due->paused);
        twi_reference(json, "entity", world, tkw_entity_at_(world, due->entity));
        twi_close(json, '}');
    }
    twi_close(json, ']');
}

void twi_get_timeline(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    char span[TWI_LONGEST_PARAMETER], id[TWI_LONGEST_PARAMETER];
    tkw_time within = 10 * TKW_SECOND;
    tkw_entity only = {0, 0};
    if (!twi_parameter(request, "within", span) || !twi_parameter(request, "entity", id) ||
        (*id && !twi_read_entity(request, world, id, strlen(id), &only)))
        return;
    if (*span &&
        (!tkw_parse_duration(span, &within) || within < TKW_MILLISECOND || within == TKW_NEVER)) {
        twi_refuse(request, 400, "\"within\" must be a duration from 1ms up, such as 10 or 250ms");
        return;
    }
    outlook *look = twi_allocate(request, 0, sizeof *look);
    if (!look) return;
    look->bucket_span = within / BUCKETS;
    look->only = only;
    tkw_visit_due_(world, within, note, look);

    twi_open(&request->reply, NULL, '{');
    twi_seconds(&request->reply, "within", within);
    write_outlook(&request->reply, world, look);
    twi_write_lanes(&request->reply, world, only, within);
    twi_close(&request->reply, '}');
    free(look);
}
