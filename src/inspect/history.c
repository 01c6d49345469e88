/* One field, or one entity's life, over the history; and which system changed it. */
#include <inttypes.h>
#include <math.h>

#include "inspect/edit.h"
#include "inspect/place.h"
#include "inspect/scrub.h"

enum {
    MOST_REPLAYED = 600,       /* steps, where the history has skipped some */
    MOST_BYTES_READ = 32 << 20 /* for one plot of a part, which is copied out for each step */
};

/* A field at one moment. */
typedef struct sample {
    const twi_place *place;
    uint64_t digest; /* equal for equal values. Zero: it is not there */
    double number;   /* NaN if it is none */
} sample;

static uint64_t digest_of(const unsigned char *bytes, size_t size)
{
    uint64_t digest = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (size_t i = 0; bytes && i < size; i++)
        digest = (digest ^ bytes[i]) * UINT64_C(0x100000001b3);
    return digest | !digest;
}

static void take_sample(const void *value, void *user)
{
    sample *taken = user;
    tkw_path_end end;
    if (!value || tkw_follow_path(taken->place->type, value, taken->place->field, &end)) return;
    tkw_field field = end.field;
    const void *bytes =
        field.growable ? tkw_items_of(&end.field, end.address, &field) : end.address;
    const char *zero = field.kind == TKW_KIND_STRING && bytes ? memchr(bytes, 0, field.size) : NULL;
    taken->digest = digest_of(bytes, zero ? (size_t)(zero - (const char *)bytes) : field.size);
    if (field.kind > TKW_KIND_F64 || end.field.growable) return;
    taken->number = tkw_number_to_double(tkw_number_read(field.kind, bytes));
    if (field.meaning == TKW_MEANS_TIME)
        taken->number =
            taken->number < (double)TKW_NEVER ? taken->number / TKW_SECOND : (double)NAN;
}

/* For an entity itself, the number is one while it is alive. */
static sample sample_of(tkw_world *world, const twi_place *place, const tkw_snapshot *snapshot)
{
    sample taken = {place, 0, (double)NAN};
    if (!place->type) {
        taken.digest = snapshot ? tkw_snapshot_alive(snapshot, place->entity)
                                : tkw_alive(world, place->entity);
        taken.number = (double)taken.digest;
    } else if (snapshot) {
        twi_look_back(world, place, snapshot, take_sample, &taken);
    } else {
        take_sample(twi_peek(world, place), &taken);
    }
    return taken;
}

static bool read_subject(twi_request *request, tkw_world *world, twi_place *place)
{
    if (!twi_read_place(request, world, true, place)) return false;
    if (place->local || place->outside)
        return twi_refuse(request, 400, "what is local has no history");
    if (place->type && place->type->relation)
        return twi_refuse(request, 400, "a pair cannot be followed over the history");
    if (!place->type && !place->part) return true;
    if (!place->type || !*place->field) return twi_refuse(request, 400, "name a \"field\"");
    tkw_path_end end;
    const char *fault = tkw_follow_path(place->type, NULL, place->field, &end);
    return !fault || end.named || /* an array's item may be there at only some moments */
           twi_refuse(request, 400, "field \"%.100s\": %s", place->field, fault);
}

void twi_get_history(twi_inspector *inspector, twi_request *request)
{
    twi_place place;
    if (!read_subject(request, inspector->world, &place)) return;
    twi_want_history(inspector);
    const int count = twi_moment_count(inspector);
    const int stride =
        place.part ? 1 + (int)((uint64_t)count * place.type->size / MOST_BYTES_READ) : 1;
    json_t *json = json_object(), *steps = json_array(), *values = json_array();
    uint64_t last = 0;
    for (int i = (count - 1) % stride; i < count; i += stride) {
        const twi_moment moment = twi_moment_at(inspector, i);
        const sample taken = sample_of(inspector->world, &place, moment.snapshot);
        if (i >= stride && taken.digest == last) continue;
        last = taken.digest;
        twi_push(&steps, twi_count(moment.step));
        twi_push(&values, isfinite(taken.number) ? twi_number(taken.number) : json_null());
    }
    twi_set(&json, "steps", steps);
    twi_set(&json, "values", values);
    twi_set(&json, "present", twi_count(twi_present_step(inspector)));
    twi_set(&json, "every", twi_count((uint64_t)stride));
    twi_reply(request, json);
}

typedef enum quarry { CHANGE, BIRTH, DEATH } quarry;

