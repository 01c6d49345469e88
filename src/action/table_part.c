/* The table of actions as a part. */
#include "action/table.h"
#include "base/maths.h"
#include "world/describe.h"

static void drop_values(tw_table *table, const tkw_allocator *allocator)
{
    for (uint32_t i = 1; i < table->acts.count; i++)
        tw_drop_value(table, allocator, &tw_at(table, i)->spec);
}

static void drop_track(tw_track *track, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, track->tweens);
    TW_RELEASE(allocator, track->bindings);
    tw_wheel_part.drop(&track->wheel, allocator);
}

static void drop_table(void *state, const tkw_allocator *allocator)
{
    tw_table *table = state;
    drop_values(table, allocator);
    for (uint32_t i = 0; i < table->tracks.count; i++)
        drop_track(&table->tracks.at[i], allocator);
    TW_RELEASE(allocator, table->acts);
    TW_RELEASE(allocator, table->tracks);
    tw_map_release(&table->keys, allocator);
    tw_blocks_release(&table->values, allocator);
}

static bool copy_track(tw_track *to, const tw_track *from, const tkw_allocator *allocator)
{
    memcpy(to, from, offsetof(tw_track, tweens));
    to->placed = to->bindings.count = 0;
    return TW_ASSIGN(allocator, to->tweens, from->tweens) &&
           TW_EXTEND(allocator, to->bindings, from->bindings.count) &&
           !tw_wheel_part.copy(&to->wheel, &from->wheel, allocator);
}

static tkw_status copy_table(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_table *copy = to;
    const tw_table *table = from;
    drop_values(copy, allocator);
    while (copy->tracks.count > table->tracks.count)
        drop_track(&copy->tracks.at[--copy->tracks.count], allocator);
    bool room = TW_EXTEND(allocator, copy->tracks, table->tracks.count);
    for (uint32_t i = 0; room && i < table->tracks.count; i++)
        room = copy_track(&copy->tracks.at[i], &table->tracks.at[i], allocator);
    if (!room || !tw_map_assign(&copy->keys, &table->keys, allocator) ||
        !TW_ASSIGN(allocator, copy->acts, table->acts))
        return TKW_ERROR_MEMORY;

    memcpy(&copy->orders, &table->orders, offsetof(tw_table, values) - offsetof(tw_table, orders));
    for (uint32_t i = 1; i < copy->acts.count; i++) {
        const tkw_status status = tw_own_value(copy, allocator, &tw_at(copy, i)->spec);
        if (status) return copy->acts.count = i, status;
    }
    return TKW_OK;
}

/* An action as it is hashed and saved: all that cannot be worked out from the rest. */
typedef struct record {
    uint8_t kind, options, way, ease, life, wait, fate, begun;
    uint32_t lanes, first;
    uint64_t clock, order;
    int64_t span, left, moment;
    tkw_entity owner, target;
    uint64_t type, name, label, listener;
    uint64_t from, to;
} record;

_Static_assert(sizeof(record) == 120, "a record must have no padding");

static uint64_t real_bits(double value)
{
    return tw_is_nan(value) ? TW_NAN_BITS : tw_bits_of(value);
}

static record record_of(const tw_table *table, const tw_act *act)
{
    const tw_spec *spec = &act->spec;
    const tw_track *track = tw_track_of(table, act);
    const bool counts = spec->kind == TKW_ACTION_WAIT_STEPS && act->wait == TW_BY_KEY;
    record made = {spec->kind,
                   spec->options,
                   spec->way,
                   spec->ease,
                   act->life,
                   act->wait,
                   act->fate,
                   act->begun,
                   spec->lanes,
                   act->first,
                   track->clock,
                   act->order,
                   spec->span,
                   spec->left,
                   counts ? act->moment - track->steps : act->moment,
                   act->owner,
                   spec->target,
                   spec->type,
                   spec->name,
                   spec->label,
                   spec->listener,
                   real_bits(spec->from),
                   real_bits(spec->to)};
    if (spec->kind == TKW_ACTION_WAIT_FOR) memcpy(&made.from, &spec->other, sizeof made.from);
    return made;
}

static void write_ring(const tw_table *table, uint32_t head, tkw_writer *out)
{
    for (uint32_t at = head; at;) {
        tkw_put_u64(out, at);
        at = tw_at(table, at)->rings[TW_MARKED].next;
        if (at == head) break;
    }
}

static void write_table(const void *state, tkw_writer *out)
{
    const tw_table *table = state;
    tkw_put_u64(out, table->acts.count);
    tkw_put_u64(out, table->orders);
    tkw_put_u64(out, (uint64_t)table->world_list << 32 | table->free_index);
    for (uint32_t i = 1; i < table->acts.count; i++) {
        const tw_act *act = tw_at(table, i);
        tkw_put_u64(out, (uint64_t)act->generation << 32 | act->next);
        const uint8_t has[] = {act->life != TW_UNUSED, act->spec.layout != NULL};
        tkw_put_bytes(out, has, sizeof has);
        if (!act->life) continue;
        const record own = record_of(table, act);
        tkw_put_bytes(out, &own, sizeof own);
        if (act->spec.layout) tkw_put_u64(out, tw_hash_value(0, act->spec.layout, act->spec.value));
    }
    write_ring(table, table->marked, out);
    write_ring(table, table->queued, out);
    tkw_put_u64(out, 0);
}

static void hash_table(const void *state, tkw_writer *out)
{
    if (((const tw_table *)state)->acts.count) write_table(state, out);
}

const tkw_part_desc tw_table_part = {
    .name = "tkw.actions",
    .size = sizeof(tw_table),
    .copy = copy_table,
    .hash = hash_table,
    .drop = drop_table,
};
