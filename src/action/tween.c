#include "action/tween.h"

#include "action/ease.h"
#include "action/names.h"
#include "action/wait.h"
#include "base/maths.h"
#include "fields/describe.h"
#include "world/marks.h"

#define SHAPE(kind, ease) ((uint32_t)(kind) << 8 | (uint32_t)(ease))

/* What building the index is taken to cost, in looks; see tween_index.h. */
enum { SPARE_LOOKS = 256, LOOKS_PER_TWEEN = 16 };

const char *tw_follow_tween_path(const tkw_type *type, const char *path, tkw_path_end *end)
{
    static const char not_a_number[] =
        "the field is not a number, a time or an angle; use a set or a call";
    const char *fault = tkw_follow_path(type, NULL, path, end);
    const tkw_field *field = &end->field;
    if (fault && !end->named) return fault;
    const bool is_number = field->kind >= TKW_KIND_I8 && field->kind <= TKW_KIND_F64 &&
                           field->meaning <= TKW_MEANS_ANGLE;
    if (field->growable ||
        (is_number ? strchr(end->name, '.') != NULL : !fault || field->kind != TKW_KIND_STRUCT))
        return not_a_number;
    if (fault || field->size == tw_element_size(field)) return fault;
    return "the field is an array; add an index, as in [0]";
}

/* Its store is NULL if the program has no such field. */
static tw_binding bind(const tw_actions *actions, const tw_act *act)
{
    const tw_store *store = tw_store_of(actions, &act->spec);
    const char *path = tw_recall(actions, act->spec.name);
    tkw_path_end end;
    if (!store || !path || tw_follow_tween_path(store->type, path, &end)) return (tw_binding){0};
    return (tw_binding){store, tw_target(act), (uint32_t)end.offset, end.field.kind, NULL};
}

TW_INLINE void *address_of(const tkw_world *world, const tw_binding *binding)
{
    const unsigned char *value =
        binding->store ? tw_value_of(world, binding->entity, binding->store) : NULL;
    return value ? (void *)(uintptr_t)(value + binding->offset) : NULL;
}

/* Whatever writes to that address must say so. */
static void mark_field(const tkw_world *world, const tw_binding *binding)
{
    if (world->tracked && binding->store)
        tw_mark_value_of(world, binding->entity.index, binding->store);
}

/* To the nearest, and no further than the kind can hold. */
static uint64_t round_to(tkw_kind kind, double value)
{
    const unsigned rank = (unsigned)(kind - TKW_KIND_I8), is_signed = rank % 2 == 0;
    const uint64_t most = UINT64_MAX >> (64 - (8U << rank / 2) + is_signed);
    const double size = value < 0 ? -value : value;
    if (!(size >= 0.5) || (value < 0 && !is_signed)) return 0;
    const uint64_t limit = most + (value < 0);
    const uint64_t whole =
        size >= (double)limit ? limit : (uint64_t)(size < 0x1p52 ? size + 0.5 : size);
    return value < 0 ? 0 - whole : whole;
}

static size_t size_of(tkw_kind kind)
{
    return tw_element_size(&(tkw_field){.kind = kind});
}

/* A field's bytes are the low ones of the result. */
static uint64_t encode(tkw_kind kind, double value)
{
    if (kind == TKW_KIND_F64) return tw_bits_of(value);
    if (kind != TKW_KIND_F32) return round_to(kind, value);
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return bits;
}

static bool holds(const void *address, tkw_kind kind, double value)
{
    return memcmp(address, &(uint64_t){encode(kind, value)}, size_of(kind)) == 0;
}

static void put_number(void *address, tkw_kind kind, double value)
{
    memcpy(address, &(uint64_t){encode(kind, value)}, size_of(kind));
}

TW_INLINE double value_at(const tw_tween *tween, tkw_ease ease, tkw_time moment)
{
    const double passed =
        (double)(int64_t)((uint64_t)moment - (uint64_t)tween->began) * tween->rate;
    return tween->from + tween->change * tw_ease(ease, passed < 1 ? passed : 1);
}

static double value_of(const tw_actions *actions, const tw_act *act, tkw_time moment)
{
    return value_at(&tw_track_of(actions->table, act)->tweens.at[act->tween], act->spec.ease,
                    moment);
}

