/* The table of actions as a part. */
#include "action/stored.h"
#include "base/maths.h"
#include "fields/describe.h"
#include "state/stored.h"

static void drop_track(tw_track *track, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, track->tweens);
    TW_RELEASE(allocator, track->bindings);
    tw_wheel_part.drop(&track->wheel, allocator);
}

static void drop_table(void *state, const tkw_allocator *allocator)
{
    tw_table *table = state;
    tw_drop_values(table, allocator);
    tw_recycler_release(&table->recycler);
    for (uint32_t i = 0; i < table->tracks.count; i++)
        drop_track(&table->tracks.at[i], allocator);
    TW_RELEASE(allocator, table->acts);
    TW_RELEASE(allocator, table->tracks);
    tw_map_release(&table->clocks, allocator);
    tw_map_release(&table->labels, allocator);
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
    tw_drop_values(copy, allocator);
    while (copy->tracks.count > table->tracks.count)
        drop_track(&copy->tracks.at[--copy->tracks.count], allocator);
    bool room = TW_EXTEND(allocator, copy->tracks, table->tracks.count);
    for (uint32_t i = 0; room && i < table->tracks.count; i++)
        room = copy_track(&copy->tracks.at[i], &table->tracks.at[i], allocator);
    if (!room || !tw_map_assign(&copy->clocks, &table->clocks, allocator) ||
        !tw_map_assign(&copy->labels, &table->labels, allocator) ||
        !tw_map_assign(&copy->keys, &table->keys, allocator) ||
        !TW_ASSIGN(allocator, copy->acts, table->acts))
        return TKW_ERROR_MEMORY;

    memcpy(&copy->orders, &table->orders, offsetof(tw_table, values) - offsetof(tw_table, orders));
    const tkw_allocator *recycler = tw_recycler_over(&copy->recycler, allocator);
    for (uint32_t i = 1; i < copy->acts.count; i++) {
        const tkw_status status = tw_own_value(copy, recycler, &tw_at(copy, i)->spec);
        if (status) return copy->acts.count = i, status;
    }
    tw_recycler_trim(&copy->recycler);
    return TKW_OK;
}

_Static_assert(sizeof(tw_act_record) == 112, "a record must have no padding");

static uint64_t real_bits(double value)
{
    return tw_is_nan(value) ? TW_NAN_BITS : tw_bits_of(value);
}

static tw_act_record record_of(const tw_table *table, const tw_act *act)
{
    const tw_spec *spec = &act->spec;
    const tw_track *track = tw_track_of(table, act);
    const bool counts = spec->kind == TKW_ACTION_WAIT_STEPS && act->wait == TW_BY_KEY;
    tw_act_record made = {.kind = spec->kind,
                          .options = spec->options,
                          .way = spec->way,
                          .ease = spec->ease,
                          .life = act->life,
                          .wait = act->wait,
                          .fate = act->fate,
                          .begun = act->begun,
                          .lanes = spec->lanes,
                          .first = act->first,
                          .clock = track->clock,
                          .order = act->order,
                          .span = spec->span,
                          .left = spec->left,
                          .moment = act->moment - (counts ? track->steps : 0),
                          .owner = act->owner,
                          .target = spec->target,
                          .name = spec->name,
                          .label = spec->label,
                          .listener = spec->listener,
                          .from = real_bits(spec->from),
                          .to = real_bits(spec->to)};
    if (spec->kind == TKW_ACTION_WAIT_FOR) memcpy(&made.from, &spec->other, sizeof made.from);
    return made;
}

static void write_act(const tw_table *table, const tw_act *act, tkw_writer *out)
{
    const tw_spec *spec = &act->spec;
    tkw_put_u64(out, (uint64_t)act->next << 32 | act->generation);
    tw_put_u8(out, (uint8_t)((act->life ? TW_HAS_ACT : 0) | (spec->type ? TW_HAS_ITS_TYPE : 0) |
                             (spec->definition ? TW_HAS_ITS_VALUE : 0)));
    if (!act->life) return;
    const tw_act_record own = record_of(table, act);
    tkw_put_bytes(out, &own, sizeof own);
    if (spec->definition)
        tkw_put_value(out, spec->definition->type, spec->value);
    else if (spec->type && out->allocator)
        tw_put_u32(out, tw_image_type_index(out->image, spec->type));
    else if (spec->type)
        tkw_put_u64(out, spec->type);
}

static void write_ring(const tw_table *table, uint32_t head, tkw_writer *out)
{
    for (uint32_t at = head; at;) {
        tw_put_u32(out, at);
        at = tw_at(table, at)->rings[TW_MARKED].next;
        if (at == head) break;
    }
}

static void write_table(const void *state, tkw_writer *out)
{
    const tw_table *table = state;
    tw_put_u32(out, TW_MAX(table->acts.count, 1) - 1);
    tkw_put_u64(out, table->orders);
    tw_put_u32(out, table->free_index);
    tw_put_u32(out, table->world_list);
    for (uint32_t i = 1; i < table->acts.count; i++)
        write_act(table, tw_at(table, i), out);
    write_ring(table, table->marked, out);
    write_ring(table, table->queued, out);
    tw_put_u32(out, 0);
}

static void hash_table(const void *state, tkw_writer *out)
{
    if (((const tw_table *)state)->acts.count) write_table(state, out);
}

const tkw_part_desc tw_table_part = {
    .name = "tkw.actions",
    .size = sizeof(tw_table),
    .copy = copy_table,
    .write = write_table,
    .read = tw_read_table,
    .hash = hash_table,
    .drop = drop_table,
};
