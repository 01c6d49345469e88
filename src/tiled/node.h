/* One tree for both of Tiled's formats. It has the shape of the XML one, and the JSON reader
 * renames what differs. So the rest of the library is written once.
 *
 * The first failure is kept, and after it every call here gives its default. A caller can read many
 * attributes and then ask twt_is_ok once. */
#ifndef TW_TILED_NODE_H
#define TW_TILED_NODE_H

#include <tickwork/module.h>
#include <tickwork/tiled.h>

#include "base/arena.h"
#include "base/map.h"
#include "json/token.h"

enum { TWT_LARGEST_FILE = 256 << 20, TWT_MOST_NODES = 5000000, TWT_MOST_NESTING = 128 };

typedef struct twt_document {
    const char *name; /* as an asset's is */
    const char *path;
    twj_span json; /* its text, if it is JSON */
    struct twt_node *root;
} twt_document;

typedef struct twt_attribute {
    const char *name, *value;
    const struct twt_attribute *next;
} twt_attribute;

typedef struct twt_node {
    const char *tag;
    const twt_attribute *attributes;
    const char *text; /* never NULL */
    struct twt_node *parent, *first, *last, *next;
    const twt_document *document;
    size_t
        place; /* in XML, its line. In JSON, the offset of a number in it, or else of its parent */
    const struct twt_node *base; /* a template's object, which has the attributes that it lacks */
} twt_node;

/* The files of one level, and all that is made from them. */
typedef struct twt_files {
    tkw_world *world;
    tw_arena arena;
    size_t bytes, node_count;
    tw_map documents; /* from a name's hash */
    tkw_error error;
    const char *name; /* the map's */
} twt_files;

static inline bool twt_is_ok(const twt_files *files)
{
    return !files->error.status;
}

static inline bool twt_is(const char *text, const char *word)
{
    return text && !strcmp(text, word);
}

static inline bool twt_is_layer(const twt_node *node)
{
    return twt_is(node->tag, "layer") || twt_is(node->tag, "objectgroup") ||
           twt_is(node->tag, "imagelayer") || twt_is(node->tag, "group");
}

/* `node` may be NULL. These two return false. */
TW_PRINTF(4, 5)
bool twt_fail(twt_files *files, const twt_node *node, tkw_status status, const char *format, ...);
bool twt_fail_memory(twt_files *files);

/* Memory that lasts as long as `files`, and is not zeroed. NULL on failure. */
void *twt_take(twt_files *files, size_t count, size_t size);
void *twt_keep(twt_files *files, const void *value, size_t size);

/* These two give "" on failure. */
const char *twt_keep_text(twt_files *files, const char *text, size_t length);
TW_PRINTF(2, 3) const char *twt_format(twt_files *files, const char *format, ...);

/* Adds to the end of a TW_ARRAY, which the caller releases. False on failure. */
#define TWT_PUSH(files, array, item)                                              \
    (TW_MAKE_ROOM((files)->arena.allocator, array) ? (TW_PUSH(array, item), true) \
                                                   : twt_fail_memory(files))

/* For the two parsers. The node is the document's root if it has no parent. NULL on failure. They
 * borrow the strings. */
twt_node *twt_add_node(twt_files *files, twt_document *document, twt_node *parent, const char *tag);
void twt_add_attribute(twt_files *files, twt_node *node, const char *name, const char *value);
void twt_parse_xml(twt_files *files, twt_document *document, twj_span text);
void twt_parse_json(twt_files *files, twt_document *document, twj_span text);

/* The root of a file, which must have this tag. `text` is NULL unless the file is in memory, and
 * `from` is what names it, or NULL. Each is read once. NULL on failure. */
const twt_node *twt_open(twt_files *files, const twt_node *from, const char *name, const char *tag,
                         const twj_span *text);
void twt_close_files(twt_files *files);

/* The name of a file that a node gives by its path from the node's own file. */
const char *twt_resolve(twt_files *files, const twt_node *node, const char *path);

/* In these, `node` may be NULL, and then has nothing. */
twt_node *twt_child(const twt_node *node, const char *tag);
twt_node *twt_next_like(const twt_node *node);

#define TWT_FOR_CHILDREN(child, node, tag) \
    for (twt_node *child = twt_child(node, tag); child; child = twt_next_like(child))

/* Attributes. One that is absent or empty gives `usual`, or else NULL or zero. */
const char *twt_text(const twt_node *node, const char *name);
float twt_real(twt_files *files, const twt_node *node, const char *name, float usual);
int64_t twt_whole(twt_files *files, const twt_node *node, const char *name, int64_t least,
                  int64_t most);
bool twt_flag(twt_files *files, const twt_node *node, const char *name, bool usual);
uint32_t twt_colour(twt_files *files, const twt_node *node, const char *name, uint32_t usual);

/* The index of its value among `words`, which end at NULL. Any other value is refused by name. */
int twt_choice(twt_files *files, const twt_node *node, const char *name, const char *const *words);

/* The same kinds of value, from any text. False if it is not one. A colour is 0xAARRGGBB. */
bool twt_parse_number(twj_span text, double *number);
bool twt_parse_flag(const char *text, bool *flag);
bool twt_parse_colour(const char *text, uint32_t *colour);
tkw_colour twt_to_colour(uint32_t colour);

static inline twj_span twt_span(const char *text)
{
    return (twj_span){text, strlen(text)};
}

#endif
