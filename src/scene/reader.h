/* A scene's parsed JSON, checks of its shape, and faults that say where they are.
 *
 * A function here that returns false or NULL has recorded why in the reader's call.
 */
#ifndef TW_SCENE_READER_H
#define TW_SCENE_READER_H

#include <tickwork/tickwork.h>

#include "base/arena.h"
#include "base/guess.h"
#include "scene/call.h"
#include "scene/format.h"
#include "json/place.h"

typedef struct tws_reader {
    tkw_world *world;
    tws_call *call;
    const char *source; /* what messages call the text, or NULL */
    twj_span text;      /* as UTF-8 */
    twj_place root;

    tw_arena lasting, scratch; /* the second holds one entity's or prefab's values */
    uint64_t spent;            /* of TWS_MOST_BYTES */

    const tkw_type **types; /* the world's, and then the new ones that the scene declares */
    size_t type_count, world_type_count;
    bool declaring;     /* the values that are read are a type's defaults */
    json_t *type_names; /* every name for one, to its index */
    json_t *clocks;     /* the set of the world's, once an action has named one */

    /* The scene's entities by name and by id, to their indices. NULL where there is no scene. */
    json_t *names, *ids;
    tkw_entity *handles;       /* NULL while the scene is only being checked */
    struct tws_loader *loader; /* NULL where there is no scene */

    const json_t *key_as_value; /* a copy of the key that is being read as a value, or NULL */
    tkw_world *trial;           /* see tws_trial_world */
} tws_reader;

/* Sets .text. `bytes` must outlast the reader, which needs closing even if this fails. */
bool tws_open_reader(tws_reader *reader, tws_call *call, const char *source, const void *bytes,
                     size_t size);
void tws_close_reader(tws_reader *reader);

/* An empty world of the reader's own, in which to try what must not touch the real one. It logs
 * nothing. */
tkw_world *tws_trial_world(tws_reader *reader);

/* Sets .root, from the text of an open reader. */
bool tws_parse(tws_reader *reader);

/* Sets .text to the file in UTF-8, with no byte-order mark. */
bool tws_decode(tws_reader *reader, twj_span file);

/* A fault in a value, in its key, or at an offset in the text. They return false. */
TW_PRINTF(4, 5)
bool tws_fail(tws_reader *reader, const twj_place *place, tkw_status status, const char *format,
              ...);
TW_PRINTF(4, 5)
bool tws_fail_key(tws_reader *reader, const twj_place *place, tkw_status status, const char *format,
                  ...);
TW_PRINTF(4, 5)
bool tws_fail_at(tws_reader *reader, size_t offset, tkw_status status, const char *format, ...);
bool tws_fail_memory(tws_reader *reader);

/* "expected `wanted`, but found ..." */
bool tws_fail_kind(tws_reader *reader, const twj_place *place, const char *wanted);

/* Whether a call of the core succeeded. */
bool tws_check(tws_reader *reader, const twj_place *place, tkw_status status);

/* The first two let a value be absent or null. `keys` ends at a NULL, and is all that is allowed.
 */
bool tws_expect_array(tws_reader *reader, const twj_place *place, const char *wanted);
bool tws_expect_object(tws_reader *reader, const twj_place *place, const char *wanted);
bool tws_expect_keys(tws_reader *reader, const twj_place *place, const char *wanted,
                     const char *const *keys);

/* A string that is not empty. It holds until the reader is closed. */
const char *tws_read_name(tws_reader *reader, const twj_place *place, const char *wanted);

/* Memory for `count` things until the reader is closed, zeroed. */
void *tws_keep(tws_reader *reader, size_t count, size_t size);

/* The first counts bytes against the limit. The second also takes them from the scratch. */
bool tws_spend(tws_reader *reader, const twj_place *place, uint64_t bytes);
void *tws_scratch(tws_reader *reader, const twj_place *place, uint64_t bytes);

/* Jansson's objects serve as tables from names to indices. */
#define TWS_NONE SIZE_MAX
bool tws_index_put(tws_reader *reader, json_t *table, const char *name, size_t index);
size_t tws_index_get(const json_t *table, const char *name);

/* The same, to addresses. An absent name gives NULL. */
bool tws_table_put(tws_reader *reader, json_t *table, const char *name, const void *address);
void *tws_table_get(const json_t *table, const char *name);

#endif
