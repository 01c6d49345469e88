/* Tidying values that own no memory where they lie, on their way into a save or out of one. */
#include "fields/describe.h"
#include "state/stored.h"

/* A mask covers a whole number of values. A larger value takes several windows of it. */
enum { MASK_SIZE = 512 };

typedef struct tidying {
    unsigned char *values;
    size_t size, bytes; /* of one value, and of all */
    bool verbatim;
    size_t window; /* the offset in a value that .mask begins at */
    unsigned char mask[MASK_SIZE];
} tidying;

static void note_saved_bytes(const tkw_field *field, size_t offset, void *data)
{
    tidying *work = data;
    const size_t first = TW_MAX(offset, work->window),
                 end = TW_MIN(offset + field->size, work->window + MASK_SIZE);
    if (first >= end || (field->kind == TKW_KIND_SKIP && !work->verbatim)) return;
    memset(work->mask + (first - work->window), 0xff, end - first);
    if (field->kind != TKW_KIND_STRING || first != offset) return;
    for (size_t at = offset; at < work->bytes; at += work->size) {
        const size_t length = tw_text_length(work->values + at, field->size);
        memset(work->values + at + length, 0, field->size - length);
    }
}

static void apply_mask(unsigned char *restrict bytes, const unsigned char *restrict mask,
                       size_t size)
{
    for (size_t at = 0; at < size; at++)
        bytes[at] &= mask[at];
}

void tw_tidy_to_save(const tkw_writer *out, const tkw_type *type, unsigned char *values,
                     size_t bytes)
{
    tidying work = {
        .values = values, .size = type->size, .bytes = bytes, .verbatim = out->verbatim};
    const size_t stride = TW_MAX(MASK_SIZE / type->size, 1) * type->size;
    for (; work.window < type->size; work.window += MASK_SIZE) {
        memset(work.mask, 0, sizeof work.mask);
        tw_visit_fields(type, 0, note_saved_bytes, &work);
        for (size_t at = type->size; at < stride; at += type->size)
            memcpy(work.mask + at, work.mask, type->size);
        const size_t width = TW_MIN(stride - work.window, MASK_SIZE);
        for (size_t at = work.window; at < bytes; at += stride)
            apply_mask(values + at, work.mask, TW_MIN(width, bytes - at));
    }
}

typedef struct arrivals {
    unsigned char *values;
    size_t size, bytes;
    const unsigned char *defaults;
} arrivals;

static void tidy_field(const tkw_field *field, size_t offset, void *data)
{
    if (field->kind != TKW_KIND_SKIP && field->kind != TKW_KIND_BOOL) return;
    const arrivals all = *(const arrivals *)data;
    for (size_t first = offset, end = offset + field->size; first < end; first++) {
        const unsigned char usual = all.defaults ? all.defaults[first] : 0;
        if (field->kind == TKW_KIND_SKIP)
            for (size_t at = first; at < all.bytes; at += all.size)
                all.values[at] = usual;
        else
            for (size_t at = first; at < all.bytes; at += all.size)
                all.values[at] = all.values[at] != 0;
    }
}

void tw_tidy_as_loaded(const tw_loading *loading, const tkw_type *type, unsigned char *values,
                       size_t bytes)
{
    if (!loading->verbatim)
        tw_visit_fields(type, 0, tidy_field,
                        &(arrivals){values, type->size, bytes, type->defaults});
}
