/* Reading a save's handles and pages, and checking all that storage relies on. */
#include "persist/format.h"
#include "state/slots.h"
#include "world/page.h"

#define UNCLAIMED UINT32_MAX

static const char bad_handles[] = "its handles do not add up", bad_page[] = "a page makes no sense";

TW_INLINE bool claim(tw_records records, uint32_t index, uint32_t place)
{
    if (TW_UNLIKELY(index >= records.count || records.at[index].place != UNCLAIMED)) return false;
    records.at[index].place = place;
    return true;
}

/* NULL after a failure. */
static tw_record *make_records(tw_decoder *decoder, uint32_t last)
{
    tw_image *image = decoder->loading.image;
    if (!tw_decoder_has_memory(decoder, tw_image_reserve_records(image, (size_t)last + 1)))
        return NULL;
    image->records.count = image->flat_records.count = last + 1;
    image->flat_records.at[0] = (tw_record){.place = TW_FREE};
    return image->flat_records.at;
}

static void take_version_1_handles(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const uint32_t last = tw_take_count32(in, sizeof(uint32_t));
    tw_record *records = make_records(decoder, last);
    if (!records) return;
    decoder->unclaimed = last;
    for (uint32_t index = 1; index <= last && !in->failed; index++) {
        records[index] = (tw_record){UNCLAIMED, tw_take_u32(in)};
        tw_decoder_finds(decoder, records[index].generation > 0, bad_handles);
    }
    if (in->failed) return;
    for (uint32_t index = image->progress.free_index = tw_take_u32(in), next; index; index = next) {
        next = tw_take_u32(in);
        if (!tw_decoder_finds(decoder,
                              next <= last && claim(image->flat_records, index, TW_FREE | next),
                              bad_handles))
            return;
        decoder->unclaimed--;
    }
}

/* What the check of the free list needs. Each set has a bit for every slot. */
typedef struct free_list {
    uint64_t *free, *linked; /* the second has those that some link leads to */
    uint32_t links, in_use;
    bool lacks_generation; /* some slot has zero for one */
} free_list;

static void note_link(free_list *list, uint32_t to)
{
    tw_set(list->linked, to);
    list->links += to != 0;
}

/* It has no branch on whether a slot is free, as that is often random. */
static void take_block_of_handles(const tw_slot_block *block, tw_record *records, free_list *list)
{
    const uint32_t first = block->first, count = block->end - first;
    const uint32_t *generations = block->generations + first % TW_SLOTS_PER_BLOCK;
    const uint32_t *links = block->next_free + first % TW_SLOTS_PER_BLOCK;
    uint32_t in_use = 0, zeros = 0;
    records += first;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t used = links[i] == first + i;
        records[i] = (tw_record){TW_FREE | links[i] | (UNCLAIMED * used), generations[i]};
        in_use += used;
        zeros += !generations[i];
    }
    list->in_use += in_use;
    list->lacks_generation |= zeros != 0;
    if (in_use == count) return;
    uint64_t free_slots = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t is_free = links[i] != first + i;
        free_slots |= (uint64_t)is_free << i;
        note_link(list, links[i] * is_free);
    }
    list->free[first / 64] |= free_slots << first % 64;
}

/* False, with nothing taken, unless the next block is all in use and of one generation. */
static bool take_uniform_block(tkw_reader *in, tw_slot_block *block, uint32_t last,
                               tw_record *records, free_list *list)
{
    const uint32_t generation = tw_take_uniform_slots(in, block, last);
    if (!generation) return false;
    records += block->first;
    for (uint32_t i = 0; i < TW_SLOTS_PER_BLOCK; i++)
        records[i] = (tw_record){UNCLAIMED, generation};
    list->in_use += TW_SLOTS_PER_BLOCK;
    return true;
}

/* The list must end, and hold only free slots. It does if every link, the first one too, leads to a
 * free slot that no other leads to. That is far quicker to check than following the links. A free
 * slot that none leads to must have retired. */
static bool is_free_list_sound(const free_list *list, const tw_record *records, uint32_t words)
{
    tw_clear(list->linked, 0);
    for (uint32_t word = 0; word < words; word++) {
        if (list->linked[word] & ~list->free[word]) return false;
        for (uint64_t left = list->free[word] & ~list->linked[word]; left; left &= left - 1) {
            const tw_record *record = &records[word * 64 + tw_lowest(left)];
            if (record->place != TW_FREE || record->generation != UINT32_MAX) return false;
        }
    }
    return tw_count_set(list->linked, words) == list->links;
}

