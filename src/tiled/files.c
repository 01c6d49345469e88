/* Finding and opening the files of a level. */
#include <errno.h>
#include <tickwork/scene.h>

#include "base/hash.h"
#include "tiled/node.h"
#include "json/unicode.h"

enum { LONGEST_PATH = 4096 };

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* Takes out each "." and "folder/..", as Tiled does, so that one file has one name. */
static void clean_path(char *path)
{
    char *to = path, *floor = path;
    if (is_slash(*path)) floor = ++to;
    for (const char *from = to; *from;) {
        const size_t length = strcspn(from, "/\\");
        const bool is_up = length == 2 && from[0] == '.' && from[1] == '.';
        const char *next = from + length + (from[length] != 0);
        if (is_up && to > floor) {
            for (to--; to > floor && to[-1] != '/';)
                to--;
        } else if (length > 1 || (length && *from != '.')) {
            memmove(to, from, length);
            to += length;
            if (from[length]) *to++ = '/';
            if (is_up) floor = to;
        }
        from = next;
    }
    *to = 0;
}

const char *twt_resolve(twt_files *files, const twt_node *node, const char *path)
{
    char whole[LONGEST_PATH];
    const size_t length = tkw_scene_resolve(node->document->name, path, whole, sizeof whole);
    if (length >= sizeof whole)
        twt_fail(files, node, TKW_ERROR_LIMIT, "a path is over %d bytes long", LONGEST_PATH - 1);
    clean_path(whole);
    return twt_keep_text(files, whole, strlen(whole));
}

static void parse(twt_files *files, twt_document *document, twj_span text)
{
    const twj_span unmarked = twj_skip_mark(text);
    if (text.size > TWT_LARGEST_FILE)
        twt_fail(files, NULL, TKW_ERROR_LIMIT, "it is over %d MiB; compress its tile layers",
                 TWT_LARGEST_FILE >> 20);
    else if (twj_token_at(unmarked, 0).kind == '{')
        twt_parse_json(files, document, unmarked);
    else
        twt_parse_xml(files, document, text);
}

static void read_file(twt_files *files, const twt_node *from, twt_document *document,
                      const char *tag)
{
    const tkw_allocator *allocator = files->arena.allocator;
    tkw_file file;
    const int cause = tkw_file_read(document->path, TWT_LARGEST_FILE, allocator, &file);
    if (cause == ENOMEM)
        twt_fail_memory(files);
    else if (cause == EFBIG)
        twt_fail(files, from, TKW_ERROR_LIMIT, "the %s %.250s is over %d MiB; use a smaller one",
                 tag, document->path, TWT_LARGEST_FILE >> 20);
    else if (cause)
        twt_fail(files, from, TKW_ERROR_FILE, "cannot read the %s %.250s: %s; check its path", tag,
                 document->path, strerror(cause));
    if (cause) return;
    parse(files, document, (twj_span){(const char *)file.bytes, file.size});
    allocator->free(file.bytes, file.room, allocator->user);
}

static twt_document *add_document(twt_files *files, const char *name)
{
    char path[LONGEST_PATH + 1];
    tkw_assets_path(files->world, name, path, sizeof path);
    const twt_document fresh = {.name = name, .path = twt_keep_text(files, path, strlen(path))};
    if (!tw_map_reserve(&files->documents, files->arena.allocator, 1)) twt_fail_memory(files);
    twt_document *document = twt_keep(files, &fresh, sizeof fresh);
    if (document) tw_map_put(&files->documents, tw_hash_name(name))->pointer = document;
    return document;
}

const twt_node *twt_open(twt_files *files, const twt_node *from, const char *name, const char *tag,
                         const twj_span *text)
{
    twt_document *document = tw_map_get(&files->documents, tw_hash_name(name));
    if (!document && (document = add_document(files, name))) {
        if (text)
            parse(files, document, *text);
        else
            read_file(files, from, document, tag);
    }
    if (!document || !twt_is_ok(files)) return NULL;
    if (twt_is(document->root->tag, tag)) return document->root;
    twt_fail(files, document->root, TKW_ERROR_DATA, "this is a \"%.40s\", and not a %s from Tiled",
             document->root->tag, tag);
    return NULL;
}

void twt_close_files(twt_files *files)
{
    tw_map_release(&files->documents, files->arena.allocator);
    tw_arena_release(&files->arena);
}
