/* Reading a save's handles and pages, and checking all that storage relies on. */
#include "persist/format.h"
#include "world/page.h"

#define UNCLAIMED UINT32_MAX

static const char bad_handles[] = "its handles do not add up", bad_page[] = "a page makes no sense";

static bool claim(tw_image *image, uint32_t index, uint32_t place)
{
    if (index >= image->records.count || image->records.at[index].place != UNCLAIMED) return false;
    image->records.at[index].place = place;
    return true;
}

static void take_handles(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const size_t count = tw_take_count32(in, sizeof(uint32_t));
    const unsigned char *from = tw_take_space(in, count * sizeof(uint32_t));
    if (!from ||
        !tw_decoder_has_memory(decoder, TW_RESERVE(&image->allocator, image->records, count + 1)))
        return;
    tw_record *records = image->records.at;
    image->records.count = (uint32_t)count + 1;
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
        tw_record *record = &image->records.at[index];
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

static bool is_settled(const tw_image_page *page, uint32_t row)
{
    return !tw_test(page->changed, row) && !tw_test(page->waiting, row);
}

static tw_census_entry *census_of(const tw_image *image, const tw_image_page *page)
{
    return page->capacity && page->home <= image->clusters.count
               ? (void *)(image->data + page->census)
               : NULL;
}

static void take_entities(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    tw_image *image = decoder->loading.image;
    const size_t census_size = census_of(image, page) ? page->end * sizeof(tw_census_entry) : 0;
    const unsigned char *from =
        tw_take_space(&decoder->in, tw_count_set(page->alive, TW_PAGE_WORDS) * sizeof(uint32_t));
    if (!from ||
        !tw_decoder_has_memory(
            decoder,
            tw_image_extend(image, page->end * sizeof(uint32_t), TW_CACHE_LINE, &page->entities) &&
                tw_image_extend(image, census_size, TW_CACHE_LINE, &page->census)))
        return;
    uint32_t *entities = memset(tw_image_entities(image, page), 0, page->end * sizeof *entities);
    bool sound = true;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        for (uint64_t left = page->alive[word]; left; left &= left - 1, from += sizeof *entities) {
            const uint32_t row = word * 64 + tw_lowest(left);
            memcpy(&entities[row], from, sizeof *entities);
            sound &= claim(image, entities[row], index << TW_ROW_BITS | row);
        }
    }
    tw_census_entry *census = census_of(image, page);
    TW_FOR_BITS (row, page->alive, census ? TW_PAGE_WORDS : 0)
        if (is_settled(page, row)) sound &= (census[row].key = tkw_take_u64(&decoder->in)) != 0;
    tw_decoder_finds(decoder, sound, bad_handles);
}

static void skip_column(tw_decoder *decoder, const tw_image_page *page,
                        const tw_stored_type *stored, const uint64_t *bits)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        count += tw_popcount(bits[word] & page->alive[word]);
    if (count && !stored->expendable) {
        tw_meet_unknown(&decoder->in, stored->type->size ? "component" : "tag", stored->type->name,
                        "register it");
        decoder->reshuffles = decoder->loading.image->migrated = true;
    }
    tw_take_values(&decoder->in, stored, NULL, count, NULL);
}

static void take_values(tw_decoder *decoder, const tw_image_page *page,
                        const tw_image_column *column, const tw_stored_type *stored)
{
    tw_image *image = decoder->loading.image;
    tw_rows rows;
    tkw_entity entities[TW_PAGE_ROWS];
    tw_image_rows(image, page, column, &rows);
    for (uint32_t i = 0; !stored->same && i < rows.count; i++)
        entities[i] = tw_image_handle(image, tw_image_entities(image, page)[rows.rows[i]]);
    const size_t taken = tw_take_values(&decoder->in, stored, rows.values, rows.count,
                                        stored->same ? NULL : entities);
    if (stored->store->owns) image->owned_values += taken;
}

