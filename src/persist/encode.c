/* Writing an image as a save. */
#include <stdarg.h>
#include <stdio.h>

#include "fields/describe.h"
#include "persist/format.h"
#include "state/slots.h"
#include "world/report.h"

/* Returns false if it has too many fields. */
static bool put_type(tkw_writer *out, const tkw_type *type)
{
    uint32_t fields = 0, constants = 0;
    while (type->fields && type->fields[fields].name)
        fields++;
    while (type->constants && type->constants[constants].name)
        constants++;
    tw_put_text(out, type->name);
    tw_put_u32(out, type->version);
    tw_put_u32(out, (uint32_t)type->size);
    tw_put_u32(out, type->size ? (uint32_t)type->align : 0);
    tw_put_u32(out, constants);
    for (uint32_t i = 0; i < constants; i++) {
        tw_put_text(out, type->constants[i].name);
        tkw_put_u64(out, (uint64_t)type->constants[i].value);
    }
    tw_put_u32(out, fields);
    bool fits = fields <= TW_MOST_FIELDS;
    for (uint32_t i = 0; i < fields; i++) {
        const tkw_field *field = &type->fields[i];
        tw_put_text(out, field->name);
        tw_put_u32(out, (uint32_t)field->offset);
        tw_put_u32(out, (uint32_t)field->size);
        tw_put_u8(out, (uint8_t)field->kind);
        tw_put_u8(out, (uint8_t)field->meaning);
        tw_put_u8(out, (field->growable ? TW_GROWABLE : 0) | (field->type ? TW_HAS_TYPE : 0));
        tw_put_text(out, field->source ? field->source : "");
        if (field->type) fits &= put_type(out, field->type);
    }
    return fits;
}

bool tw_encode_type(tkw_writer *out, const tkw_type *type, unsigned flags)
{
    const uint8_t traits = tw_relation_traits(type);
    tw_put_u8(out, (uint8_t)(flags | (traits ? TW_RELATION_TYPE : 0U)));
    if (traits) tw_put_u8(out, traits);
    return put_type(out, type);
}

void tw_encode_glossary(tkw_writer *out, const tw_glossary *glossary, uint32_t later)
{
    if (glossary->older)
        tw_encode_glossary(out, glossary->older, later + glossary->places.count);
    else
        tw_put_u32(out, later + glossary->places.count);
    for (size_t at = 0; at < glossary->text.count;) {
        const char *name = (const char *)glossary->text.at + at;
        tw_put_text(out, name);
        at += strlen(name) + 1;
    }
}

static void put_progress(tkw_writer *out, const tw_progress *progress)
{
    tkw_put_u64(out, progress->steps);
    tkw_put_u64(out, progress->settles);
    tkw_put_u64(out, progress->stages);
    tkw_put_u64(out, progress->newborns);
    tkw_put_u64(out, progress->last_newborns);
    tkw_put_u64(out, progress->lent_bytes);
    tw_put_u8(out, progress->has_pending);
}

_Static_assert(TW_RECORDS_PER_GROUP % TW_SLOTS_PER_BLOCK == 0, "a block must lie in one group");

static bool are_uniform(const tw_record *records)
{
    uint32_t differences = 0;
    for (uint32_t i = 0; i < TW_SLOTS_PER_BLOCK; i++)
        differences |=
            (records[i].generation ^ records[0].generation) | (records[i].place & TW_FREE);
    return !differences;
}

static void put_handles(tkw_writer *out, const tw_image *image)
{
    const uint32_t last = image->records.count - 1;
    tw_put_u32(out, last);
    tw_put_u32(out, image->progress.free_index);
    for (tw_slot_block block = {0}; tw_next_slots(&block, last);) {
        const tw_record *record = tw_image_record(image, block.first);
        if (block.end - block.first == TW_SLOTS_PER_BLOCK && are_uniform(record)) {
            tw_put_uniform_slots(out, record->generation);
            continue;
        }
        uint32_t *generations = block.generations + block.first % TW_SLOTS_PER_BLOCK;
        uint32_t *links = block.next_free + block.first % TW_SLOTS_PER_BLOCK;
        for (uint32_t i = 0, first = block.first, count = block.end - first; i < count; i++) {
            generations[i] = record[i].generation;
            links[i] = record[i].place & TW_FREE ? record[i].place & ~TW_FREE : first + i;
        }
        tw_put_slots(out, &block);
    }
}

