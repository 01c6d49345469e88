#include "support/trace.h"

#include <stdio.h>
#include <string.h>

enum { TRACE_SIZE = 4096, LETTERS = 26, MAX_LABELS = 16 };

static char notes[TRACE_SIZE];
static size_t used;
static tkw_entity lettered[LETTERS];
static const char *labels[MAX_LABELS];
static size_t label_count;

void note(const char *format, ...)
{
    if (used + 2 >= sizeof notes) return;
    if (used > 0) notes[used++] = ' ';

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notes + used, sizeof notes - used, format, arguments);
    va_end(arguments);
    used += strlen(notes + used);
}

const char *trace_take(void)
{
    static char taken[TRACE_SIZE];
    memcpy(taken, notes, sizeof taken);
    notes[0] = '\0';
    used = 0;
    return taken;
}

void trace_reset(void)
{
    notes[0] = '\0';
    used = 0;
    label_count = 0;
    memset(lettered, 0, sizeof lettered);
}

tkw_entity named(char letter, tkw_entity entity)
{
    lettered[letter - 'A'] = entity;
    return entity;
}

char name_of(tkw_entity entity)
{
    for (int i = 0; i < LETTERS; i++)
        if (tkw_same(lettered[i], entity)) return (char)('A' + i);
    return '?';
}

void *label(const char *text)
{
    assert_in_range(label_count, 0, MAX_LABELS - 1);
    labels[label_count] = text;
    return &labels[label_count++];
}

static const char *prefix(const tkw_ctx *ctx)
{
    return ctx->user ? *(const char **)ctx->user : "";
}

void note_inserted(tkw_ctx *ctx, tkw_entity entity)
{
    note("%s+%c", prefix(ctx), name_of(entity));
}

void note_removed(tkw_ctx *ctx, tkw_entity entity)
{
    note("%s-%c", prefix(ctx), name_of(entity));
}

void note_each(tkw_ctx *ctx, tkw_entity entity)
{
    note("%s:%c", prefix(ctx), name_of(entity));
}

void note_update(tkw_ctx *ctx)
{
    note("%s", prefix(ctx));
}
