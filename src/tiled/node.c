/* Building the tree, and the memory and the failures of a load. */
#include "tiled/node.h"

#include <stdarg.h>
#include <stdio.h>

#include "json/unicode.h"

/* A template is repeated in each of its objects, so a small file can ask for much more. */
#define MOST_BYTES ((size_t)3 << 29)

bool twt_fail(twt_files *files, const twt_node *node, tkw_status status, const char *format, ...)
{
    tkw_error *error = &files->error;
    if (error->status) return false;
    error->status = status;
    if (node && node->document->json.at)
        twj_line_and_column(node->document->json, node->place, &error->line, &error->column);
    else if (node)
        error->line = (int)node->place;
    const int length =
        node ? snprintf(error->message, sizeof error->message, "%.250s:%d: ", node->document->path,
                        error->line)
             : snprintf(error->message, sizeof error->message, "%.250s: ", files->name);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(error->message + length, sizeof error->message - (size_t)length, format,
                    arguments);
    va_end(arguments);
    twj_make_printable(error->message);
    return false;
}

bool twt_fail_memory(twt_files *files)
{
    return twt_fail(files, NULL, TKW_ERROR_MEMORY, "out of memory");
}

void *twt_take(twt_files *files, size_t count, size_t size)
{
    if (count > (MOST_BYTES - files->bytes) / size)
        twt_fail(files, NULL, TKW_ERROR_LIMIT, "reading it takes over 1.5 GiB; split the map");
    if (!twt_is_ok(files)) return NULL;
    files->bytes += count * size;

    /* The arena aligns a block by its size, which would waste much of it on long, even texts. */
    const size_t bytes = count * size;
    void *block = tw_arena_take(&files->arena, bytes % 32 ? bytes : bytes + 16);
    if (!block) twt_fail_memory(files);
    return block;
}

void *twt_keep(twt_files *files, const void *value, size_t size)
{
    void *copy = twt_take(files, size, 1);
    if (copy && size) memcpy(copy, value, size);
    return copy;
}

const char *twt_keep_text(twt_files *files, const char *text, size_t length)
{
    char *copy = length ? twt_take(files, length + 1, 1) : NULL;
    if (!copy) return "";
    memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

const char *twt_format(twt_files *files, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    /* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = twt_take(files, size, 1);
    if (text) (void)vsnprintf(text, size, format, again);
    /* NOLINTEND(clang-analyzer-valist.Uninitialized) */
    va_end(again);
    va_end(arguments);
    return text ? text : "";
}

twt_node *twt_add_node(twt_files *files, twt_document *document, twt_node *parent, const char *tag)
{
    if (++files->node_count > TWT_MOST_NODES)
        twt_fail(files, parent, TKW_ERROR_LIMIT,
                 "it has over %d elements; save its tile layers as CSV or base64, or split it",
                 TWT_MOST_NODES);
    const twt_node fresh = {.tag = tag,
                            .text = "",
                            .parent = parent,
                            .document = document,
                            .place = parent ? parent->place : 0};
    twt_node *node = twt_keep(files, &fresh, sizeof fresh);
    if (!node) return NULL;
    if (!parent) return document->root = node;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    return parent->last = node;
}

void twt_add_attribute(twt_files *files, twt_node *node, const char *name, const char *value)
{
    const twt_attribute fresh = {name, value, node ? node->attributes : NULL};
    const twt_attribute *kept = node ? twt_keep(files, &fresh, sizeof fresh) : NULL;
    if (kept) node->attributes = kept;
}

static twt_node *first_with_tag(twt_node *node, const char *tag)
{
    while (node && !twt_is(node->tag, tag))
        node = node->next;
    return node;
}

twt_node *twt_child(const twt_node *node, const char *tag)
{
    return node ? first_with_tag(node->first, tag) : NULL;
}

twt_node *twt_next_like(const twt_node *node)
{
    return first_with_tag(node->next, node->tag);
}
