/* Finding the first thing in which two images differ. What the hash ignores, this does too. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/number.h"
#include "persist/persist.h"
#include "world/report.h"

enum { SHOWN = 64 };

TW_PRINTF(3, 4) static void append(char *text, size_t size, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    (void)vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

#define APPEND(text, ...) append(text, sizeof(text), __VA_ARGS__)

typedef struct finding {
    tkw_difference *difference;
    char shown[2][SHOWN];
} finding;

/* One element, or a whole string. */
static void show(char *text, const tkw_field *field, const unsigned char *at)
{
    if (field->kind == TKW_KIND_STRING) {
        tkw_field items = *field;
        if (field->growable) at = tkw_items_of(field, at, &items);
        append(text, SHOWN, "\"%.*s\"", (int)TW_MIN(tw_text_length(at, items.size), SHOWN - 3),
               at ? (const char *)at : "");
    } else if (field->kind == TKW_KIND_ENTITY) {
        tkw_entity entity;
        memcpy(&entity, at, sizeof entity);
        append(text, SHOWN, "%" PRIu32 "v%" PRIu32, entity.index, entity.generation);
    } else {
        const tkw_number number = tkw_number_read(field->kind, at);
        if (number.is_real)
            append(text, SHOWN, "%.*g", field->kind == TKW_KIND_F32 ? 9 : 17, number.real);
        else
            append(text, SHOWN, "%s%" PRIu64, number.negative ? "-" : "", number.magnitude);
    }
}

static void find_in_value(finding *found, const tkw_type *type, const unsigned char *a,
                          const unsigned char *b);

static bool find_in_field(finding *found, const tkw_field *field, const unsigned char *a,
                          const unsigned char *b)
{
    char *path = found->difference->field;
    const size_t room = sizeof found->difference->field;
    tkw_field element = *field, other = *field;
    if (field->growable && field->kind != TKW_KIND_STRING) {
        a = tkw_items_of(field, a, &element);
        b = tkw_items_of(field, b, &other);
    }
    const size_t size = field->kind == TKW_KIND_STRING ? field->size : tw_element_size(field);
    const size_t counts[2] = {element.size / size, other.size / size};
    const size_t shared = field->kind == TKW_KIND_SKIP ? 0 : TW_MIN(counts[0], counts[1]);
    element.size = size;
    size_t i = 0;
    while (i < shared &&
           tw_hash_field(0, &element, a + i * size) == tw_hash_field(0, &element, b + i * size))
        i++;
    if (i == shared && counts[0] == counts[1]) return false;

    append(path, room, "%s%s", *path && *field->name ? "." : "", field->name);
    if (i < shared && (field->size > size || field->growable != element.growable))
        append(path, room, "[%zu]", i);
    if (i < shared && field->kind == TKW_KIND_STRUCT) {
        find_in_value(found, field->type, a + i * size, b + i * size);
        return true;
    }
    for (int side = 0; side < 2; side++)
        if (i < shared)
            show(found->shown[side], &element, (side ? b : a) + i * size);
        else
            append(found->shown[side], SHOWN, "%zu long", counts[side]);
    return true;
}

static void find_in_value(finding *found, const tkw_type *type, const unsigned char *a,
                          const unsigned char *b)
{
    const tkw_field raw[] = {{.name = "", .size = type->size, .kind = TKW_KIND_U8}, {0}};
    for (const tkw_field *field = type->fields ? type->fields : raw; field->name; field++)
        if (find_in_field(found, field, a + field->offset, b + field->offset)) return;
}

/* A value as one side has it. */
typedef struct holding {
    const tkw_type *type;
    const void *value; /* NULL if it has none */
    bool shares;       /* it is kept as state/items.h does */
} holding;

static holding holding_in(const tw_image *image, uint32_t type, const void *value)
{
    return (holding){tw_image_type_of(image, type), value, tw_image_shares_items(image, type)};
}

static uint64_t hash_of(holding side)
{
    return (side.shares ? tw_items_hash_value : tw_hash_value)(0, side.type, side.value);
}

