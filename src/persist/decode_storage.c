/* Reading a save's handles and pages, and checking all that storage relies on. */
#include "persist/format.h"
#include "world/page.h"

#define UNCLAIMED UINT32_MAX

static const char bad_handles[] = "its handles do not add up", bad_page[] = "a page makes no sense";

static bool claim(tw_image *image, uint32_t index, uint32_t place)
{
    if (index >= image->records.count || image->flat_records.at[index].place != UNCLAIMED)
        return false;
    image->flat_records.at[index].place = place;
    return true;
}

static void take_handles(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const size_t count = tw_take_count32(in, sizeof(uint32_t));
    const unsigned char *from = tw_take_space(in, count * sizeof(uint32_t));
    if (!from || !tw_decoder_has_memory(
                     decoder, TW_RESERVE(&image->allocator, image->flat_records, count + 1)))
        return;
    tw_record *records = image->flat_records.at;
    image->records.count = image->flat_records.count = (uint32_t)count + 1;
    records[0] = (tw_record){.place = TW_FREE};
    for (size_t i = 0; i < count; i++) {
        memcpy(&records[i + 1].generation, from + i * sizeof(uint32_t), sizeof(uint32_t));
        records[i + 1].place = UNCLAIMED;
    }
    for (uint32_t index = image->progress.free_index = tw_take_u32(in), next; index; index = next) {
        next = tw_take_u32(in);
        if (!tw_decoder_finds(decoder, next <= count && claim(image, index, TW_FREE | next),
                              bad_handles))
            return;
    }
}

/* A slot that is neither free nor in use has retired. */
static void finish_handles(tw_decoder *decoder)
{
    const tw_image *image = decoder->loading.image;
    bool sound = true;
    for (uint32_t index = 1; index < image->records.count; index++) {
        tw_record *record = &image->flat_records.at[index];
        sound &=
            record->place == UNCLAIMED ? record->generation == UINT32_MAX : record->generation > 0;
        if (record->place == UNCLAIMED) record->place = TW_FREE;
    }
    tw_decoder_finds(decoder, sound, bad_handles);
}

/* With `of_dead`, rows that are not alive may be among them. */
static void take_rows(tw_decoder *decoder, const tw_image_page *page, uint64_t *rows, bool of_dead)
{
    uint64_t allowed[TW_PAGE_WORDS] = {0}, stray = 0;
    tw_set_range(allowed, 0, page->end);
    memset(rows, 0, sizeof allowed);
    tkw_take_bytes(&decoder->in, rows, tw_words_for(page->end) * sizeof *rows);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        stray |= rows[word] & ~(of_dead ? allowed[word] : page->alive[word]);
    tw_decoder_finds(decoder, !stray, bad_page);
}

/* Gives a column a leaf for each word in which it has some of `rows`. If `from` is given, they get
 * its bytes, or with `borrows` point to them. */
static bool make_leaves(tw_decoder *decoder, tw_image_column *column, const uint64_t *rows,
                        const tw_lodging *kind, const unsigned char *from, bool borrows)
{
    tw_archive *archive = decoder->loading.image->archive;
    const size_t align = kind->definition ? kind->definition->type->align : kind->size;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        if (!rows[word]) continue;
        tw_leaf *leaf = column->leaves[word] =
            borrows ? tw_leaf_borrow(archive, rows[word], from)
                    : tw_leaf_make(archive, rows[word], kind->size, align,
                                   kind->owns ? kind->definition : NULL);
        if (!leaf) return tw_decoder_has_memory(decoder, false);
        if (!from) continue;
        const size_t bytes = tw_popcount(rows[word]) * kind->size;
        if (!borrows) memcpy(leaf->values, from, bytes);
        from += bytes;
    }
    return true;
}

/* A number for each of some rows. False after a failure. */
static bool take_numbers(tw_decoder *decoder, tw_image_column **column, const uint64_t *rows,
                         size_t size)
{
    const unsigned char *from =
        tw_take_space(&decoder->in, tw_count_set(rows, TW_PAGE_WORDS) * size);
    if (!from) return false;
    *column = tw_image_column_make(decoder->loading.image->archive);
    if (!*column) return tw_decoder_has_memory(decoder, false);
    return make_leaves(decoder, *column, rows, &(tw_lodging){.size = size}, from, false);
}

static void take_entities(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    if (!take_numbers(decoder, &page->entities, page->alive, sizeof(uint32_t))) return;
    bool sound = true;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        const uint32_t *entity =
            page->alive[word] ? (void *)page->entities->leaves[word]->values : NULL;
        for (uint64_t left = page->alive[word]; left; left &= left - 1)
            sound &= claim(decoder->loading.image, *entity++,
                           index << TW_ROW_BITS | (word * 64 + tw_lowest(left)));
    }
    tw_decoder_finds(decoder, sound, bad_handles);
}

/* It also notes each set, so that an install knows how many there are. */
static void take_census(tw_decoder *decoder, tw_image_page *page)
{
    uint64_t settled[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        settled[word] = page->alive[word] & ~(page->changed[word] | page->waiting[word]);
    void *keys[TW_PAGE_ROWS];
    if (!take_numbers(decoder, &page->census, settled, sizeof(uint64_t))) return;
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

/* Values that only an install will read are left where they are in the file, aligned or not. */
static void take_values(tw_decoder *decoder, const tw_image_page *page, tw_image_column *column,
                        const tw_stored_type *stored, const uint64_t *rows)
{
    const tw_store *store = stored->store;
    const tw_lodging kind = {
        .size = store->size, .definition = store->definition, .owns = store->owns};
    const uint32_t count = tw_count_set(rows, TW_PAGE_WORDS);
    if (stored->same && store->definition->plain && !store->owns) {
        const unsigned char *from = tw_take_space(&decoder->in, (uint64_t)count * store->size);
        if (from)
            make_leaves(decoder, column, rows, &kind, from,
                        !store->managed && !store->hidden && !decoder->for_merge);
        return;
    }
    void *values[TW_PAGE_ROWS];
    tkw_entity entities[TW_PAGE_ROWS], *entity = entities;
    if (store->size && !make_leaves(decoder, column, rows, &kind, NULL, false)) return;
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

static void take_column(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const tw_image_place *place = tw_image_place_at(image->layout, index);
    const tw_stored_type *stored = tw_take_type(in);
    const bool dense = tw_take_u8(in);
    uint64_t bits[TW_PAGE_WORDS], flipped[TW_PAGE_WORDS] = {0}, live[TW_PAGE_WORDS];
    take_rows(decoder, page, bits, place->needs_purge);
    if (stored && !stored->type->size && place->needs_review && decoder->version > 1)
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
    if (!tw_decoder_finds(decoder, *last_page != index + 1, bad_page)) return;
    *last_page = index + 1;
    tw_image_column *column = tw_image_column_make(image->archive);
    if (!tw_decoder_has_memory(decoder, column) || !column) return;
    page->columns[page->column_count++] = column;
    column->type = store->index;
    column->count = tw_count_set(bits, TW_PAGE_WORDS);
    column->dense = dense && store->size && !store->stable;
    column->is_tag = !store->size;
    memcpy(column->bits, bits, sizeof bits);
    if (column->is_tag) memcpy(column->flipped, flipped, sizeof flipped);
    if (store->size || stored->type->size) take_values(decoder, page, column, stored, live);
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
    take_handles(decoder);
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
