/* What is coming: deadlines, timers, and systems that sleep. Each source gets a histogram, and the
 * soonest of all are listed. They are placed by real time, as clocks differ in speed. */
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

enum { BUCKETS = 120, MOST_SOURCES = 64, MOST_SOONEST = 50 };

typedef enum cause { DEADLINE, TIMER, COUNTDOWN, INTERVAL } cause;

/* One system, or one callback on one clock. */
typedef struct source {
    cause kind;
    const char *name, *clock;
    double rate;     /* of the clock */
    bool off, local; /* the system is switched off, or runs only by hand */
    uint32_t count, paused, buckets[BUCKETS];
} source;

typedef struct coming {
    tkw_due due;
    cause kind;
    tkw_time in; /* real time, or TKW_NEVER if it is held up */
    bool off, local;
} coming;

/* What is known of a system beforehand, since a visitor may not ask. */
typedef struct standing {
    const char *name;
    bool off, local;
} standing;

typedef struct outlook {
    tkw_world *world;
    standing *systems; /* it ends at a NULL name */
    tkw_time within, bucket_span;
    tkw_entity only;
    size_t source_count, soonest_count, total, unlisted;
    source sources[MOST_SOURCES + 1]; /* the last is for whichever there is no room for */
    coming soonest[MOST_SOONEST];
} outlook;

double twi_clock_rate(tkw_world *world, const char *clock)
{
    return tkw_clock_paused(world, clock) ? 0 : tkw_clock_scale(world, clock);
}

tkw_time twi_real_span(tkw_time span, double rate)
{
    if (!span || span == TKW_NEVER || (rate >= 1 && rate <= 1)) return span;
    const double real = rate > 0 ? (double)span / rate + 0.5 : (double)TKW_NEVER;
    return real < (double)TKW_NEVER ? (tkw_time)real : TKW_NEVER;
}

static source make_source(const outlook *look, cause kind, const tkw_due *due)
{
    const standing *system = look->systems;
    while (system->name && (kind == TIMER || system->name != due->name))
        system++;
    return (source){kind,
                    due->name,
                    due->clock,
                    .rate = twi_clock_rate(look->world, due->clock),
                    .off = system->off,
                    .local = system->local};
}

/* The names are the world's own copies, so their addresses tell them apart. */
static bool is_from(const source *from, cause kind, const tkw_due *due)
{
    return from->name == due->name && from->clock == due->clock && from->kind == kind;
}

/* One that is new is made ready after the last, and counts only once it has something in view. */
static source *source_of(outlook *look, cause kind, const tkw_due *due)
{
    for (size_t i = look->source_count + 1; i-- > 0;)
        if (is_from(&look->sources[i], kind, due)) return &look->sources[i];
    look->sources[look->source_count] = make_source(look, kind, due);
    return &look->sources[look->source_count];
}

/* What repeats counts once in each bucket that it will reach. */
static void fill_buckets(source *from, const coming *next, tkw_time span)
{
    from->buckets[TW_MIN(next->in / span, BUCKETS - 1)]++;
    const tkw_time period = twi_real_span(next->due.period, from->rate);
    const tkw_time stride = TW_MAX(period, span), end = BUCKETS * span;
    for (tkw_time at = next->in; next->due.period && stride < end - at;) {
        at += stride;
        from->buckets[at / span]++;
    }
}

static bool is_sooner(const coming *a, const coming *b)
{
    return a->in != b->in ? a->in < b->in : a->due.left < b->due.left;
}

static void rank(outlook *look, const coming *next)
{
    size_t at = look->soonest_count;
    for (; at && is_sooner(next, &look->soonest[at - 1]); at--)
        if (at < MOST_SOONEST) look->soonest[at] = look->soonest[at - 1];
    if (at < MOST_SOONEST) look->soonest[at] = *next;
    look->soonest_count += look->soonest_count < MOST_SOONEST;
    look->total++;
}

static void note(outlook *look, cause kind, const tkw_due *due)
{
    if (look->only.generation && look->only.index != due->entity) return;
    source *from = source_of(look, kind, due);
    const bool held = due->paused || from->off || !(from->rate > 0);
    const coming next = {*due, kind, held ? TKW_NEVER : twi_real_span(due->left, from->rate),
                         from->off, from->local};
    if ((held ? due->left : next.in) > look->within) return;
    if (from == &look->sources[MOST_SOURCES])
        look->unlisted++;
    else if (from == &look->sources[look->source_count])
        look->source_count++;
    from->count++;
    from->paused += held;
    if (!held) fill_buckets(from, &next, look->bucket_span);
    rank(look, &next);
}

static void note_due(const tkw_due *due, void *user)
{
    note(user, due->is_timer ? TIMER : DEADLINE, due);
}

static void note_sleeper(outlook *look, tkw_system system)
{
    const tkw_system_info info = tkw_system_get(look->world, system);
    const tkw_countdown countdown = tkw_countdown_get(look->world, system);
    tkw_due due = {.name = info.name, .clock = info.clock};
    due.left = countdown.running ? countdown.left : info.wakes;
    due.period = countdown.running ? 0 : info.interval;
    if (countdown.running || info.interval)
        note(look, countdown.running ? COUNTDOWN : INTERVAL, &due);
}

