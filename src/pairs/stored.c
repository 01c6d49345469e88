/* Pairs in a save: their entities in order of age, and then their values. A load adds them again in
 * that order, so a file says nothing of slots or lists. */
#include "state/stored.h"
#include "pairs/table_part.h"
#include "world/report.h"

enum { VALUES_PER_RUN = 256 };

static void write_values(const tw_pair_table *table, const tw_ranking *pairs, const tkw_type *type,
                         tkw_writer *out)
{
    void *values[VALUES_PER_RUN];
    for (uint32_t first = 0; type->size && first < pairs->count; first += VALUES_PER_RUN) {
        const uint32_t count = TW_MIN(pairs->count - first, VALUES_PER_RUN);
        for (uint32_t i = 0; i < count; i++)
            values[i] = tw_pair_value(&table->slots, pairs->at[first + i].item);
        tw_put_values(out, type, values, count);
    }
}

void tw_write_pairs(const void *state, tkw_writer *out)
{
    const tw_pair_table *table = state;
    const uint32_t type = tw_image_type_index(out->image, table->type_hash);
    tw_ranking pairs = {0};
    out->failed |= !tw_rank_pairs(table, out->allocator, true, &pairs);
    tw_put_u32(out, type);
    tw_put_u32(out, pairs.count);
    unsigned char *to = tw_put_space(out, pairs.count * sizeof(uint64_t));
    for (uint32_t i = 0; to && i < pairs.count; i++)
        memcpy(to + i * sizeof(uint64_t), ((tw_pair *)pairs.at[i].item)->entities,
               sizeof(uint64_t));
    write_values(table, &pairs, tw_image_type_of(out->image, type), out);
    TW_RELEASE(out->allocator, pairs);
}

static bool is_alive_in(const tw_image *image, uint32_t index)
{
    return tw_image_alive(image, tw_image_handle(image, index));
}

static tkw_status refuse_trait(tkw_reader *in, const tw_store *store, const char *fault)
{
    tw_fail_read(in, tw_fail(in->loading->world, TKW_ERROR_TYPE, "the relation %s %s",
                             store->type->name, fault));
    return TKW_ERROR_TYPE;
}

static tkw_status read_entities(tw_pair_table *table, tkw_reader *in, uint32_t count,
                                const tkw_allocator *allocator)
{
    const tw_image *image = in->loading->image;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t source = tw_take_u32(in), target = tw_take_u32(in);
        if (!tw_expect(in, is_alive_in(image, source) && is_alive_in(image, target) &&
                               tw_find_pair(table, source, target) == TW_NO_BIT))
            return TKW_ERROR_DATA;
        if (table->store->type->exclusive &&
            (tw_list_at(table, source, TW_SOURCE).count ||
             (table->symmetric && tw_list_at(table, target, TW_SOURCE).count)))
            return refuse_trait(in, table->store,
                                "is .exclusive, but the save gives an entity two targets");
        if (!tw_reserve_pair(table, allocator, source, target)) return TKW_ERROR_MEMORY;
        tw_append_pair(table, source, target);
    }
    return TKW_OK;
}

/* Blocks for values that lie outside their slots. They own nothing yet. */
static bool make_blocks(const tkw_type *type, void **values, uint32_t count,
                        const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < count; i++) {
        if ((values[i] = allocator->alloc(type->size, type->align, allocator->user))) continue;
        while (i)
            tw_free(allocator, values[--i], type->size);
        return false;
    }
    return true;
}

/* A new table's pairs are in its first slots, in order. */
static tkw_status read_values(const tw_pair_table *table, tkw_reader *in,
                              const tw_stored_type *stored, const tkw_allocator *allocator)
{
    const tw_slots *slots = &table->slots;
    const tw_store *store = table->store;
    void *values[VALUES_PER_RUN];
    for (uint32_t first = 0; first < table->count && !in->failed; first += VALUES_PER_RUN) {
        const uint32_t count = TW_MIN(table->count - first, VALUES_PER_RUN);
        if (slots->held && !make_blocks(store->type, values, count, allocator))
            return TKW_ERROR_MEMORY;
        for (uint32_t i = 0; !slots->held && i < count; i++)
            values[i] = tw_pair_value(slots, tw_pair_at(slots, first + i));
        const size_t taken = tw_take_values(in, stored, store->size ? values : NULL, count, NULL);
        for (uint32_t i = 0; slots->held && i < count; i++)
            if (i < taken)
                *tw_held_by(tw_pair_at(slots, first + i)) =
                    (tw_held_value){values[i], tw_definition_hold(store->definition)};
            else
                tw_free(allocator, values[i], store->size);
    }
    return TKW_OK;
}

tkw_status tw_read_pairs(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_pair_table *table = state;
    const tw_stored_type *stored = tw_take_type(in);
    const uint32_t count = tw_take_count32(in, sizeof(uint64_t));
    if (!tw_expect(in, stored && stored->store && stored->store->type->relation) || !stored)
        return TKW_ERROR_DATA;
    tw_store *store = stored->store;
    tw_set_up_table(table, store);
    store->outside_columns |= count > 0;
    if (count && stored->type->symmetric != table->symmetric)
        return refuse_trait(in, store, "has gained or lost .symmetric; give it another name");
    const tkw_status status = read_entities(table, in, count, allocator);
    return status ? status : read_values(table, in, stored, allocator);
}