static void put_homes(tkw_writer *out, const tw_image *image)
{
    tw_put_u32(out, image->layout->clusters.count);
    for (uint32_t i = 0; i < image->layout->clusters.count; i++) {
        const tw_image_cluster *cluster = &image->layout->clusters.at[i];
        tw_put_u32(out, cluster->count);
        tkw_put_bytes(out, cluster->types, cluster->count * sizeof *cluster->types);
    }
    tw_put_u32(out, image->layout->homes.count);
    for (uint32_t i = 0; i < image->layout->homes.count; i++) {
        const tw_image_home *home = &image->layout->homes.at[i];
        tkw_put_u64(out, home->key);
        tw_put_u32(out, tw_page_in_file(home->open));
        tw_put_u32(out, tw_page_in_file(home->filling));
        tw_put_u32(out, home->parent);
        if (!home->parent) continue;
        tw_put_u32(out, home->tag);
        tw_put_u8(out, (uint8_t)(home->lacks * TW_LACKS | home->wide * TW_WIDE));
    }
    tw_put_u32(out, tw_page_in_file(image->progress.nursery));
}

static void put_rows(tkw_writer *out, const tw_image_page *page, const uint64_t *rows)
{
    tkw_put_bytes(out, rows, tw_words_for(page->end) * sizeof *rows);
}

/* The bytes of a column's values, which may be NULL, as they are. Returns where they are put, or
 * NULL if there are none or after a failure. */
static unsigned char *put_leaves(tkw_writer *out, const tw_image_column *column, size_t size)
{
    const size_t bytes = column ? tw_leaves_count(column->leaves) * size : 0;
    unsigned char *to = bytes ? tw_put_space(out, bytes) : NULL;
    if (to) tw_leaves_pack(column->leaves, size, to);
    return to;
}

/* For values that own memory. Those with cut arrays are put from copies. */
static void put_owners(tkw_writer *out, const tw_image *image, const tw_image_column *column)
{
    const tkw_type *type = tw_image_type_of(image, column->type);
    void *values[TW_PAGE_ROWS];
    uint64_t opened[TW_PAGE_WORDS] = {0};
    const uint32_t count = tw_list_values(column, type->size, values);
    tw_growables list;
    tw_list_growables(&list, type);
    for (uint32_t i = 0; tw_image_shares_items(image, column->type) && i < count && !out->failed;
         i++) {
        if (!tw_items_are_cut(&list, values[i])) continue;
        values[i] = tw_items_open(out->allocator, &list, values[i]);
        out->failed = !values[i];
        if (values[i]) tw_set(opened, i);
    }
    if (!out->failed) tw_put_values(out, type, values, count);
    TW_FOR_BITS (i, opened, TW_PAGE_WORDS)
        tw_items_close(out->allocator, type, values[i]);
}

static void put_column(tkw_writer *out, const tw_image *image, const tw_image_page *page,
                       const tw_image_column *column, bool with_flips)
{
    const tw_definition *definition = image->types->all.at[column->type].definition;
    tw_put_u32(out, column->type);
    tw_put_u8(out, column->dense);
    put_rows(out, page, column->bits);
    if (column->is_tag) {
        if (with_flips) put_rows(out, page, column->flipped);
    } else if (!image->types->all.at[column->type].owns) {
        const uint32_t start = out->bytes.count;
        unsigned char *values = put_leaves(out, column, definition->type->size);
        if (values && !definition->plain)
            tw_tidy_to_save(out, definition->type, values, out->bytes.count - start);
    } else {
        put_owners(out, image, column);
    }
}

static void put_page(tkw_writer *out, const tw_image *image, uint32_t index)
{
    const tw_image_place *place = tw_image_place_at(image->layout, index);
    const tw_image_page *page = tw_image_page_at(image, index);
    if (!page) {
        tw_put_u8(out, 0);
        return;
    }
    tw_put_u8(out,
              (uint8_t)(TW_EXISTS | place->has_holes * TW_HAS_HOLES |
                        place->needs_purge * TW_NEEDS_PURGE |
                        place->needs_review * TW_NEEDS_REVIEW | page->has_births * TW_HAS_BIRTHS));
    tw_put_u32(out, page->capacity);
    tw_put_u32(out, page->end);
    tw_put_u32(out, place->home);
    tw_put_u32(out, tw_page_in_file(place->next_open));
    put_rows(out, page, page->alive);
    put_rows(out, page, page->changed);
    put_rows(out, page, page->waiting);
    put_leaves(out, page->entities, sizeof(uint32_t));
    put_leaves(out, page->census, sizeof(uint64_t));
    tw_put_u32(out, page->column_count);
    for (uint32_t i = 0; i < page->column_count; i++)
        put_column(out, image, page, page->columns[i], place->needs_review);
}

