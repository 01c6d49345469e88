/* Growable arrays and strings, as fields of a component, a service or a system's state.
 *
 *     typedef struct { tkw_string title; TKW_ARRAY_OF(Point) path; } Route;
 *     TKW_COMPONENT(Route, TKW_FIELDS(Route, TKW_STRING(title), TKW_GROWABLE_STRUCT(path, Point)));
 *     tkw_set(world, e, Route, {.title.text = "patrol", .path = {.items = points, .count = 3}});
 *
 * The world copies the items when it takes in a value, hashes them, and frees them when the value
 * goes. Items are plain data, so they cannot hold growable fields themselves. Do not assign one
 * stored value over another through pointers, as both would then own the same items; use tkw_set.
 */
#ifndef TICKWORK_ARRAY_H
#define TICKWORK_ARRAY_H

#include <tickwork/type.h>

/* The type of a growable array of T. The alignment gives it one layout whatever the size of a
 * pointer, so that saves travel. */
#define TKW_ARRAY_OF(T)                 \
    struct {                            \
        T *items;                       \
        TKW_ALIGNAS_(8) uint32_t count; \
        uint32_t room;                  \
    }

/* A growable string. In a value that is given to the world, .text is enough, and NULL is empty. In
 * a stored one, .text is never NULL and .length is in bytes. */
typedef struct tkw_string {
    const char *text;
    TKW_ALIGNAS_(8) uint32_t length;
    uint32_t room;
} tkw_string;

/* Sets the number of items in a growable array. `array` is the address of a field of a value that
 * the world stores. Growing may move the items, and new ones are zeros. In a batch: allowed, if the
 * value comes from tkw_write. */
TKW_API tkw_status tkw_array_resize(tkw_world *world, void *array, size_t item_size, size_t count);

/* tkw_array_resize, with the item size taken from the array. In a batch: allowed, if the value
 * comes from tkw_write. */
#define tkw_resize(world, array, count) \
    tkw_array_resize(world, array, sizeof *(array)->items, count)

/* Adds a copy of `item` to the end of a growable array, which may move the items. `array` is the
 * address of a field of a value that the world stores. In a batch: allowed, if the value comes from
 * tkw_write. */
TKW_API tkw_status tkw_array_push(tkw_world *world, void *array, size_t item_size,
                                  const void *item);

/* tkw_array_push for an item of type T: tkw_push(world, &route->path, Point, {1, 2}).
 * In a batch: allowed, if the value comes from tkw_write. */
#define tkw_push(world, array, T, ...)             \
    ((void)sizeof((array)->items == TKW_NULL_(T)), \
     tkw_array_push(world, array, sizeof(TKW_BARE_(T)), TKW_ADDRESS_(T, __VA_ARGS__)))

/* Replaces a growable string's text with a copy of `text`. `string` is the address of a field of a
 * value that the world stores. In a batch: allowed, if the value comes from tkw_write. */
TKW_API tkw_status tkw_string_set(tkw_world *world, tkw_string *string, const char *text);

/* For tkw::vector and tkw::string, which grow where no world is at hand. */
TKW_API bool tkw_heap_reserve_(void *array, size_t item_size, size_t kept, size_t wanted);
TKW_API bool tkw_heap_is_all_(const void *array);
TKW_API void tkw_heap_free_(const void *array);

/* clang-format off */

/* A mark for TKW_FIELDS: the field is a tkw_string. */
#define TKW_STRING(field) (TKW_FIELD_GROWS_, field, TKW_KIND_STRING, NULL)

/* A mark for TKW_FIELDS: the field is a TKW_ARRAY_OF numbers, bools or entities. */
#define TKW_GROWABLE(field) (TKW_FIELD_GROWS_PLAIN_, field)

/* A mark for TKW_FIELDS: the field is a TKW_ARRAY_OF the described struct S. */
#define TKW_GROWABLE_STRUCT(field, S) (TKW_FIELD_GROWS_, field, TKW_KIND_STRUCT, TKW_TYPE_OF(S))

#define TKW_FIELD_GROWS_PLAIN_(T, x) TKW_FIELD_GROWS_(T, x, TKW_KIND_OF_(T, x.items[0]), NULL)
#define TKW_FIELD_GROWS_(T, x, kind, type) \
    {#x, offsetof(T, x), TKW_FIELD_SIZE_(T, x), kind, TKW_MEANS_NUMBER, type, true, NULL},

/* clang-format on */

#endif
