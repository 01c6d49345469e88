/* What is coming: deadlines and timers, as a histogram for each source and a list of the soonest.
 */
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

enum { BUCKETS = 120, MOST_SOURCES = 64, MOST_SOONEST = 50 };

typedef struct source {
    tkw_due like;
    uint32_t count, paused, buckets[BUCKETS];
} source;

typedef struct outlook {
    tkw_time bucket_span;
    tkw_entity only;
    size_t source_count, soonest_count;
    source sources[MOST_SOURCES];
    tkw_due soonest[MOST_SOONEST];
} outlook;

/* The names are the world's own copies, so their addresses tell them apart. */
static source *source_of(outlook *look, const tkw_due *due)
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
static void fill_buckets(source *from, const tkw_due *due, tkw_time span)
{
    from->buckets[TW_MIN(due->left / span, BUCKETS - 1)]++;
    const tkw_time stride = TW_MAX(due->period, span), end = BUCKETS * span;
    for (tkw_time at = due->left; due->period && stride < end - at;) {
        at += stride;
        from->buckets[at / span]++;
    }
}

static void note(const tkw_due *due, void *user)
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

static json_t *describe_due(tkw_world *world, const tkw_due *due)
{
    json_t *json = json_object();
    twi_set(&json, "kind", twi_string(due->is_timer ? "timer" : "deadline"));
    twi_set(&json, "name", twi_string(due->name));
    twi_set(&json, "clock", twi_string(due->clock));
    const tkw_system system = due->is_timer ? (tkw_system){0} : tkw_system_find(world, due->name);
    twi_mark_local(&json, system.id && tkw_system_describe(world, system).local);
    return json;
}

static int by_name(const void *a, const void *b)
{
    const tkw_due *x = &((const source *)a)->like, *y = &((const source *)b)->like;
    const int order =
        x->is_timer != y->is_timer ? x->is_timer - y->is_timer : strcmp(x->name, y->name);
    return order ? order : strcmp(x->clock, y->clock);
}

static json_t *describe_source(tkw_world *world, const source *from)
{
    json_t *json = describe_due(world, &from->like), *buckets = json_array();
    for (size_t i = 0; i < BUCKETS; i++)
        twi_push(&buckets, twi_count(from->buckets[i]));
    twi_set(&json, "count", twi_count(from->count));
    twi_set(&json, "paused", twi_count(from->paused));
    twi_set(&json, "buckets", buckets);
    return json;
}

static json_t *describe_soon(tkw_world *world, const tkw_due *due)
{
    json_t *json = describe_due(world, due);
    twi_set(&json, "left", twi_seconds(due->left));
    twi_set(&json, "period", twi_seconds(due->period ? due->period : TKW_NEVER));
    twi_set(&json, "paused", json_boolean(due->paused));
    twi_set(&json, "entity", twi_reference(world, tkw_entity_at(world, due->entity)));
    return json;
}

static void set_outlook(json_t **json, tkw_world *world, outlook *look)
{
    qsort(look->sources, look->source_count, sizeof *look->sources, by_name);
    json_t *sources = json_array(), *soonest = json_array();
    for (size_t i = 0; i < look->source_count; i++)
        twi_push(&sources, describe_source(world, &look->sources[i]));
    for (size_t i = 0; i < look->soonest_count; i++)
        twi_push(&soonest, describe_soon(world, &look->soonest[i]));
    twi_set(json, "sources", sources);
    twi_set(json, "soonest", soonest);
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
    tkw_visit_due(world, within, note, look);

    json_t *json = json_object();
    twi_set(&json, "within", twi_seconds(within));
    set_outlook(&json, world, look);
    twi_set_lanes(&json, world, only, within);
    twi_reply(request, json);
    free(look);
}