static bool differ(holding a, holding b)
{
    if (!a.value || !b.value) return a.value != b.value;
    if (a.type != b.type && !tw_same_layout(a.type, b.type)) return true;
    return a.type->size && memcmp(a.value, b.value, a.type->size) != 0 && hash_of(a) != hash_of(b);
}

/* Finishes a message that has named the two values. */
static void explain(tkw_difference *difference, holding a, holding b)
{
    finding found = {.difference = difference};
    if (!a.value || !b.value) {
        APPEND(difference->message, " is only in the %s", a.value ? "first" : "second");
    } else if (!tw_same_layout(a.type, b.type)) {
        APPEND(difference->message, " is of two different types");
    } else {
        find_in_value(&found, a.type, a.value, b.value);
        APPEND(difference->message, "%s%s is %s in the first and %s in the second",
               a.type->fields ? "." : "", difference->field, found.shown[0], found.shown[1]);
    }
}

static holding component_of(const tw_image *image, tkw_entity entity, const char *name)
{
    const uint32_t type = tw_image_type_index(image, tw_hash_name(name));
    if (type == TW_NO_BIT) return (holding){0};
    return holding_in(image, type, tw_image_value(image, entity, type));
}

/* Their table says more of what differs. */
static bool follows_from_pairs(const tkw_type *type)
{
    return !type->size && (tw_after_prefix(type->name, "tkw.Source/") ||
                           tw_after_prefix(type->name, "tkw.Target/"));
}

/* Of `first` and the components that a live entity has in `a`, the first by name that differs. */
static const char *first_component(const tw_image *a, const tw_image *b, tkw_entity entity,
                                   const char *first)
{
    const uint32_t place = tw_image_record(a, entity.index)->place, row = place % TW_PAGE_ROWS;
    const tw_image_page *page = tw_image_page_at(a, place >> TW_ROW_BITS);
    if (tw_image_record(b, entity.index)->place == place &&
        tw_image_page_at(b, place >> TW_ROW_BITS) == page)
        return first; /* they share it */
    for (uint32_t i = 0; i < page->column_count; i++) {
        const tw_image_column *column = page->columns[i];
        if (!tw_test(column->bits, row)) continue;
        const holding own = holding_in(a, column->type, tw_image_cell(a, column, row));
        if ((!first || strcmp(own.type->name, first) < 0) && !follows_from_pairs(own.type) &&
            differ(own, component_of(b, entity, own.type->name)))
            first = own.type->name;
    }
    return first;
}

static tkw_status explain_components(const tw_image *const images[2], tkw_entity entity,
                                     const char *name, tkw_difference *difference)
{
    holding sides[2];
    void *opened[2] = {NULL, NULL};
    bool room = true;
    for (int side = 0; side < 2; side++) {
        sides[side] = component_of(images[side], entity, name);
        if (!sides[side].shares || !sides[side].value) continue;
        tw_growables list;
        tw_list_growables(&list, sides[side].type);
        if (!tw_items_are_cut(&list, sides[side].value)) continue;
        sides[side].value = opened[side] =
            tw_items_open(&images[side]->allocator, &list, sides[side].value);
        room &= opened[side] != NULL;
    }
    if (room) explain(difference, sides[0], sides[1]);
    for (int side = 0; side < 2; side++)
        if (opened[side]) tw_items_close(&images[side]->allocator, sides[side].type, opened[side]);
    return room ? TKW_OK : TKW_ERROR_MEMORY;
}

static tkw_status diff_entity(const tw_image *a, const tw_image *b, uint32_t index,
                              tkw_difference *difference)
{
    tkw_entity entity = tw_image_handle(a, index);
    if (!tw_image_alive(a, entity)) entity = tw_image_handle(b, index);
    const bool in_a = tw_image_alive(a, entity), in_b = tw_image_alive(b, entity);
    const char *name =
        in_a && in_b ? first_component(b, a, entity, first_component(a, b, entity, NULL)) : NULL;
    if (in_a == in_b && !name) return TKW_OK;

    difference->found = true;
    difference->entity = entity;
    APPEND(difference->message, "entity %" PRIu32 "v%" PRIu32, entity.index, entity.generation);
    if (!name) {
        APPEND(difference->message, " is alive only in the %s", in_a ? "first" : "second");
        return TKW_OK;
    }
    APPEND(difference->component, "%s", name);
    APPEND(difference->message, "'s %s", difference->component);
    return explain_components((const tw_image *[]){a, b}, entity, name, difference);
}

