/* The handles, the status codes and the callback context that every other header uses. */
#ifndef TICKWORK_BASE_H
#define TICKWORK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The major part of the library's version. */
#define TKW_VERSION_MAJOR 0

/* The minor part of the library's version. */
#define TKW_VERSION_MINOR 2

/* The patch part of the library's version. */
#define TKW_VERSION_PATCH 0

#if defined(_WIN32) && defined(TKW_BUILD_SHARED)
#define TKW_EXPORT_ __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TKW_EXPORT_ __attribute__((visibility("default")))
#else
#define TKW_EXPORT_
#endif

#ifdef __cplusplus
#define TKW_EXTERN_C_ extern "C"
#else
#define TKW_EXTERN_C_ extern
#endif

/* Marks a function that the library exports. */
#define TKW_API TKW_EXTERN_C_ TKW_EXPORT_

/* Holds entities, their components, the systems and time. tkw_world_new makes one. */
typedef struct tkw_world tkw_world;

/* All zero means no entity. A dead handle stays dead, unless a restore, a load or a rewind goes
 * back to before its death. */
typedef struct tkw_entity {
    uint32_t index, generation;
} tkw_entity;

/* The handle of a system. Zero means no system. A world never issues the same id twice. */
typedef struct tkw_system {
    uint32_t id;
} tkw_system;

/* A moment or a span, at TKW_SECOND to the second. */
typedef int64_t tkw_time;

/* What a call returns: TKW_OK, which is zero, or why it failed. */
typedef enum tkw_status {
    TKW_OK,
    TKW_ERROR_ARGUMENT, /* a missing, out-of-range or contradictory argument */
    TKW_ERROR_HANDLE,   /* the handle is dead, or this world never issued it */
    TKW_ERROR_NAME,     /* the name is taken, or unknown */
    TKW_ERROR_TYPE,     /* a faulty type description, or two types under one name */
    TKW_ERROR_ACCESS,   /* a system used something that it does not declare */
    TKW_ERROR_BUSY,     /* not allowed from inside this callback */
    TKW_ERROR_MEMORY,   /* the allocator refused */
    TKW_ERROR_LIMIT,    /* a documented limit was reached */
    TKW_ERROR_DATA,     /* stored data is cut short or damaged */
    TKW_ERROR_BEHIND,   /* a fixed phase could not catch up, and dropped time. Not logged */
    TKW_ERROR_MISSING,  /* a required component or service is not there */
    TKW_ERROR_FILE,     /* the system could not read or write a file */
    TKW_ERROR_VERSION,  /* stored data comes from a newer program or library */
    TKW_ERROR_DESYNC,   /* the sync test found that a step is not deterministic */
    TKW_ERROR_EXCEPTION /* a C++ callback threw, and no C++ call was there to throw it again */
} tkw_status;

/* Why a call failed, for those that take outside data or a file. A call that is given one puts its
 * message here, and not in the log. After a success the status is TKW_OK and the message is empty.
 */
typedef struct tkw_error {
    tkw_status status;
    int line, column; /* in a text file, from one; otherwise zero */
    char message[640];
} tkw_error;

/* What a callback is told. It holds for that call. */
typedef struct tkw_ctx {
    tkw_world *world;
    void *user;        /* the system's or timer's .user; in a hook, the world's */
    tkw_time delta;    /* the time that this run covers; zero in callbacks that are not runs */
    float dt;          /* delta in seconds */
    tkw_system system; /* zero in a component hook */
    void *state;       /* the system's .state, or NULL */
    tkw_time now;      /* on the system's or the timer's clock; zero in a component hook */
    tkw_time due;      /* in `expired` and in a timer's callback: when it was due, on that clock */
    tkw_time late;     /* there, now - due */
    void *arguments;   /* those of tkw_system_run or tkw_phase_run, or NULL */
    tkw_entity target; /* in a hook or an observer of a relation: the pair's target */
    const struct tkw_iter *solution; /* in the .each of a system with .search: for tkw_variable */
} tkw_ctx;

/* Where a world gets its memory. It is never called from two threads at once. `size` is above
 * zero and `align` is a power of two up to 4096. `free` is given the size that was allocated. */
typedef struct tkw_allocator {
    void *(*alloc)(size_t size, size_t align, void *user); /* NULL when there is no memory */
    void (*free)(void *block, size_t size, void *user);
    void *user;
} tkw_allocator;

/* Receives a save or some JSON. Begin with all zeros. Filling it again replaces what it held, and
 * reuses its memory. JSON has a zero after it, which .size leaves out. A failure leaves it empty,
 * but still to be freed. It may outlive its world, but not that world's allocator. */
typedef struct tkw_buffer {
    char *bytes;
    size_t size, room;
    tkw_allocator allocator; /* that of the world which first filled it */
} tkw_buffer;

/* Frees a buffer's bytes, and leaves it all zeros. NULL is ignored. In a batch: allowed. */
TKW_API void tkw_buffer_free(tkw_buffer *buffer);

/* The name of a status, such as "TKW_ERROR_HANDLE". The string is static. In a batch: allowed. */
TKW_API const char *tkw_status_name(tkw_status status);

#endif