/* Writes `value`, unless `expected` is given and is not what is there. */
static bool write_field(const tw_actions *actions, const tw_act *act, double value,
                        const double *expected)
{
    const tw_binding binding = bind(actions, act);
    void *address = address_of(actions->world, &binding);
    if (!address || holds(address, binding.kind, value) ||
        (expected && !holds(address, binding.kind, *expected)))
        return false;
    put_number(address, binding.kind, value);
    mark_field(actions->world, &binding);
    return true;
}

static const tw_clock *clock_of_tween(const tw_actions *actions, const tw_act *act)
{
    return tw_clock_of(actions, tw_track_of(actions->table, act));
}

static bool is_within_step(const tw_clock *clock, tkw_time moment)
{
    return moment && clock->ticked && moment > clock->state->now - clock->delta;
}

/* Whether it has been moved since the step began, which nothing has been told of yet. */
static bool has_moved_quietly(const tw_actions *actions, const tw_act *act)
{
    return actions->tweens_behind &&
           is_within_step(clock_of_tween(actions, act), tw_last_moved(actions->table, act));
}

/* While the tweens are behind: the moment that a running one last wrote its field for, given the
 * last that it was moved to. */
static tkw_time last_shown(const tw_clock *clock, const tw_act *act, tkw_time moved)
{
    if (!is_within_step(clock, moved)) moved = clock->state->now - clock->delta;
    return TW_MAX(act->moment, moved);
}

static double value_or_end(const tw_actions *actions, const tw_act *act, tkw_time moment)
{
    return tw_left_at(actions->table, act, moment) ? value_of(actions, act, moment) : act->spec.to;
}

/* The moment that things are happening at, on any clock: as far through the step as they are. */
static tkw_time moment_on(const tw_actions *actions, const tw_clock *clock)
{
    const tw_clock *own = actions->clock;
    if (own == clock) return actions->moment;
    if (!own || own->delta <= 0) return clock->state->now;
    const double left = (double)(own->state->now - actions->moment) / (double)own->delta;
    return clock->state->now - (left < 1 ? (tkw_time)(left * (double)clock->delta) : clock->delta);
}

static tw_binding binding_of(const tw_actions *actions, const tw_act *act)
{
    const tw_binding binding = tw_track_of(actions->table, act)->bindings.at[act->tween];
    return binding.store ? binding : bind(actions, act);
}

static void move_tween_to(const tw_actions *actions, const tw_act *act, tkw_time moment)
{
    const tw_binding binding = binding_of(actions, act);
    void *address = address_of(actions->world, &binding);
    if (!address) return;
    put_number(address, binding.kind, value_or_end(actions, act, moment));
    mark_field(actions->world, &binding);
}

/* If a target's tweens on a track are behind the present moment, returns the first, whose .shown
 * is then that moment. They move together, so if the oldest is at the moment then all are. */
static uint32_t begin_moving(tw_actions *actions, uint32_t track, tkw_entity target)
{
    const tw_table *table = actions->table;
    const uint32_t first = tw_first_waiter(table, tw_tweens_key(&table->tracks.at[track], target));
    if (!first) return 0;
    const tw_act *act = tw_see(table, first);
    const tw_clock *clock = clock_of_tween(actions, act);
    const tkw_time moment = moment_on(actions, clock);
    if (!clock->ticked || moment <= last_shown(clock, act, act->shown)) return 0;
    tw_at(table, first)->shown = moment;
    return first;
}

static void move_ring(tw_actions *actions, uint32_t first)
{
    const tkw_time moment = tw_see(actions->table, first)->shown;
    uint32_t at = first;
    do {
        const tw_act *act = tw_see(actions->table, at);
        if (moment >= act->moment) move_tween_to(actions, act, moment);
        actions->tween_index.looks++;
        at = act->rings[TW_WAITING].next;
    } while (at != first);
}

