/* Writing an image as a save. */
#include "base/hash.h"
#include "fields/describe.h"
#include "persist/format.h"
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

static void put_glossary(tkw_writer *out, const tw_glossary *glossary)
{
    tw_put_u32(out, glossary->places.count);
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

static void put_handles(tkw_writer *out, const tw_image *image)
{
    const tw_record *records = image->records.at;
    tw_put_u32(out, image->records.count - 1);
    unsigned char *to = tw_put_space(out, (image->records.count - 1) * sizeof(uint32_t));
    for (size_t i = 1; to && i < image->records.count; i++)
        memcpy(to + (i - 1) * sizeof(uint32_t), &records[i].generation, sizeof(uint32_t));
    for (uint32_t index = image->progress.free_index; index;
         index = records[index].place & ~TW_FREE)
        tw_put_u32(out, index);
    tw_put_u32(out, 0);
}

static void put_homes(tkw_writer *out, const tw_image *image)
{
    tw_put_u32(out, image->clusters.count);
    for (uint32_t i = 0; i < image->clusters.count; i++) {
        const tw_image_cluster *cluster = &image->clusters.at[i];
        tw_put_u32(out, cluster->count);
        tkw_put_bytes(out, cluster->types, cluster->count * sizeof *cluster->types);
    }
    tw_put_u32(out, image->homes.count);
    for (uint32_t i = 0; i < image->homes.count; i++) {
        const tw_image_home *home = &image->homes.at[i];
        tkw_put_u64(out, home->key);
        tw_put_u32(out, home->open);
        tw_put_u32(out, home->filling);
        tw_put_u32(out, home->parent);
        if (!home->parent) continue;
        tw_put_u32(out, home->tag);
        tw_put_u8(out, (uint8_t)(home->lacks * TW_LACKS | home->wide * TW_WIDE));
    }
    tw_put_u32(out, image->nursery);
}

static void put_rows(tkw_writer *out, const tw_image_page *page, const uint64_t *rows)
{
    tkw_put_bytes(out, rows, tw_words_for(page->end) * sizeof *rows);
}

static void put_entities(tkw_writer *out, const tw_image *image, const tw_image_page *page)
{
    const uint32_t *entities = tw_image_entities(image, page);
    if (tw_count_set(page->alive, TW_PAGE_WORDS) == page->end) {
        tkw_put_bytes(out, entities, page->end * sizeof *entities);
    } else {
        TW_FOR_BITS (row, page->alive, TW_PAGE_WORDS)
            tw_put_u32(out, entities[row]);
    }
    const tw_census_entry *census = (const void *)(image->data + page->census);
    TW_FOR_BITS (row, page->alive, page->home <= image->clusters.count ? TW_PAGE_WORDS : 0)
        if (!tw_test(page->changed, row) && !tw_test(page->waiting, row))
            tkw_put_u64(out, census[row].key);
}

static void put_column(tkw_writer *out, const tw_image *image, const tw_image_page *page,
                       const tw_image_column *column)
{
    const tkw_type *type = tw_image_type_of(image, column->type);
    tw_put_u32(out, column->type);
    tw_put_u8(out, column->dense);
    put_rows(out, page, column->bits);
    if (!type->size && page->needs_review) put_rows(out, page, column->flipped);
    if (!type->size) return;
    tw_rows rows;
    tw_image_rows(image, page, column, &rows);
    tw_put_values(out, type, rows.values, rows.count);
}

static void put_page(tkw_writer *out, const tw_image *image, const tw_image_page *page)
{
    tw_put_u8(out,
              (uint8_t)((page->capacity ? TW_EXISTS : 0) | page->has_holes * TW_HAS_HOLES |
                        page->needs_purge * TW_NEEDS_PURGE | page->needs_review * TW_NEEDS_REVIEW |
                        page->has_births * TW_HAS_BIRTHS));
    if (!page->capacity) return;
    tw_put_u32(out, page->capacity);
    tw_put_u32(out, page->end);
    tw_put_u32(out, page->home);
    tw_put_u32(out, page->next_open);
    put_rows(out, page, page->alive);
    put_rows(out, page, page->changed);
    put_rows(out, page, page->waiting);
    put_entities(out, image, page);
    tw_put_u32(out, page->column_count);
    for (uint32_t i = 0; i < page->column_count; i++)
        put_column(out, image, page, &image->columns.at[page->first_column + i]);
}

static void put_part(tkw_writer *out, const tw_part *part)
{
    const bool blank = part->desc.hash && !tw_part_hash(part, part->state);
    tw_put_text(out, part->name);
    tw_put_u8(out, (part->type ? TW_TYPED : 0) | (blank ? TW_BLANK : 0));
    tw_put_u32(out, 0);
    const uint32_t start = out->bytes.count;
    tw_part_write(part, part->state, out);
    if (!out->failed)
        memcpy(out->bytes.at + start - sizeof start, &(uint32_t){out->bytes.count - start},
               sizeof start);
}

static tkw_status put_types(tkw_world *world, tkw_writer *out, const tw_image *image)
{
    tw_put_u32(out, image->types.count);
    for (uint32_t i = 0; i < image->types.count; i++) {
        const tw_image_type *type = &image->types.at[i];
        tw_put_u8(out, (type->key ? TW_SPLITS_STORAGE : 0) |
                           (type->common_in_newborns ? TW_COMMON_IN_NEWBORNS : 0));
        if (!put_type(out, type->definition->type))
            return tw_fail(world, TKW_ERROR_LIMIT, "%s has more than %d fields; split it",
                           type->definition->type->name, TW_MOST_FIELDS);
    }
    return TKW_OK;
}

tkw_status tw_encode(tkw_world *world, const tw_image *image, tkw_writer *out)
{
    out->image = image;
    (void)TW_RESERVE(out->allocator, out->bytes,
                     image->data_size + image->records.count * sizeof(uint32_t));
    tkw_put_bytes(out, TKW_SAVE_MAGIC, TW_MAGIC_SIZE);
    tkw_put_u64(out, TW_FORMAT_VERSION);
    tkw_put_u64(out, 0);
    const tkw_status status = put_types(world, out, image);
    if (status) return status;
    put_glossary(out, &image->glossary);
    put_progress(out, &image->progress);
    put_handles(out, image);
    put_homes(out, image);
    tw_put_u32(out, image->pages.count);
    for (uint32_t i = 0; i < image->pages.count; i++)
        put_page(out, image, &image->pages.at[i]);
    tw_put_u32(out, image->parts.count);
    for (uint32_t i = 0; i < image->parts.count; i++)
        put_part(out, image->parts.at[i]);

    if (!out->failed) {
        const uint64_t size = (uint64_t)out->bytes.count + TW_CHECKSUM_SIZE;
        memcpy(out->bytes.at + TW_HEADER_SIZE - sizeof size, &size, sizeof size);
        tkw_put_u64(out, tw_checksum(0, out->bytes.at, out->bytes.count));
    }
    if (out->unsaved)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "a %s cannot be saved; it must be registered, and if it has a .copy hook it "
                       "needs TKW_FIELDS, with its pointers marked TKW_SKIP",
                       out->unsaved);
    return out->failed
               ? tw_fail(world, TKW_ERROR_MEMORY, "out of memory, or the save would pass 4 GiB")
               : TKW_OK;
}