static const tw_part *first_part(const tw_image *a, const tw_image *b, const tw_part *first)
{
    for (uint32_t i = 0; i < a->parts->all.count; i++) {
        const tw_part *part = a->parts->all.at[i];
        const uint32_t other = tw_image_part_named(b, part->name_hash);
        if ((!first || strcmp(part->name, first->name) < 0) &&
            tw_image_part_hash(a, i) != (other == TW_NO_BIT ? 0 : tw_image_part_hash(b, other)))
            first = part;
    }
    return first;
}

/* Of two parts that each hold one value. */
static tkw_status explain_values(const tw_image *a, uint32_t in_a, const tw_image *b, uint32_t in_b,
                                 tkw_difference *difference)
{
    tw_part *first, *second = NULL;
    tkw_status status = tw_image_open_part(a, in_a, &a->allocator, &first);
    if (!status) status = tw_image_open_part(b, in_b, &b->allocator, &second);
    if (!status) {
        APPEND(difference->component, "%s", first->type->name);
        APPEND(difference->message, ": %s", difference->component);
        explain(difference, (holding){first->type, first->state, false},
                (holding){second->type, second->state, false});
    }
    tw_image_close_part(a, in_a, &a->allocator, first);
    tw_image_close_part(b, in_b, &b->allocator, second);
    return status;
}

/* The pairs that one side has in a part, which it may lack. */
typedef struct pair_listing {
    tw_part *part;
    tw_ranking values;
    const tkw_type *type;
} pair_listing;

static tkw_status list_pairs(const tw_image *image, uint32_t index, pair_listing *list)
{
    uint64_t type_hash;
    if (index == TW_NO_BIT) return TKW_OK;
    const tkw_status status = tw_image_open_part(image, index, &image->allocator, &list->part);
    if (status) return status;
    if (!list->part->sharing->list_pairs(list->part->state, &image->allocator, &list->values,
                                         &type_hash))
        return TKW_ERROR_MEMORY;
    list->type = tw_image_type_of(image, tw_image_type_index(image, type_hash));
    return TKW_OK;
}

static uint64_t rank_at(const pair_listing *list, uint32_t at)
{
    return at < list->values.count ? list->values.at[at].rank : UINT64_MAX;
}

/* Both sides have the same entities, or this would not be the first difference. */
static void compare_pairs(const tw_image *image, const pair_listing lists[2],
                          tkw_difference *difference)
{
    for (uint32_t at = 0; at < TW_MAX(lists[0].values.count, lists[1].values.count); at++) {
        const uint64_t rank = TW_MIN(rank_at(&lists[0], at), rank_at(&lists[1], at));
        holding sides[2];
        for (int side = 0; side < 2; side++)
            sides[side] = (holding){
                lists[side].type,
                rank_at(&lists[side], at) == rank ? lists[side].values.at[at].item : NULL, false};
        if (!differ(sides[0], sides[1])) continue;
        const tkw_entity source = difference->entity =
                             tw_image_handle(image, (uint32_t)(rank >> 32)),
                         target = tw_image_handle(image, (uint32_t)rank);
        APPEND(difference->component, "%s", sides[!sides[0].value].type->name);
        *difference->message = 0;
        APPEND(difference->message, "the pair %s(%" PRIu32 "v%" PRIu32 ", %" PRIu32 "v%" PRIu32 ")",
               difference->component, source.index, source.generation, target.index,
               target.generation);
        explain(difference, sides[0], sides[1]);
        return;
    }
    APPEND(difference->message, " has the same pairs in another order");
}