/* In the order of the clocks, as at the end of a step. */
static void move_without_index(tw_actions *actions, tkw_entity target)
{
    const tw_clocks *clocks = actions->world->clocks;
    for (uint32_t i = 0, track, found = 0;
         found < actions->table->tracks.count && i < clocks->all.count; i++) {
        actions->tween_index.looks += i > 0;
        if (!tw_find_track(actions->table, clocks->all.at[i]->name_hash, &track)) continue;
        found++;
        const uint32_t first = begin_moving(actions, track, target);
        if (first) move_ring(actions, first);
    }
}

static void move_fields(tw_actions *actions, uint32_t *link, tkw_time moment)
{
    tw_tween_index *index = &actions->tween_index;
    while (*link) {
        tw_index_node *field = &index->nodes.at[*link];
        const uint32_t tween = tw_index_showing(index, actions->table, *link, moment);
        if (tween) move_tween_to(actions, tw_see(actions->table, tween), moment);
        if (field->first)
            link = &field->next;
        else
            *link = field->next;
    }
}

static void move_by_index(tw_actions *actions, tkw_entity target)
{
    tw_tween_index *index = &actions->tween_index;
    for (uint32_t at = tw_index_first_track(index, target); at; at = index->nodes.at[at].next) {
        tw_index_node *track = &index->nodes.at[at];
        const uint32_t first = begin_moving(actions, track->item, target);
        if (first) move_fields(actions, &track->first, tw_see(actions->table, first)->shown);
        index->looks++;
    }
}

static bool index_tween(tw_actions *actions, uint32_t tween)
{
    const tw_binding binding = binding_of(actions, tw_see(actions->table, tween));
    return tw_index_add_tween(&actions->tween_index, actions->allocator, actions->table, tween,
                              &binding);
}

static bool build_index(tw_actions *actions)
{
    const tw_clocks *clocks = actions->world->clocks;
    for (uint32_t place = clocks->all.count, track; place-- > 0;) {
        const uint64_t clock = clocks->all.at[place]->name_hash;
        if (!tw_index_add_clock(&actions->tween_index, actions->allocator, clock, place))
            return false;
        if (!tw_find_track(actions->table, clock, &track)) continue;
        const tw_track *own = &actions->table->tracks.at[track];
        for (uint32_t at = 0; at < own->tweens.count; at++)
            if (own->tweens.at[at].act && !index_tween(actions, own->tweens.at[at].act))
                return false;
    }
    return true;
}

void tw_tweens_begin_step(tw_actions *actions)
{
    uint64_t count = actions->world->clocks->all.count;
    for (uint32_t i = 0; i < actions->table->tracks.count; i++)
        count += actions->table->tracks.at[i].tweens.count;
    tw_index_reset(&actions->tween_index);
    actions->tween_index.most_looks = SPARE_LOOKS + LOOKS_PER_TWEEN * count;
    actions->tweens_behind = true;
}

void tw_tween_armed(tw_actions *actions, uint32_t index)
{
    if (actions->tweens_behind && actions->tween_index.ready)
        actions->tween_index.ready = index_tween(actions, index);
}

void tw_tweens_move_along(tw_actions *actions, const tw_act *act)
{
    if (!actions->tweens_behind || act->spec.kind == TKW_ACTION_WAIT || tw_is_list(act->spec.kind))
        return;
    tw_tween_index *index = &actions->tween_index;
    if (index->looks > index->most_looks) {
        index->most_looks = UINT64_MAX; /* it is tried once in a step */
        index->ready = build_index(actions);
    }
    (index->ready ? move_by_index : move_without_index)(actions, tw_target(act));
}

/* Once the tweens are at the step's end, an action can still begin earlier, with the time that an
 * update has left over. This gives the running tween that then has its field, or NULL. */
static const tw_act *tween_ahead_of(const tw_actions *actions, const tw_act *act)
{
    const tw_table *table = actions->table;
    const uint32_t first =
        tw_first_waiter(table, tw_tweens_key(tw_track_of(table, act), tw_target(act)));
    for (uint32_t at = first; at;) {
        at = tw_at(table, at)->rings[TW_WAITING].previous;
        const tw_act *other = tw_at(table, at);
        if (other->spec.type == act->spec.type && other->spec.name == act->spec.name &&
            other->moment <= tw_moment_for(actions, act))
            return other;
        if (at == first) break;
    }
    return NULL;
}