static void take_column(tw_decoder *decoder, tw_image_page *page, uint32_t index)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const tw_stored_type *stored = tw_take_type(in);
    tw_image_column column = {.dense = tw_take_u8(in)};
    take_rows(decoder, page, column.bits, page->needs_purge);
    if (stored && !stored->type->size && page->needs_review && decoder->version > 1)
        take_rows(decoder, page, column.flipped, page->needs_purge);
    if (in->failed || !stored) return;
    const tw_store *store = stored->store;
    if (!store) {
        skip_column(decoder, page, stored, column.bits);
        return;
    }

    uint32_t *last_page = &decoder->types.at[stored - decoder->types.at].last_page;
    if (!tw_decoder_finds(decoder, *last_page != index + 1, bad_page)) return;
    *last_page = index + 1;
    column.type = store->index;
    column.count = tw_count_set(column.bits, TW_PAGE_WORDS);
    column.dense &= store->size && !store->stable;
    const size_t size = (column.dense ? page->end : column.count) * store->size;
    if (!tw_decoder_has_memory(
            decoder,
            TW_MAKE_ROOM(&image->allocator, image->columns) &&
                tw_image_extend(image, size, store->size ? store->type->align : 1, &column.values)))
        return;
    TW_PUSH(image->columns, column);
    page->column_count++;
    take_values(decoder, page, &column, stored);
}

static bool has_unsettled_rows(const tw_image_page *page)
{
    return tw_count_set(page->changed, TW_PAGE_WORDS) || tw_count_set(page->waiting, TW_PAGE_WORDS);
}

static void take_page(tw_decoder *decoder, uint32_t index)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    tw_image_page *page = &image->pages.at[index];
    const uint8_t flags = tw_take_u8(in);
    if (!flags) return;
    *page = (tw_image_page){.first_column = image->columns.count,
                            .has_holes = flags & TW_HAS_HOLES,
                            .needs_purge = flags & TW_NEEDS_PURGE,
                            .needs_review = flags & TW_NEEDS_REVIEW,
                            .has_births = flags & TW_HAS_BIRTHS};
    page->capacity = tw_take_u32(in);
    page->end = tw_take_u32(in);
    page->home = tw_take_u32(in);
    page->next_open = tw_take_u32(in);
    const bool newborn = page->home == TW_NO_PAGE;
    if (!tw_decoder_finds(
            decoder,
            page->capacity == tw_capacity_for(page->capacity) && page->end <= page->capacity &&
                (page->needs_purge || !page->has_births) &&
                (newborn ? !page->has_holes && !page->has_births : page->home < image->homes.count),
            bad_page))
        return;
    take_rows(decoder, page, page->alive, true);
    take_rows(decoder, page, page->changed, page->needs_purge);
    take_rows(decoder, page, page->waiting, page->needs_purge);
    if (!tw_decoder_finds(decoder, !has_unsettled_rows(page) || (page->needs_review && !newborn),
                          bad_page))
        return;
    take_entities(decoder, page, index);
    for (uint32_t left = tw_take_count32(in, 5); left && !in->failed; left--)
        take_column(decoder, page, index);
}

static bool take_census(tw_image *image, const tw_image_page *page)
{
    tw_census_entry *census = census_of(image, page);
    TW_FOR_BITS (row, page->alive, census ? TW_PAGE_WORDS : 0) {
        if (!is_settled(page, row)) continue;
        if (!tw_map_reserve(&image->census, &image->allocator, 1)) return false;
        uint32_t *set = tw_map_put(&image->census, census[row].key)->pair;
        const uint32_t entity = tw_image_entities(image, page)[row], first = set[TW_CENSUS_FIRST];
        const uint32_t place = image->records.at[first].place;
        census[row] = (tw_census_entry){.key = census[row].key, .next = first};
        if (first)
            census_of(image, &image->pages.at[place >> TW_ROW_BITS])[place % TW_PAGE_ROWS]
                .previous = entity;
        set[TW_CENSUS_FIRST] = entity;
        set[TW_CENSUS_COUNT]++;
    }
    return true;
}

void tw_decode_storage(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    take_handles(decoder);
    tw_decode_homes(decoder);
    const uint32_t count = tw_take_count32(in, 1);
    if (!tw_decoder_finds(decoder, count <= TW_MAX_PAGES, "it has too many pages") ||
        !tw_decoder_has_memory(decoder, tw_image_reserve(image, in->left)))
        return;
    for (uint32_t index = 0; index < count && !in->failed; index++)
        if (tw_decoder_has_memory(decoder,
                                  TW_EXTEND(&image->allocator, image->pages, (size_t)index + 1)))
            take_page(decoder, index);
    if (in->failed) return;
    finish_handles(decoder);
    tw_finish_homes(decoder);
    for (uint32_t index = 0; index < count && !in->failed; index++)
        tw_decoder_has_memory(decoder, take_census(image, &image->pages.at[index]));
}
