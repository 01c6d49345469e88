/* The forms in which "pairs" can be written, on an entity, in a prefab and in the scene itself. */
#ifndef TW_SCENE_PAIR_FORMS_H
#define TW_SCENE_PAIR_FORMS_H

#include "scene/read_value.h"

/* One pair as it is written. A part that is left out is a place with nothing in it. */
typedef struct tws_written_pair {
    const tkw_type *relation;
    const twj_place *place; /* of the whole */
    twj_place source, target, value;
} tws_written_pair;

typedef bool tws_pair_visit(void *user, const tws_written_pair *pair);

/* Visits the pairs in the value of a key "pairs", in order, until a visit returns false. */
bool tws_visit_pairs(tws_reader *reader, const twj_place *pairs, tws_pair_visit *visit, void *user);

/* Reads a pair's value into the scratch. *value is NULL if it has none. */
bool tws_read_pair_value(tws_reader *reader, const tws_written_pair *pair, const void **value);

#endif
