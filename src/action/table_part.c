/* The table of actions as a part. */
#include "action/kept.h"
#include "action/stored.h"
#include "base/hash.h"
#include "base/maths.h"
#include "fields/describe.h"
#include "state/slots.h"
#include "state/stored.h"

static void drop_track(tw_track *track, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, track->tweens);
    TW_RELEASE(allocator, track->bindings);
    tw_wheel_release(&track->wheel, allocator);
}

static void drop_table(void *state, const tkw_allocator *allocator)
{
    tw_table *table = state;
    tw_drop_values(table, allocator);
    TW_RELEASE(allocator, table->incoming);
    TW_RELEASE(allocator, table->ranked);
    for (uint32_t i = 0; i < table->tracks.count; i++)
        drop_track(&table->tracks.at[i], allocator);
    TW_RELEASE(allocator, table->acts);
    TW_RELEASE(allocator, table->tracks);
    tw_map_release(&table->clocks, allocator);
    tw_map_release(&table->labels, allocator);
    tw_map_release(&table->keys, allocator);
    tw_blocks_release(&table->values, allocator);
}

_Static_assert(sizeof(tw_act_record) == 112, "a record must have no padding");

static uint64_t real_bits(double value)
{
    return tw_is_nan(value) ? TW_NAN_BITS : tw_bits_of(value);
}

tw_act_record tw_record_of(const tw_act *act, uint64_t clock, int64_t steps)
{
    const tw_spec *spec = &act->spec;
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
                          .clock = clock,
                          .order = act->order,
                          .span = spec->span,
                          .left = spec->left,
                          .moment = act->moment - (counts ? steps : 0),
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
    tw_put_u32(out, act->next);
    tw_put_u8(out, (uint8_t)(TW_HAS_ACT | (spec->type ? TW_HAS_ITS_TYPE : 0) |
                             (spec->definition ? TW_HAS_ITS_VALUE : 0)));
    const tw_track *track = tw_track_of(table, act);
    const tw_act_record own = tw_record_of(act, track->clock, track->steps);
    tkw_put_bytes(out, &own, sizeof own);
    if (spec->definition)
        tkw_put_value(out, spec->definition->type, spec->value);
    else if (spec->type)
        tw_put_u32(out, tw_image_type_index(out->image, spec->type));
}

/* The next block's first pass has no other work to hide its cache misses behind. */
static void fetch_ahead(const tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, TW_MIN(index + TW_SLOTS_PER_BLOCK, table->acts.count - 1));
    TW_PREFETCH(&act->generation);
    TW_PREFETCH(&act->life);
}

static void write_slots(const tw_table *table, tkw_writer *out)
{
    for (tw_slot_block block = {0}; tw_next_slots(&block, TW_MAX(table->acts.count, 1) - 1);) {
        for (uint32_t i = block.first; i < block.end; i++) {
            const tw_act *act = tw_see(table, i);
            tw_set_slot(&block, i, act->generation, act->life ? i : act->next);
        }
        tw_put_slots(out, &block);
        for (uint32_t i = block.first; i < block.end; i++) {
            if (!tw_see(table, i)->life) continue;
            fetch_ahead(table, i);
            write_act(table, tw_see(table, i), out);
        }
    }
}

static void write_ring(const tw_table *table, uint32_t head, tkw_writer *out)
{
    for (uint32_t at = head; at;) {
        tw_put_u32(out, at);
        at = tw_see(table, at)->rings[TW_MARKED].next;
        if (at == head) break;
    }
}

static void write_heading(const tw_table *table, tkw_writer *out)
{
    tw_put_u32(out, TW_MAX(table->acts.count, 1) - 1);
    tkw_put_u64(out, table->orders);
    tw_put_u32(out, table->free_index);
    tw_put_u32(out, table->world_list);
}

static void write_marks(const tw_table *table, tkw_writer *out)
{
    write_ring(table, table->marked, out);
    write_ring(table, table->queued, out);
    tw_put_u32(out, 0);
}

static void write_table(const void *state, tkw_writer *out)
{
    const tw_table *table = state;
    write_heading(table, out);
    write_slots(table, out);
    write_marks(table, out);
    for (uint32_t i = 0; i < table->tracks.count; i++) {
        if (!table->tracks.at[i].counting) continue;
        tkw_put_u64(out, table->tracks.at[i].clock);
        tkw_put_u64(out, (uint64_t)table->tracks.at[i].steps);
    }
}

static void hash_table(const void *state, tkw_writer *out)
{
    const tw_table *table = state;
    if (table->acts.count < 2) return;
    write_heading(table, out);
    write_marks(table, out);
    uint64_t counts = 0;
    for (uint32_t i = 0; i < table->tracks.count; i++)
        if (table->tracks.at[i].counting)
            counts += tw_hash_word(table->tracks.at[i].clock, (uint64_t)table->tracks.at[i].steps);
    tkw_put_u64(out, counts);
}

static uint64_t hash_act(uint64_t hash, const void *item)
{
    const tw_kept_act *kept = item;
    const tw_spec *spec = &kept->act.spec;
    if (!kept->act.life) return hash;
    hash = tw_hash_word(hash, (uint64_t)kept->act.next << 32 | kept->act.generation);
    const tw_act_record record = tw_record_of(&kept->act, kept->clock, 0);
    hash = tw_checksum(tw_hash_word(hash, spec->type), &record, sizeof record);
    return spec->definition ? tw_hash_value(hash, spec->definition->type, spec->value) : hash;
}

const tw_shared_part tw_table_part = {
    .desc = {.name = "tkw.actions",
             .size = sizeof(tw_table),
             .write = write_table,
             .read = tw_read_table,
             .hash = hash_table,
             .drop = drop_table},
    .sharing = {.sections = {[TW_KEPT_ACTS] = {.item_size = sizeof(tw_kept_act),
                                               .group_items = TW_ACTS_PER_GROUP,
                                               .count = tw_count_acts,
                                               .get = tw_get_act,
                                               .hashed = true,
                                               .hash = hash_act,
                                               .held = offsetof(tw_kept_act, act.spec.value),
                                               TW_SECTION_TRACKED(tw_table, marks)},
                             [TW_KEPT_TRACKS] = {.item_size = sizeof(tw_kept_track),
                                                 .group_items = TW_TRACKS_PER_GROUP,
                                                 .count = tw_count_tracks,
                                                 .get = tw_get_track},
                             [TW_KEPT_FREE_SLOTS] = {.item_size = sizeof(tw_kept_free_slot),
                                                     .group_items = TW_FREE_SLOTS_PER_GROUP,
                                                     .count = tw_count_acts,
                                                     .get = tw_get_free_slot,
                                                     .hashed = true,
                                                     TW_SECTION_TRACKED(tw_table, free_marks)},
                             TW_SECTION_MEMBERS(tw_table, orders, turn)},
                .prepare = tw_prepare_acts,
                .apply = tw_apply_acts,
                .abandon = tw_abandon_acts},
};
