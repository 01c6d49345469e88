/* A simple model of `world`: an array of records, each with a mask of kinds and a value for each.
 *
 * Every change goes through here, to both. The model never predicts handles or the order of loops.
 */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include "support/fixture.h"

/* A value of any kind is a run of words that count up from the number that the model keeps. */
enum { SMALL, PAIR, LARGE, PINNED, HOOKED, DATA_KINDS, RED = DATA_KINDS, BLUE, KINDS };
enum { MODEL_SLOTS = 1 << 15, MODEL_WATCHERS = 3 };

#define KIND(kind) (1U << (kind))

typedef struct {
    unsigned all, any, none;
} model_query;

typedef struct {
    tkw_entity entity; /* none: the slot is free */
    unsigned kinds;
    uint32_t values[DATA_KINDS];
    const void *pinned; /* where its stable value was first seen */
    size_t place;       /* among the living */
    bool busy;          /* a change to it has begun and not yet ended */

    /* Readings of the model's clock, which ticks at every change. */
    uint64_t born, changed, visited;

    /* For the systems of a test. */
    bool announced[MODEL_WATCHERS];
    tkw_time deadline;
    uint64_t arming;
} model_record;

const tkw_type *model_type(int kind);
void model_write_value(void *value, int kind, uint32_t number);
tkw_query model_to_query(model_query query);
bool model_matches(const model_record *record, model_query query);

void model_reset(void);
uint64_t model_tick(void);
size_t model_population(void);
model_record *model_at(size_t place);

/* Fails the test unless the model has the entity alive. */
model_record *model_find(tkw_entity entity);

/* Changes to the world and the model. */
model_record *model_spawn(void);
void model_spawn_many(size_t count, unsigned kinds, uint32_t first_number);
void model_set(model_record *record, int kind, uint32_t number);
void model_add(model_record *record, int kind);
void model_remove(model_record *record, int kind);
void model_destroy(model_record *record);
void model_destroy_all(model_query query);

/* Changes to the model alone, for what the world has done already. */
model_record *model_adopt(tkw_entity entity);
void model_forget(model_record *record);

/* These fail the test where the world differs. */
void model_check_entity(model_record *record);
void model_check_count(model_query query);
void model_check_all(void);

#endif
