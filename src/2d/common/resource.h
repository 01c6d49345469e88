/* What the library keeps beside a world, outside its simulation state, and reading files. */
#ifndef TW_2D_RESOURCE_H
#define TW_2D_RESOURCE_H

#include <tickwork/2d.h>

#include "2d/common/fail.h"
#include "base/memory.h"

/* The start of each resource. */
typedef struct tw2_resource {
    tkw_world *world;
    const tkw_allocator *allocator;
    const struct tw2_resource_kind *kind;
} tw2_resource;

typedef struct tw2_resource_kind {
    tkw_type tag;
    size_t size;
    void (*release)(void *resource); /* frees what it owns */
} tw2_resource_kind;

/* NULL if the world has none yet. */
void *tw2_resource_find(tkw_world *world, const tw2_resource_kind *kind);

/* Makes it, as zeros, if need be. NULL on failure, which has been reported. */
void *tw2_resource_need(tkw_world *world, const tw2_resource_kind *kind, tkw_error *error);

/* `what` is such as "image". The caller releases `bytes`, unless this fails. */
tkw_status tw2_read(tkw_world *world, const char *what, const char *path, tw_bytes *bytes,
                    tkw_error *error);
tkw_status tw2_write(tkw_world *world, const char *what, const char *path, const void *bytes,
                     size_t size, tkw_error *error);

/* Adds to the end. False if memory runs out. */
bool tw2_append(const tkw_allocator *allocator, tw_bytes *to, const void *bytes, size_t size);

#endif