static tkw_status put_part(tkw_writer *out, const tw_image *image, uint32_t index)
{
    tw_part *part;
    const tkw_status status = tw_image_open_part(image, index, out->allocator, &part);
    if (!status) {
        const bool blank = part->local || tw_part_is_blank(part);
        tw_put_text(out, part->name);
        tw_put_u8(out, (part->type ? TW_TYPED : 0) | (blank ? TW_BLANK : 0));
        tw_put_u32(out, 0);
        const uint32_t start = out->bytes.count;
        tw_part_write(part, part->state, out);
        if (!out->failed)
            memcpy(out->bytes.at + start - sizeof start, &(uint32_t){out->bytes.count - start},
                   sizeof start);
    }
    tw_image_close_part(image, index, out->allocator, part);
    return status;
}

/* Returns one that has too many fields, or NULL. */
static const tkw_type *put_types(tkw_writer *out, const tw_image *image)
{
    tw_put_u32(out, image->types->all.count);
    for (uint32_t i = 0; i < image->types->all.count; i++) {
        const tw_image_type *type = &image->types->all.at[i];
        const unsigned flags = (type->key ? TW_SPLITS_STORAGE : 0U) |
                               (type->local ? TW_LOCAL_TYPE : 0U) |
                               (type->common_in_newborns ? TW_COMMON_IN_NEWBORNS : 0U);
        if (!tw_encode_type(out, type->definition->type, flags)) return type->definition->type;
    }
    return NULL;
}

/* Enough for most of a save, so that its buffer seldom has to grow. */
static size_t likely_size(const tw_image *image)
{
    enum { HEADING = 3 * 8 * TW_PAGE_WORDS + 32 };
    size_t size = 2 * sizeof(uint32_t) * image->records.count;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(image); index++) {
        const tw_image_page *page = tw_image_page_at(image, index);
        for (uint32_t i = 0; page && i < page->column_count; i++)
            size += HEADING +
                    page->columns[i]->count * tw_image_type_of(image, page->columns[i]->type)->size;
    }
    return size;
}

TW_PRINTF(3, 4) static tkw_status fail(tkw_error *error, tkw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = status;
}

tkw_status tw_encode_alone(const tw_image *image, tkw_writer *out, tkw_error *error)
{
    out->image = image;
    (void)TW_RESERVE(out->allocator, out->bytes, likely_size(image));
    tkw_put_bytes(out, TKW_SAVE_MAGIC, TW_MAGIC_SIZE);
    tkw_put_u64(out, TW_FORMAT_VERSION);
    tkw_put_u64(out, 0);
    const tkw_type *too_large = put_types(out, image);
    if (too_large)
        return fail(error, TKW_ERROR_LIMIT, "%s has more than %d fields; split it", too_large->name,
                    TW_MOST_FIELDS);
    tw_encode_glossary(out, &image->glossary->names, 0);
    put_progress(out, &image->progress);
    put_handles(out, image);
    put_homes(out, image);
    tw_put_u32(out, image->layout->places.count);
    for (uint32_t i = TW_LOCAL_PAGES; i < tw_image_page_end(image); i++)
        put_page(out, image, i);
    tw_put_u32(out, image->parts->all.count);
    for (uint32_t i = 0; i < image->parts->all.count; i++) {
        const tkw_status status = put_part(out, image, i);
        if (status)
            return fail(error, status,
                        status == TKW_ERROR_MEMORY ? "out of memory" : "a copy hook failed");
    }

    if (!out->failed) {
        const uint64_t size = (uint64_t)out->bytes.count + TW_CHECKSUM_SIZE;
        memcpy(out->bytes.at + TW_HEADER_SIZE - sizeof size, &size, sizeof size);
        tkw_put_u64(out, tw_save_checksum(TW_FORMAT_VERSION, out->bytes.at, out->bytes.count));
    }
    if (out->unsaved)
        return fail(error, TKW_ERROR_TYPE,
                    "a %s cannot be saved; it must be registered, and if it has a .copy hook it "
                    "needs TKW_FIELDS, with its pointers marked TKW_SKIP",
                    out->unsaved);
    return out->failed
               ? fail(error, TKW_ERROR_MEMORY, "out of memory, or the save would pass 4 GiB")
               : TKW_OK;
}

tkw_status tw_encode(tkw_world *world, const tw_image *image, tkw_writer *out)
{
    tkw_error error;
    return tw_encode_alone(image, out, &error) ? tw_fail(world, error.status, "%s", error.message)
                                               : TKW_OK;
}