/* The most that any clock moves in that much real time. */
static tkw_time reach_of(twi_request *request, tkw_world *world, tkw_time within)
{
    const size_t count = tkw_world_clocks(world, NULL, 0);
    const char **names = twi_allocate(request, count, sizeof *names);
    double fastest = 1;
    if (names) tkw_world_clocks(world, names, count);
    for (size_t i = 0; names && i < count; i++)
        fastest = TW_MAX(fastest, twi_clock_rate(world, names[i]));
    free(names);
    return twi_real_span(within, 1 / fastest);
}

static json_t *describe_cause(cause kind, const char *name, const char *clock, bool off, bool local)
{
    static const char *const kinds[] = {"deadline", "timer", "countdown", "interval"};
    json_t *json = json_object();
    twi_set(&json, "kind", twi_string(kinds[kind]));
    twi_set(&json, "name", twi_string(name));
    twi_set(&json, "clock", twi_string(clock));
    if (off) twi_set(&json, "off", json_true());
    twi_mark_local(&json, local);
    return json;
}

static int by_name(const void *a, const void *b)
{
    const source *x = a, *y = b;
    const int order = x->kind != y->kind ? (int)x->kind - (int)y->kind : strcmp(x->name, y->name);
    return order ? order : strcmp(x->clock, y->clock);
}

static json_t *describe_source(const source *from)
{
    json_t *json = describe_cause(from->kind, from->name, from->clock, from->off, from->local);
    json_t *buckets = json_array();
    for (size_t i = 0; i < BUCKETS; i++)
        twi_push(&buckets, twi_count(from->buckets[i]));
    twi_set(&json, "count", twi_count(from->count));
    twi_set(&json, "paused", twi_count(from->paused));
    twi_set(&json, "buckets", buckets);
    return json;
}

static json_t *describe_soon(tkw_world *world, const coming *next)
{
    const tkw_due *due = &next->due;
    json_t *json = describe_cause(next->kind, due->name, due->clock, next->off, next->local);
    twi_set(&json, "left", twi_seconds(due->left));
    twi_set(&json, "in", twi_seconds(next->in));
    twi_set(&json, "period", twi_seconds(due->period ? due->period : TKW_NEVER));
    twi_set(&json, "paused", json_boolean(due->paused));
    twi_set(&json, "entity", twi_reference(world, tkw_entity_at(world, due->entity)));
    return json;
}

static json_t *describe_outlook(outlook *look)
{
    qsort(look->sources, look->source_count, sizeof *look->sources, by_name);
    json_t *json = json_object(), *sources = json_array(), *soonest = json_array();
    for (size_t i = 0; i < look->source_count; i++)
        twi_push(&sources, describe_source(&look->sources[i]));
    for (size_t i = 0; i < look->soonest_count; i++)
        twi_push(&soonest, describe_soon(look->world, &look->soonest[i]));
    twi_set(&json, "within", twi_seconds(look->within));
    twi_set(&json, "sources", sources);
    twi_set(&json, "soonest", soonest);
    twi_set(&json, "total", twi_count(look->total));
    twi_set(&json, "without_source", twi_count(look->unlisted));
    twi_set_lanes(&json, look->world, look->only, look->within);
    return json;
}

static bool read_outlook(twi_request *request, outlook *look)
{
    char span[TWI_LONGEST_PARAMETER], id[TWI_LONGEST_PARAMETER];
    look->within = 10 * TKW_SECOND;
    if (!twi_parameter(request, "within", span) || !twi_parameter(request, "entity", id) ||
        (*id && !twi_read_entity(request, look->world, id, strlen(id), &look->only)))
        return false;
    return !*span ||
           (tkw_parse_duration(span, &look->within) && look->within >= TKW_MILLISECOND &&
            look->within != TKW_NEVER) ||
           twi_refuse(request, 400,
                      "\"within\" must be a duration from 1ms up, such as 10 or 250ms");
}

static void survey(twi_request *request, outlook *look, const tkw_system *systems)
{
    tkw_world *world = look->world;
    for (size_t i = 0; systems[i].id; i++) {
        const tkw_system_info info = tkw_system_get(world, systems[i]);
        look->systems[i] = (standing){
            info.name, info.passive || !tkw_system_enabled(world, systems[i]), info.local};
    }
    look->bucket_span = look->within / BUCKETS;
    tkw_visit_due(world, reach_of(request, world, look->within), note_due, look);
    for (size_t i = 0; systems[i].id; i++)
        note_sleeper(look, systems[i]);
}

void twi_get_timeline(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    outlook *look = twi_allocate(request, 0, sizeof *look);
    if (!look) return;
    look->world = world;
    look->systems = twi_allocate(request, tkw_world_systems(world, NULL, 0), sizeof(standing));
    tkw_system *systems = twi_all_systems(world);
    if (!systems) twi_refuse(request, 503, "out of memory");
    if (systems && look->systems && read_outlook(request, look)) {
        survey(request, look, systems);
        twi_reply(request, describe_outlook(look));
    }
    free(systems);
    free(look->systems);
    free(look);
}