static tkw_status explain_pairs(const tw_image *const images[2], const uint32_t parts[2],
                                tkw_difference *difference)
{
    pair_listing lists[2] = {0};
    tkw_status status = list_pairs(images[0], parts[0], &lists[0]);
    if (!status) status = list_pairs(images[1], parts[1], &lists[1]);
    if (!status) compare_pairs(images[0], lists, difference);
    for (int side = 0; side < 2; side++) {
        const tkw_allocator *allocator = &images[side]->allocator;
        TW_RELEASE(allocator, lists[side].values);
        if (lists[side].part)
            tw_image_close_part(images[side], parts[side], allocator, lists[side].part);
    }
    return status;
}

static tkw_status diff_parts(const tw_image *a, const tw_image *b, tkw_difference *difference)
{
    const tw_part *part = first_part(b, a, first_part(a, b, NULL));
    if (!part) return TKW_OK;
    const uint32_t in_a = tw_image_part_named(a, part->name_hash),
                   in_b = tw_image_part_named(b, part->name_hash);
    difference->found = true;
    APPEND(difference->part, "%s", part->name);
    APPEND(difference->message, "the part \"%s\"", difference->part);
    if (part->sharing && part->sharing->list_pairs)
        return explain_pairs((const tw_image *[]){a, b}, (uint32_t[]){in_a, in_b}, difference);
    if (in_a == TW_NO_BIT || in_b == TW_NO_BIT)
        APPEND(difference->message, " is only in the %s", in_b == TW_NO_BIT ? "first" : "second");
    else if (a->parts->all.at[in_a]->type && b->parts->all.at[in_b]->type)
        return explain_values(a, in_a, b, in_b, difference);
    else
        APPEND(difference->message, " differs");
    return TKW_OK;
}

static bool diff_order(const tw_image *a, const tw_image *b, tkw_difference *difference)
{
    bool same_handles =
        a->records.count == b->records.count && a->progress.free_index == b->progress.free_index;
    for (uint32_t index = 0; index < TW_MIN(a->records.count, b->records.count); index++) {
        if (memcmp(tw_image_record(a, index), tw_image_record(b, index), sizeof(tw_record)) == 0)
            continue;
        same_handles = false;
        if (tw_image_record(a, index)->place & TW_FREE) continue;
        difference->entity = tw_image_handle(a, index);
        APPEND(difference->message,
               "entity %" PRIu32 "v%" PRIu32
               " is stored in another place, so loops differ in order",
               index, difference->entity.generation);
        return true;
    }
    if (!same_handles) APPEND(difference->message, "the handles that will be issued next differ");
    return !same_handles;
}

tkw_status tkw_snapshot_diff(const tkw_snapshot *a, const tkw_snapshot *b,
                             tkw_difference *difference)
{
    if (difference) *difference = (tkw_difference){0};
    if (!difference || !a || !b || !a->filled || !b->filled) return TKW_ERROR_ARGUMENT;
    const uint32_t count = TW_MAX(a->records.count, b->records.count);
    tkw_status status = TKW_OK;
    for (uint32_t index = 1; index < count && !difference->found; index++)
        status = diff_entity(a, b, index, difference);
    if (!difference->found) status = diff_parts(a, b, difference);
    difference->found = difference->found || diff_order(a, b, difference);
    return status;
}

tkw_status tkw_diff(tkw_world *a, tkw_world *b, tkw_difference *difference)
{
    static const char call[] = "tkw_diff";
    if (!b || !difference)
        return tw_fail(a, TKW_ERROR_ARGUMENT, "%s: it needs two worlds and a tkw_difference", call);
    *difference = (tkw_difference){0};
    tw_image *first = NULL, *second = NULL;
    tkw_status status = tw_refuse_in_callback(a, call);
    if (!status) status = tw_refuse_in_callback(b, call);
    if (!status) status = tw_capture(a, call, TW_BORROWING, &first);
    if (!status) status = tw_capture(b, call, TW_BORROWING, &second);
    if (!status && tkw_snapshot_diff(first, second, difference))
        status = tw_fail_memory(a, call, NULL);
    tw_image_free(first);
    tw_image_free(second);
    return status;
}