/* The number in a tween's field, at the moment that it begins. */
static double value_at_start(const tw_actions *actions, const tw_act *act, tkw_kind kind,
                             const void *address)
{
    const tkw_time now = clock_of_tween(actions, act)->state->now;
    const tkw_time moment = tw_moment_for(actions, act);
    const tw_act *other =
        actions->tweens_ahead && moment < now ? tween_ahead_of(actions, act) : NULL;
    uint64_t earlier;
    if (other && holds(address, kind, value_of(actions, other, now))) {
        earlier = encode(kind, value_of(actions, other, moment));
        address = &earlier;
    }
    return tkw_number_to_double(tkw_number_read(kind, address));
}

bool tw_tween_has_field(const tw_actions *actions, const tw_act *act)
{
    const tw_binding binding = bind(actions, act);
    return address_of(actions->world, &binding) != NULL;
}

bool tw_tween_begin(const tw_actions *actions, tw_act *act)
{
    const tw_binding binding = bind(actions, act);
    const void *address = address_of(actions->world, &binding);
    if (!address) {
        tw_fail_act(actions, act, TKW_ERROR_MISSING,
                    binding.store ? "the entity does not have that component; add it first"
                                  : "this program has no such field");
        return false;
    }
    tw_spec *spec = &act->spec;
    const double present = value_at_start(actions, act, binding.kind, address);
    if (spec->way == TKW_WAY_FROM) spec->to = present;
    if (spec->way == TKW_WAY_BY) spec->to += present;
    if (spec->way == TKW_WAY_BY || spec->way == TKW_WAY_TO) spec->from = present;
    spec->way = TKW_WAY_BETWEEN;
    return true;
}

bool tw_tween_show(const tw_actions *actions, const tw_act *act)
{
    const tw_clock *clock = tw_clock_of(actions, tw_track_of(actions->table, act));
    const tkw_time moment = actions->tweens_ahead ? clock->state->now : act->moment;
    return write_field(actions, act, value_of(actions, act, moment), NULL);
}

bool tw_tween_catch_up(const tw_actions *actions, const tw_act *act)
{
    if (!actions->tweens_behind || act->wait != TW_ON_WHEEL) return false;
    const tkw_time written =
        last_shown(clock_of_tween(actions, act), act, tw_last_moved(actions->table, act));
    const tkw_time moment = tw_moment_for(actions, act);
    const double before = value_of(actions, act, written);
    return (moment > written &&
            write_field(actions, act, value_or_end(actions, act, moment), &before)) ||
           has_moved_quietly(actions, act);
}

bool tw_tween_arrive(const tw_actions *actions, const tw_act *act)
{
    return write_field(actions, act, act->spec.to, NULL) || has_moved_quietly(actions, act);
}

static void touch(tkw_world *world, const tw_store *store, tkw_entity entity)
{
    if (store && store->hears_changes && tw_has(world, entity, store) &&
        tkw_touch_type(world, entity, store->type) == TKW_ERROR_MEMORY && !world->step_failure)
        world->step_failure = TKW_ERROR_MEMORY;
}

void tw_tween_touch(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    if (actions->world->hearing_stores)
        touch(actions->world, tw_store_of(actions, &act->spec), tw_target(act));
}

static void lose(tw_table *table, uint32_t index, tkw_time now)
{
    tw_disarm(table, index, now);
    tw_at(table, index)->fate = TW_IS_CANCELLED;
    tw_mark(table, index);
}

/* The first from `at` on whose address is not known to be right. Neighbours mostly share a page,
 * and the loop writes nothing, so it keeps what it needs of that in registers. */
static uint32_t next_moved(const tkw_world *world, const tw_binding *bindings, uint32_t at,
                           uint32_t count)
{
    const tw_record *records = world->records.at;
    while (at < count) {
        const void *address = address_of(world, &bindings[at]);
        if (!address || address != bindings[at].address) break;
        const tw_store *store = bindings[at].store;
        const uint32_t page = records[bindings[at++].entity.index].place >> TW_ROW_BITS;
        const uintptr_t origin = store->whole.at[page] & ~(uintptr_t)TKW_WRITABLE_,
                        size = store->size;
        for (; origin && at < count; at++) {
            const tw_binding *binding = &bindings[at];
            const tw_record record = records[binding->entity.index];
            if (binding->store != store || record.generation != binding->entity.generation ||
                record.place >> TW_ROW_BITS != page ||
                (uintptr_t)binding->address != origin + record.place * size + binding->offset)
                break;
        }
    }
    return at;
}