static void take_handles(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const uint32_t last = tw_take_last_slot(in), words = last / 64 + 1;
    image->progress.free_index = tw_take_u32(in);
    if (!tw_decoder_finds(decoder, image->progress.free_index <= last, bad_handles)) return;
    tw_record *records = make_records(decoder, last);
    tw_words bits = {0};
    if (!records ||
        !tw_decoder_has_memory(decoder, TW_EXTEND(&image->allocator, bits, (size_t)words * 2)) ||
        !bits.at)
        return;
    free_list list = {.free = bits.at, .linked = bits.at + words};
    note_link(&list, image->progress.free_index);
    for (tw_slot_block block = {0};;) {
        if (take_uniform_block(in, &block, last, records, &list)) continue;
        if (!tw_take_slots(in, &block, last)) break;
        take_block_of_handles(&block, records, &list);
    }
    decoder->unclaimed = list.in_use;
    if (!in->failed)
        tw_decoder_finds(decoder,
                         !list.lacks_generation && is_free_list_sound(&list, records, words),
                         bad_handles);
    TW_RELEASE(&image->allocator, bits);
}

/* A slot that is neither free nor in use has retired. */
static void finish_handles(tw_decoder *decoder)
{
    const tw_image *image = decoder->loading.image;
    bool sound = true;
    for (uint32_t index = 1; decoder->unclaimed && index < image->records.count; index++) {
        tw_record *record = &image->flat_records.at[index];
        if (TW_LIKELY(record->place != UNCLAIMED)) continue;
        sound &= record->generation == UINT32_MAX;
        record->place = TW_FREE;
    }
    tw_decoder_finds(decoder, sound, bad_handles);
}

/* With `of_dead`, rows that are not alive may be among them. */
static void take_rows(tw_decoder *decoder, const tw_image_page *page, uint64_t *rows, bool of_dead)
{
    memset(rows, 0, TW_PAGE_WORDS * sizeof *rows);
    tkw_take_bytes(&decoder->in, rows, tw_words_for(page->end) * sizeof *rows);
    uint64_t stray = page->end % 64 ? rows[page->end / 64] >> page->end % 64 : 0;
    for (uint32_t word = 0; !of_dead && word < TW_PAGE_WORDS; word++)
        stray |= rows[word] & ~page->alive[word];
    tw_decoder_finds(decoder, !stray, bad_page);
}

/* Gives a column a leaf for each word in which it has some of `rows`. If `from` is given, they get
 * its bytes. */
static bool make_leaves(tw_decoder *decoder, tw_image_column *column, const uint64_t *rows,
                        const tw_lodging *kind, const unsigned char *from)
{
    tw_archive *archive = decoder->loading.image->archive;
    const tw_definition *definition = kind->definition;
    const size_t align = definition ? definition->type->align : kind->size;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        if (!rows[word]) continue;
        tw_leaf *leaf = column->leaves[word] = tw_leaf_make(archive, rows[word], kind->size, align,
                                                            kind->owns ? kind->definition : NULL);
        if (!leaf) return tw_decoder_has_memory(decoder, false);
        if (!from) continue;
        const size_t bytes = tw_count_rows(rows[word]) * kind->size;
        memcpy(leaf->values, from, bytes);
        if (definition && !definition->plain)
            tw_tidy_as_loaded(&decoder->loading, definition->type, leaf->values, bytes);
        from += bytes;
    }
    return true;
}

/* A column that has the file's next bytes as the values of some rows. With `borrows` they are left
 * where they are, aligned or not. NULL after a failure. */
static tw_image_column *take_bytes_of(tw_decoder *decoder, const uint64_t *rows,
                                      const tw_lodging *kind, bool borrows)
{
    tw_archive *archive = decoder->loading.image->archive;
    const unsigned char *from =
        tw_take_space(&decoder->in, (uint64_t)tw_count_page_rows(rows) * kind->size);
    if (!from) return NULL;
    tw_image_column *column = borrows ? tw_image_column_borrow(archive, rows, from, kind->size)
                                      : tw_image_column_make(archive);
    if (!column) return tw_decoder_has_memory(decoder, false), NULL;
    if (borrows || make_leaves(decoder, column, rows, kind, from)) return column;
    tw_image_column_retire(archive, column);
    return NULL;
}

/* Gives the entities of a leaf the places of their rows. False if one has a place already. */
static bool claim_rows(tw_records records, const tw_leaf *leaf, uint32_t first_place)
{
    const unsigned char *next = leaf->values;
    uint32_t index;
    if (leaf->rows == UINT64_MAX) {
        TW_UNROLL
        for (uint32_t row = 0; row < 64; row++) {
            memcpy(&index, next + row * sizeof index, sizeof index);
            if (!claim(records, index, first_place + row)) return false;
        }
        return true;
    }
    for (uint64_t left = leaf->rows; left; left &= left - 1, next += sizeof index) {
        memcpy(&index, next, sizeof index);
        if (!claim(records, index, first_place + tw_lowest(left))) return false;
    }
    return true;
}

