/* A record of callbacks in the order in which they ran, as words with spaces between them. */
#ifndef SUPPORT_TRACE_H
#define SUPPORT_TRACE_H

#include "support/fixture.h"

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Compares the notes since the last assert_trace or trace_take. */
#define assert_trace(expected) assert_string_equal(trace_take(), expected)
const char *trace_take(void);
void trace_reset(void);

/* Gives an entity a capital letter to go by in notes. The world does not know of it. */
tkw_entity named(char letter, tkw_entity entity);
char name_of(tkw_entity entity);

/* A .user for the callbacks below. It holds until the next world opens. */
void *label(const char *text);

/* Callbacks that note the system's label, if it has one, and then "+A", "-A", ":A" or nothing. */
void note_inserted(tkw_ctx *ctx, tkw_entity entity);
void note_removed(tkw_ctx *ctx, tkw_entity entity);
void note_each(tkw_ctx *ctx, tkw_entity entity);
void note_update(tkw_ctx *ctx);

#endif
