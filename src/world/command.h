/* How commands lie in a queue, for the files that write them and apply them. */
#ifndef TW_WORLD_COMMAND_H
#define TW_WORLD_COMMAND_H

#include "world/queue.h"

enum { TW_NO_VALUE, TW_PLAIN_VALUE, TW_OWNED_VALUE };

/* What a command is for, and what follows it. */
enum {
    TW_ONE_ENTITY,    /* its value, if it has one */
    TW_RUNS,          /* a series: its one value, if it has one, and then runs */
    TW_RUNS_OF_VALUES /* a series: runs, each followed by its rows' values */
};

/* Once a spawn has been applied, .entity is the real handle. */
typedef struct tw_command {
    _Alignas(8) tkw_entity entity;
    const tkw_type *type;
    uint8_t operation;
    uint8_t has_value;
    uint8_t form;
    bool own;      /* it is for a member that the system ran on, so is no news to that system */
    uint32_t size; /* in bytes, with all that follows */
} tw_command;

/* Comes between a TW_CALL, a TW_EMIT or a TW_PAIR and its value. */
typedef struct tw_call_header {
    tw_queued_call *call;
    _Alignas(8) int64_t extra; /* 32-bit x86 would leave the header at 12 bytes */
} tw_call_header;

_Static_assert((sizeof(tw_call_header) | sizeof(tw_segment)) % _Alignof(tw_command) == 0,
               "a provisional handle counts its command's offset in units of this alignment");

/* Follows a TW_MAKE, and is followed by the name. The next commands are a TW_ARGUMENT for each
 * value, and then a TW_MADE for each entity. */
typedef struct tw_make_header {
    tw_maker *make;
    uint32_t arguments, count;
} tw_make_header;

static inline size_t tw_call_header_size(tw_operation operation)
{
    return operation == TW_CALL || operation == TW_EMIT || operation == TW_PAIR
               ? sizeof(tw_call_header)
               : 0;
}

static inline void *tw_bytes_at(const tw_queue *queue, size_t offset)
{
    return queue->bytes.at + offset;
}

static inline size_t tw_padded(size_t size)
{
    return tw_round_up(size, _Alignof(tw_command));
}

/* Makes room for `size` bytes in all. False, with a message, if memory runs out. */
bool tw_queue_reserve(tw_queue *queue, size_t size, tw_operation operation);

/* A command with room for `size` more bytes, which holds until the next is pushed. NULL, with a
 * message, if memory runs out. */
tw_command *tw_push_command(tw_queue *queue, tw_operation operation, const tkw_type *type,
                            size_t size);

/* Where a command's value is, or NULL. */
void *tw_command_value(tw_command *command);

/* Frees the value, if it is one that owns memory. */
void tw_command_drop(tkw_world *world, tw_command *command);

/* The spawn that a provisional handle stands for, if it is one of this segment's. */
tw_command *tw_find_spawn(const tkw_world *world, tw_segment *segment, tkw_entity entity);

/* Has the step return a queued change's failure, unless its entity had only died. */
static inline void tw_note_failure(tkw_world *world, tkw_status status)
{
    if (status && status != TKW_ERROR_HANDLE && !world->step_failure) world->step_failure = status;
}

#endif