/* Finds the addresses of new tweens, or of all if any value has come, gone or moved. */
static void place(tw_actions *actions, tw_track *track, tkw_time now)
{
    const tkw_world *world = actions->world;
    if (track->placed_at != tw_addresses_version(world)) track->placed = 0;
    const uint32_t count = track->tweens.count;
    for (uint32_t at = track->placed;
         (at = next_moved(world, track->bindings.at, at, count)) < count; at++) {
        tw_tween *tween = &track->tweens.at[at];
        tw_binding *binding = &track->bindings.at[at];
        if (!binding->store) {
            if (!tween->act) continue;
            const tw_act *act = tw_at(actions->table, tween->act);
            *binding = bind(actions, act);
            tween->shape = SHAPE(binding->kind, act->spec.ease);
        }
        binding->address = tween->address = address_of(world, binding);
        if (!tween->address) lose(actions->table, tween->act, now);
    }
    track->placed = track->tweens.count;
    track->placed_at = tw_addresses_version(world);
}

/* Each of these writes a run of tweens of one shape, and returns its end. */
TW_INLINE const tw_tween *write_floats(const tw_tween *tween, const tw_tween *end, tkw_ease ease,
                                       tkw_time now)
{
    do
        memcpy(tween->address, &(float){(float)value_at(tween, ease, now)}, sizeof(float));
    while (++tween < end && tween->shape == SHAPE(TKW_KIND_F32, ease));
    return tween;
}

static const tw_tween *write_any(const tw_tween *tween, const tw_tween *end, tkw_time now)
{
    const uint32_t shape = tween->shape;
    const tkw_kind kind = (tkw_kind)(shape >> 8);
    const tkw_ease ease = (tkw_ease)(shape & 255);
    if (kind == TKW_KIND_F32) return write_floats(tween, end, ease, now);
    do
        put_number(tween->address, kind, value_at(tween, ease, now));
    while (++tween < end && tween->shape == shape);
    return tween;
}

#define FLOATS(ease)                                            \
    case SHAPE(TKW_KIND_F32, TKW_EASE_##ease):                  \
        tween = write_floats(tween, end, TKW_EASE_##ease, now); \
        break
#define FORMS(curve)     \
    FLOATS(IN_##curve);  \
    FLOATS(OUT_##curve); \
    FLOATS(IN_OUT_##curve)

static void write_all(const tw_tween *tween, const tw_tween *end, tkw_time now)
{
    while (tween < end) {
        switch (tween->shape) {
            FLOATS(LINEAR);
            FORMS(QUAD);
            FORMS(CUBIC);
            FORMS(QUART);
            FORMS(QUINT);
        case 0: tween++; break;
        default: tween = write_any(tween, end, now);
        }
    }
}

void tw_tweens_write(tw_actions *actions, uint32_t track, tkw_time now)
{
    tw_track *own = &actions->table->tracks.at[track];
    tw_pack_tweens(actions->table, own);
    if (!own->tweens.count) return;
    place(actions, own, now);
    write_all(own->tweens.at, own->tweens.at + own->tweens.count, now);
    for (uint32_t at = 0; actions->world->tracked && at < own->bindings.count; at++)
        mark_field(actions->world, &own->bindings.at[at]);
}

/* A callback can make holes and move the tracks, but no tween is armed or packed meanwhile. */
void tw_tweens_touch(tw_actions *actions, uint32_t track)
{
    const tw_binding *bindings = actions->table->tracks.at[track].bindings.at;
    const uint32_t count =
        actions->world->hearing_stores ? actions->table->tracks.at[track].bindings.count : 0;
    for (uint32_t at = 0; at < count; at++)
        touch(actions->world, bindings[at].store, bindings[at].entity);
}
