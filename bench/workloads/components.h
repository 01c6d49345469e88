/* The components that every subject stores. All their fields are floats, so one routine can draw
 * values for any of them. */
#ifndef BENCH_COMPONENTS_H
#define BENCH_COMPONENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Position {
    float x, y;
} Position;

typedef struct Velocity {
    float x, y;
} Velocity;

typedef struct Acceleration {
    float x, y;
} Acceleration;

typedef struct Health {
    float current, maximum, regrowth;
} Health;

typedef struct Colour {
    float r, g, b, a;
} Colour;

typedef struct Bounds {
    float left, top, right, bottom;
} Bounds;

typedef struct Poison {
    float rate;
} Poison;

typedef enum bench_component {
    POSITION,
    VELOCITY,
    ACCELERATION,
    HEALTH,
    COLOUR,
    BOUNDS,
    POISON,
    COMPONENT_COUNT
} bench_component;

/* A set of components has a bit for each. */
enum {
    SET_MOVING = 1 << POSITION | 1 << VELOCITY,
    SET_LIVING = SET_MOVING | 1 << HEALTH,
    SET_OF_FOUR = SET_LIVING | 1 << ACCELERATION,                            /* 36 bytes */
    SET_OF_SIX = SET_LIVING | 1 << ACCELERATION | 1 << COLOUR | 1 << BOUNDS, /* 68 bytes */
    SET_WRITTEN = SET_OF_SIX & ~(1 << ACCELERATION) /* by the seven systems */
};

static inline bool set_has(unsigned set, int member)
{
    return (set >> member & 1U) != 0;
}

static inline size_t component_size(int component)
{
    static const size_t sizes[COMPONENT_COUNT] = {
        sizeof(Position), sizeof(Velocity), sizeof(Acceleration), sizeof(Health),
        sizeof(Colour),   sizeof(Bounds),   sizeof(Poison)};
    return sizes[component];
}

/* The layout of each of `flicker`'s effect types: 64 bytes. */
typedef struct Effect {
    float rate, age, payload[14];
} Effect;

/* Where an entity is in the table of delays. */
typedef struct Timer {
    uint32_t next_delay;
} Timer;

typedef struct Sprite {
    float z;
    uint32_t image; /* the entity's number */
} Sprite;

/* The value of a pair. */
typedef struct Weight {
    float amount;
} Weight;

/* An offset from the parent, and the sum of those from the root down. */
typedef struct Transform {
    float x, y, world_x, world_y;
} Transform;

#endif
