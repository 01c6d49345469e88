/* Following what changes in a part: its sections, its touches and its hash. */
#include "base/hash.h"
#include "fields/own.h"
#include "state/part.h"
#include "world/queue.h"
#include "world/report.h"

/* Whether its hash is that of its bytes, group by group. */
static bool is_hashed_in_groups(const tw_part *part)
{
    return part->desc.touched && !part->desc.copy && !part->desc.write && !part->desc.hash;
}

/* The section of a type that is one growable array and nothing else. */
static bool is_one_array(const tkw_type *type, tw_section *section)
{
    const tkw_field *field = type->fields;
    if (!field || !field->name || field[1].name || !field->growable ||
        field->kind == TKW_KIND_STRING || type->size != sizeof(tw_growable) || type->drop ||
        tw_has_copy_hook(type))
        return false;
    const size_t size = tw_element_size(field);
    *section = (tw_section){.item_size = (uint32_t)size,
                            .growable = true,
                            .group_items = (uint32_t)tw_round_up(TW_PLAIN_GROUP / size + 1, 8)};
    return size * section->group_items <= TW_LARGEST_GROUP;
}

uint32_t tw_sections_of(const tw_part *part, tw_section *plain, const tw_section **sections)
{
    if (part->sharing) {
        uint32_t count = 0;
        *sections = part->sharing->sections;
        while (count < TW_MOST_SECTIONS && (*sections)[count].item_size)
            count++;
        return count;
    }
    *sections = plain;
    if (part->desc.copy) return 0;
    if (part->type && tw_type_owns(part->type)) return is_one_array(part->type, plain);
    *plain = (tw_section){.item_size = 1,
                          .group_items =
                              (uint32_t)TW_MIN(tw_round_up(part->desc.size, 8), TW_PLAIN_GROUP),
                          .fixed_count = (uint32_t)part->desc.size,
                          .hashed = is_hashed_in_groups(part)};
    return 1;
}

static uint64_t hash_by_callbacks(const tw_part *part, const void *state)
{
    if (part->type) return tw_hash_value(part->name_hash, part->type, state);
    tkw_writer out = {.hash = part->name_hash};
    if (part->desc.hash)
        part->desc.hash(state, &out);
    else if (!part->sharing && !is_hashed_in_groups(part))
        tw_part_write(part, state, &out);
    return out.hash == part->name_hash ? 0 : out.hash;
}

/* `own` is the part if its trackers are to be used, and otherwise NULL. */
static uint64_t hash(const tw_part *part, const void *state, tw_part *own)
{
    uint64_t sum = hash_by_callbacks(part, state);
    if (!part->sharing && !is_hashed_in_groups(part)) return sum;
    tw_section plain;
    const tw_section *sections;
    for (uint32_t i = tw_sections_of(part, &plain, &sections); i-- > 0;) {
        const uint64_t groups = tw_section_hash(own ? tw_section_of(own, &sections[i])
                                                    : (tw_live_section){&sections[i], state, NULL});
        if (groups) sum += tw_hash_word(part->name_hash + i, groups);
    }
    return sum;
}

uint64_t tw_part_hash(const tw_part *part, const void *state)
{
    return hash(part, state, NULL);
}

bool tw_part_is_blank(const tw_part *part)
{
    return part->desc.hash && !hash_by_callbacks(part, part->state);
}

uint64_t tw_part_rehash(tw_part *part)
{
    if (!part->is_hashed) part->hash = hash(part, part->state, part);
    part->is_hashed = part->desc.touched;
    return part->hash;
}

void tw_part_touch_all(tw_part *part)
{
    part->is_kept = part->is_hashed = false;
    tw_mark_all_groups(&part->tracker);
}

tkw_status tkw_part_touch(tkw_world *world, const char *name, const void *bytes, size_t size)
{
    static const char call[] = "tkw_part_touch";
    const tw_queue *queue = world->guards & TW_IN_STAGE ? tw_current_queue(world) : NULL;
    if (world->guards & TW_IN_STAGE && !(queue && queue->serial))
        return tw_fail_step(world, TKW_ERROR_ACCESS, "%s in a batch; set .serial", call);
    tw_part *part = tw_part_named(world, name);
    if (!part)
        return tw_fail(world, TKW_ERROR_NAME, "%s: there is no part \"%s\"; add it first", call,
                       name ? name : "");
    if (!bytes || part->desc.copy) return tw_part_touch_all(part), TKW_OK;

    const uintptr_t offset = (uintptr_t)bytes - (uintptr_t)part->state;
    if (offset > part->desc.size || size > part->desc.size - offset) {
        tw_part_touch_all(part);
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: those bytes are not in the state of \"%s\"; give NULL for all of it",
                       call, name);
    }
    part->is_kept = part->is_hashed = false;
    for (size_t group = offset / TW_PLAIN_GROUP; group * TW_PLAIN_GROUP < offset + size; group++)
        tw_mark_group(&part->tracker, (uint32_t)group);
    return TKW_OK;
}
