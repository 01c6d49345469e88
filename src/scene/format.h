/* The format's version and limits, which docs/scenes.md states too. */
#ifndef TW_SCENE_FORMAT_H
#define TW_SCENE_FORMAT_H

#include <stdint.h>

#include "json/parse.h" /* for the limits of all JSON */

enum {
    TWS_VERSION = 1,
    TWS_MOST_TEXT = 512 << 20,
    TWS_MOST_ENTITIES = 10000000,
    TWS_MOST_ACTIONS = 500000, /* in one "actions", with those inside them */
    TWS_MOST_PAIRS = 10000000,
    TWS_MOST_ROLES = 16384,
    TWS_MOST_GROUPS = 4096,
    TWS_MOST_PREFAB_DEPTH = 200, /* of inheriting and children together */
    TWS_LONGEST_GROUP = 255,

    /* Of declarations. */
    TWS_MOST_TYPES = 4096,
    TWS_MOST_FIELDS = 1024,    /* of one struct */
    TWS_MOST_CONSTANTS = 4096, /* of one enum */
    TWS_MOST_NESTING = 16,
    TWS_LARGEST_TYPE = 1 << 20,
    TWS_MOST_DECLARED_FIELDS = 250000,
    TWS_MOST_DECLARED_BYTES = 64 << 20,
};

/* Of values, once prefabs are expanded. */
#define TWS_MOST_BYTES (UINT64_C(2) << 30)

/* What the library's own components' names begin with. */
#define TWS_BUILT_IN "tkw."

#endif
