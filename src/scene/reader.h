/* Parsed JSON, the way through it, and faults that say where they are.
 *
 * A function here that returns false or NULL has recorded why in the reader's call.
 */
#ifndef TW_SCENE_READER_H
#define TW_SCENE_READER_H

#include <jansson.h>
#include <tickwork/tickwork.h>

#include "scene/arena.h"
#include "scene/call.h"
#include "scene/format.h"
#include "scene/suggest.h"
#include "scene/token.h"

/* A value, and how it was reached. It lives on the stack, and points to the place around it. */
typedef struct tws_place {
    const struct tws_place *outer;
    json_t *json;    /* NULL for a key that is absent */
    const char *key; /* NULL in an array */
    size_t index;    /* there */
} tws_place;

typedef struct tws_reader {
    tkw_world *world;
    tws_call *call;
    const char *source; /* what messages call the text, or NULL */
    tws_span text;      /* as UTF-8 */
    tws_place root;

    tws_arena lasting, scratch; /* the second holds one entity's or prefab's values */
    uint64_t spent;             /* of TWS_MOST_BYTES */

    const tkw_type **types; /* the world's */
    size_t type_count;
    json_t *type_names; /* every name for one, to its index */

    /* The scene's entities by name and by id, to their indices. NULL where there is no scene. */
    json_t *names, *ids;
    tkw_entity *handles; /* NULL while the scene is only being checked */
} tws_reader;

/* `bytes` must outlast the reader, which needs closing even if this fails. */
bool tws_open_reader(tws_reader *reader, tws_call *call, const char *source, const void *bytes,
                     size_t size);
void tws_close_reader(tws_reader *reader);

/* A fault in a value, in its key, or at an offset in the text. They return false. */
TW_PRINTF(4, 5)
bool tws_fail(tws_reader *reader, const tws_place *place, tkw_status status, const char *format,
              ...);
TW_PRINTF(4, 5)
bool tws_fail_key(tws_reader *reader, const tws_place *place, tkw_status status, const char *format,
                  ...);
TW_PRINTF(4, 5)
bool tws_fail_at(tws_reader *reader, size_t offset, tkw_status status, const char *format, ...);
bool tws_fail_memory(tws_reader *reader);

/* "expected `wanted`, but found ..." */
bool tws_fail_kind(tws_reader *reader, const tws_place *place, const char *wanted);

/* Whether a call of the core succeeded. */
bool tws_check(tws_reader *reader, const tws_place *place, tkw_status status);

tws_place tws_member(const tws_place *object, const char *key);
tws_place tws_item(const tws_place *array, size_t index);

/* for (tws_place item = {.outer = &place}; tws_next(&item);) goes through an array or an object,
 * in the order of the text. There is nothing in any other value, or in one that is absent. */
bool tws_next(tws_place *item);

/* Whether a value is there, and not null. */
static inline bool tws_is_given(const tws_place *place)
{
    return place->json && !json_is_null(place->json);
}

/* The first two let a value be absent or null. `keys` ends at a NULL, and is all that is allowed.
 */
bool tws_expect_array(tws_reader *reader, const tws_place *place, const char *wanted);
bool tws_expect_object(tws_reader *reader, const tws_place *place, const char *wanted);
bool tws_expect_keys(tws_reader *reader, const tws_place *place, const char *wanted,
                     const char *const *keys);

/* A string that is not empty. It holds until the reader is closed. */
const char *tws_read_name(tws_reader *reader, const tws_place *place, const char *wanted);

/* A number's digits, as they were written, or a string's text. Anything else is empty. */
tws_span tws_scalar_text(const tws_reader *reader, const tws_place *place);

/* Memory for `count` things until the reader is closed, zeroed. */
void *tws_keep(tws_reader *reader, size_t count, size_t size);

/* The first counts bytes against the limit. The second also takes them from the scratch. */
bool tws_spend(tws_reader *reader, const tws_place *place, uint64_t bytes);
void *tws_scratch(tws_reader *reader, const tws_place *place, uint64_t bytes);

/* Jansson's objects serve as tables from names to indices. */
#define TWS_NONE SIZE_MAX
bool tws_index_put(tws_reader *reader, json_t *table, const char *name, size_t index);
size_t tws_index_get(const json_t *table, const char *name);

#endif
