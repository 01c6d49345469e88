/* The components that most tests use. */
#ifndef SUPPORT_COMPONENTS_H
#define SUPPORT_COMPONENTS_H

#include <tickwork/tickwork.h>

typedef struct {
    float x, y;
} Position, Velocity;

/* Defaults to 100. */
typedef struct {
    int32_t points;
} Health;

typedef struct {
    int32_t value;
} Number;

typedef struct {
    tkw_time span;
} Lifetime;

typedef struct {
    tkw_entity entity;
} Target;

/* Too large to be worth gathering. */
typedef struct {
    int32_t cells[256];
} Grid;

/* Is .stable. */
typedef struct {
    int32_t value;
} Anchor;

typedef struct {
    _Alignas(128) int32_t value;
} Aligned;

TKW_EXTERN(Position);
TKW_EXTERN(Velocity);
TKW_EXTERN(Health);
TKW_EXTERN(Number);
TKW_EXTERN(Lifetime);
TKW_EXTERN(Target);
TKW_EXTERN(Grid);
TKW_EXTERN(Anchor);
TKW_EXTERN(Aligned);

/* Tags. */
TKW_EXTERN(Frozen);
TKW_EXTERN(Enemy);

#endif