/* The last moment up to step `latest` at which the thing happened, or zero. */
static int find_moment(twi_inspector *inspector, const twi_place *place, quarry wanted,
                       uint64_t latest)
{
    int at = twi_moment_count(inspector) - 1;
    while (at > 0 && twi_moment_at(inspector, at).step > latest)
        at--;
    uint64_t after =
        sample_of(inspector->world, place, twi_moment_at(inspector, at).snapshot).digest;
    for (; at > 0; at--) {
        const uint64_t before =
            sample_of(inspector->world, place, twi_moment_at(inspector, at - 1).snapshot).digest;
        if (before != after && (wanted == CHANGE || (wanted == BIRTH) == !before)) break;
        after = before;
    }
    return at;
}

/* What a replay has seen so far. */
typedef struct inquest {
    tkw_world *world;
    const twi_place *place;
    uint64_t digest;
    json_t *systems; /* each that has changed it, in order, with null for other callbacks */
} inquest;

static void note_turn(const char *system, void *user)
{
    inquest *work = user;
    const uint64_t digest = sample_of(work->world, work->place, NULL).digest;
    if (digest != work->digest) twi_push(&work->systems, twi_string(system));
    work->digest = digest;
}

/* Replays the steps from one moment to the next, and leaves the world at the second. The history
 * does not hold their deltas, but the real clock has their sum. */
static tkw_status replay(twi_inspector *inspector, inquest *work, uint64_t from, uint64_t to,
                         bool *faithful)
{
    tkw_world *world = inspector->world;
    tkw_status status = twi_scrub_to(inspector, to, false);
    if (status || to - from > MOST_REPLAYED) return status;
    const tkw_time end = tkw_clock_now(world, TKW_CLOCK_REAL);
    const uint64_t wanted = sample_of(world, work->place, NULL).digest;
    if ((status = twi_scrub_to(inspector, from, false))) return status;
    work->digest = sample_of(world, work->place, NULL).digest;
    for (uint64_t left = to - from; left && !status; left--)
        status = tkw_replay_step(
            world, (end - tkw_clock_now(world, TKW_CLOCK_REAL)) / (tkw_time)left, note_turn, work);
    *faithful = !status && work->digest == wanted;
    return twi_scrub_to(inspector, to, false);
}

static bool read_quarry(twi_request *request, const twi_place *place, quarry *wanted,
                        uint64_t *latest)
{
    json_t *body = twi_body_object(request, "find, up_to");
    const char *word = json_string_value(json_object_get(body, "find"));
    const json_t *limit = json_object_get(body, "up_to");
    *wanted = place->type ? CHANGE : word && strcmp(word, "birth") == 0 ? BIRTH : DEATH;
    if (!word || strcmp(word, (const char *[]){"change", "birth", "death"}[*wanted]) != 0)
        twi_refuse(request, 400,
                   "\"find\" must be \"change\" for a field, or \"birth\" or \"death\"");
    if (limit && (!json_is_integer(limit) || json_integer_value(limit) < 0))
        twi_refuse(request, 400, "\"up_to\" must be a step");
    *latest = limit ? (uint64_t)json_integer_value(limit) : UINT64_MAX;
    json_decref(body);
    return !request->status;
}

void twi_post_history(twi_inspector *inspector, twi_request *request)
{
    twi_place place;
    quarry wanted;
    uint64_t latest;
    const char *locked = twi_why_locked(inspector);
    if (locked) twi_refuse(request, 409, "%s", locked);
    if (locked || !read_subject(request, inspector->world, &place) ||
        !read_quarry(request, &place, &wanted, &latest))
        return;
    const int at = find_moment(inspector, &place, wanted, latest);
    if (!at) {
        twi_refuse(request, 404, "the history has no such %s; it goes back to step %" PRIu64,
                   (const char *[]){"change", "birth", "death"}[wanted],
                   twi_moment_at(inspector, 0).step);
        return;
    }
    const uint64_t from = twi_moment_at(inspector, at - 1).step,
                   to = twi_moment_at(inspector, at).step;
    inquest work = {inspector->world, &place, 0, json_array()};
    bool faithful = false;
    inspector->paused = true;
    inspector->steps_owed = 0;
    const tkw_status status = replay(inspector, &work, from, to, &faithful);
    if (status) twi_refuse_for(request, status, NULL);
    json_t *json = json_object();
    twi_set(&json, "step", twi_count(to));
    twi_set(&json, "since", twi_count(from));
    if (to - from > MOST_REPLAYED) {
        json_decref(work.systems);
        work.systems = json_null();
    }
    twi_set(&json, "systems", work.systems);
    twi_set(&json, "reproduced", json_boolean(faithful));
    twi_reply(request, json);
}