static void take_entities(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    page->entities =
        take_bytes_of(decoder, page->alive, &(tw_lodging){.size = sizeof(uint32_t)}, true);
    if (!page->entities) return;
    bool sound = true;
    for (uint32_t word = 0; sound && word < TW_PAGE_WORDS; word++)
        sound = !page->alive[word] ||
                claim_rows(decoder->loading.image->flat_records, page->entities->leaves[word],
                           index << TW_ROW_BITS | word * 64);
    decoder->unclaimed -= tw_count_page_rows(page->alive);
    tw_decoder_finds(decoder, sound, bad_handles);
}

/* It also notes each set, so that an install knows how many there are. */
static void take_census(tw_decoder *decoder, tw_image_page *page)
{
    uint64_t settled[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        settled[word] = page->alive[word] & ~(page->changed[word] | page->waiting[word]);
    void *keys[TW_PAGE_ROWS];
    page->census = take_bytes_of(decoder, settled, &(tw_lodging){.size = sizeof(uint64_t)}, false);
    if (!page->census) return;
    for (uint32_t left = tw_list_values(page->census, sizeof(uint64_t), keys); left--;) {
        const uint64_t key = *(uint64_t *)keys[left];
        if (!tw_decoder_finds(decoder, key != 0, bad_handles) ||
            !tw_decoder_has_memory(
                decoder, tw_map_reserve(&decoder->sets, &decoder->loading.world->allocator, 1)))
            return;
        tw_map_put(&decoder->sets, key);
    }
}

static void skip_column(tw_decoder *decoder, const tw_stored_type *stored, uint32_t count)
{
    if (count && !stored->expendable) {
        tw_meet_unknown(&decoder->in, stored->type->size ? "component" : "tag", stored->type->name,
                        "register it");
        decoder->reshuffles = decoder->loading.image->migrated = true;
    }
    tw_take_values(&decoder->in, stored, NULL, count, NULL);
}

/* For values that cannot just be copied. */
static void convert_values(tw_decoder *decoder, const tw_image_page *page, tw_image_column *column,
                           const tw_stored_type *stored, const uint64_t *rows)
{
    const tw_store *store = stored->store;
    const tw_lodging kind = {
        .size = store->size, .definition = store->definition, .owns = store->owns};
    const uint32_t count = tw_count_page_rows(rows);
    void *values[TW_PAGE_ROWS];
    tkw_entity entities[TW_PAGE_ROWS], *entity = entities;
    if (store->size && !make_leaves(decoder, column, rows, &kind, NULL)) return;
    if (store->size) tw_list_values(column, store->size, values);
    TW_FOR_BITS (row, rows, stored->same ? 0 : TW_PAGE_WORDS)
        *entity++ = tw_image_handle(decoder->loading.image, tw_image_entity_at(page, row));
    size_t taken = tw_take_values(&decoder->in, stored, store->size ? values : NULL, count,
                                  stored->same ? NULL : entities);
    for (uint32_t word = 0; store->size && word < TW_PAGE_WORDS; word++) {
        const uint32_t some = (uint32_t)TW_MIN(taken, tw_popcount(rows[word]));
        if (some) tw_leaf_has_filled(column->leaves[word], some);
        taken -= some;
    }
}

/* A column with the values of some rows. After a failure it may be NULL. */
static tw_image_column *take_values(tw_decoder *decoder, const tw_image_page *page,
                                    const tw_stored_type *stored, const uint64_t *rows)
{
    const tw_store *store = stored->store;
    if (store->size && stored->same && !store->owns) {
        const bool only_installed = !store->managed && !store->hidden && !decoder->for_merge;
        return take_bytes_of(decoder, rows,
                             &(tw_lodging){.size = store->size, .definition = store->definition},
                             only_installed && store->definition->plain);
    }
    tw_image_column *column = tw_image_column_make(decoder->loading.image->archive);
    if (!column)
        tw_decoder_has_memory(decoder, false);
    else if (store->size || stored->type->size)
        convert_values(decoder, page, column, stored, rows);
    return column;
}

static void take_column(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const tw_image_place *place = tw_image_place_at(image->layout, index);
    const tw_stored_type *stored = tw_take_type(in);
    const bool dense = tw_take_u8(in);
    uint64_t bits[TW_PAGE_WORDS], flipped[TW_PAGE_WORDS] = {0}, live[TW_PAGE_WORDS];
    take_rows(decoder, page, bits, place->needs_purge);
    if (stored && !stored->type->size && place->needs_review && decoder->loading.version > 1)
        take_rows(decoder, page, flipped, place->needs_purge);
    if (in->failed || !stored) return;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        live[word] = bits[word] & page->alive[word];
    const tw_store *store = stored->store;
    if (!store) {
        skip_column(decoder, stored, tw_count_set(live, TW_PAGE_WORDS));
        return;
    }

    uint32_t *last_page = &decoder->types.at[stored - decoder->types.at].last_page;
    if (!tw_decoder_finds(decoder, *last_page != index + 1 && !store->sources, bad_page)) return;
    *last_page = index + 1;
    tw_image_column *column = take_values(decoder, page, stored, live);
    if (!column) return;
    page->columns[page->column_count++] = column;
    column->type = store->index;
    column->count = tw_count_page_rows(bits);
    column->dense = dense && store->size && !store->stable;
    column->is_tag = !store->size;
    memcpy(column->bits, bits, sizeof bits);
    if (column->is_tag) memcpy(column->flipped, flipped, sizeof flipped);
}

static bool has_unsettled_rows(const tw_image_page *page)
{
    return tw_count_set(page->changed, TW_PAGE_WORDS) || tw_count_set(page->waiting, TW_PAGE_WORDS);
}

/* All of a page that comes before its entities. */
static bool take_heading(tw_decoder *decoder, tw_image_page *page, tw_image_place *place,
                         uint8_t flags)
{
    tkw_reader *in = &decoder->in;
    *place = (tw_image_place){.exists = true,
                              .has_holes = flags & TW_HAS_HOLES,
                              .needs_purge = flags & TW_NEEDS_PURGE,
                              .needs_review = flags & TW_NEEDS_REVIEW};
    page->has_births = flags & TW_HAS_BIRTHS;
    page->capacity = tw_take_u32(in);
    page->end = tw_take_u32(in);
    place->home = tw_take_u32(in);
    place->next_open = tw_take_page(in);
    const bool newborn = place->home == TW_NO_PAGE;
    if (!tw_decoder_finds(decoder,
                          page->capacity == tw_capacity_for(page->capacity) &&
                              page->end <= page->capacity &&
                              (place->needs_purge || !page->has_births) &&
                              (newborn ? !place->has_holes && !page->has_births
                                       : place->home < decoder->loading.image->layout->homes.count),
                          bad_page))
        return false;
    take_rows(decoder, page, page->alive, true);
    take_rows(decoder, page, page->changed, place->needs_purge);
    take_rows(decoder, page, page->waiting, place->needs_purge);
    return tw_decoder_finds(decoder, !has_unsettled_rows(page) || (place->needs_review && !newborn),
                            bad_page);
}

/* Its piece cannot be made until the number of its columns is known. */
static void take_page(tw_decoder *decoder, uint32_t index)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    tw_image_place *place = tw_image_place_at(image->layout, index);
    tw_image_page draft = {0};
    const uint8_t flags = tw_take_u8(in);
    if (!flags || !take_heading(decoder, &draft, place, flags)) return;
    take_entities(decoder, &draft, index);
    if (!in->failed && place->home <= image->layout->clusters.count) take_census(decoder, &draft);

    uint32_t left = tw_take_count32(in, 5);
    void **slot = in->failed ? NULL : tw_tree_slot(image->archive, &image->pages, index);
    tw_image_page *page = slot ? tw_image_page_make(image->archive, left) : NULL;
    if (!tw_decoder_has_memory(decoder, page) || !page) {
        tw_image_column_retire(image->archive, draft.entities);
        tw_image_column_retire(image->archive, draft.census);
        return;
    }
    draft.piece = page->piece;
    *slot = memcpy(page, &draft, sizeof draft);
    for (; left && !in->failed; left--)
        take_column(decoder, page, index);
}

void tw_decode_storage(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    (decoder->loading.version == 1 ? take_version_1_handles : take_handles)(decoder);
    tw_decode_homes(decoder);
    const uint32_t count = tw_take_count32(in, 1);
    if (!tw_decoder_finds(decoder, count <= TW_MAX_PAGES - TW_LOCAL_PAGES,
                          "it has too many pages") ||
        !tw_decoder_has_memory(decoder, TW_EXTEND(&image->allocator, image->layout->places, count)))
        return;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(image) && !in->failed; index++)
        take_page(decoder, index);
    if (in->failed) return;
    image->progress.census_sets = decoder->sets.count;
    finish_handles(decoder);
    tw_finish_homes(decoder);
}
