/* From a file to a world. */
#define _XOPEN_SOURCE 700
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "command.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#define realpath(path, resolved) _fullpath(resolved, path, LONGEST_PATH)
#endif

enum { FIRST_ROOM = 1 << 16, LARGEST_SCENE = 512 << 20 };

/* The file is read once, so that it can be a pipe. */
typedef struct contents {
    char *bytes;
    size_t size;
} contents;

static bool is_save(const contents *file)
{
    /* Only its start, so that a save which is cut short or mangled as text is reported as one. */
    return file->size >= 4 && memcmp(file->bytes, TKW_SAVE_MAGIC, 4) == 0;
}

/* Returns an errno. It stops once it has more than any scene can be, which the loader refuses. */
static int read_stream(FILE *stream, contents *file)
{
    for (size_t room = FIRST_ROOM;; room += room / 2) {
        char *grown = realloc(file->bytes, room + 1);
        if (!grown) return ENOMEM;
        file->bytes = grown;
        file->size += fread(grown + file->size, 1, room - file->size, stream);
        grown[file->size] = 0;
        if (ferror(stream)) return errno;
        if (file->size < room || (file->size > LARGEST_SCENE && !is_save(file))) return 0;
    }
}

static bool read_file(const char *path, contents *file)
{
#ifdef _WIN32
    (void)_setmode(_fileno(stdin),
                   _O_BINARY); /* text mode would drop a save's CRs, and end at ^Z */
#endif
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    const int cause = stream ? read_stream(stream, file) : errno;
    if (stream && stream != stdin) fclose(stream);
    return !cause || complain("%s: cannot read it: %s; give the path of a scene, a map or a save",
                              path, strerror(cause));
}

static void log_failure(tkw_status status, const char *message, void *user)
{
    (void)status;
    ((session *)user)->failed = true;
    complain("%s", message);
}

/* Solids, contacts and maps add no state until they are used. So a file that uses none of them has
 * the hash that TKW_2D_ALL gives, and a program with only those systems can load its save. */
tkw_world *new_world(const tkw_world_desc *desc)
{
    const tkw_2d_desc all = {.systems = TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_CONTACTS};
    tkw_world *world = tkw_world_new(desc);
    if (world && !tkw_2d_add(world, &all) && maps_add(world)) return world;
    tkw_world_free(world);
    return NULL;
}

/* NULL on failure. */
static origin *make_world(session *run)
{
    run->world = new_world(
        &(tkw_world_desc){.threads = run->options->threads, .log = log_failure, .user = run});
    return run->world ? origin_add(run->world) : NULL;
}

size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && path[length - 1] != '/' && path[length - 1] != '\\')
        length--;
    return length;
}

static bool use_assets_beside(tkw_world *world, const char *path)
{
    char folder[LONGEST_PATH];
    snprintf(folder, sizeof folder, "%.*s", (int)folder_length(path), path);
    return !tkw_assets_folder(world, folder);
}

/* Such a command runs nothing, so it needs neither a save's code nor its images. */
static bool only_looks(const session *run)
{
    return run->options->verb != RUN && run->options->verb != CHECK && run->options->verb != DRAW;
}

static bool load_scene(session *run, const contents *file)
{
    const char *path = run->options->file;
    origin *kept = make_world(run);
    if (!kept || !use_assets_beside(run->world, path)) return false;
    tkw_error error;
    tkw_scene_size size = {0};
    const tkw_scene_desc desc = {path, file->bytes, file->size, .size = &size};
    if (run->is_map && !map_load(run, file->bytes, file->size)) return false;
    if (!run->is_map && tkw_scene_load(run->world, &desc, &error))
        return complain("%s", error.message);
    if (!run->options->save) return true;

    if (!realpath(path, kept->path)) kept->path[0] = 0;
    return (!size.prefabs && !has_own_types(run->world)) ||
           origin_keep_text(kept, file->bytes, file->size, tkw_world_allocator(run->world)) ||
           complain("%s: out of memory", path);
}

static tkw_status try_restore(const session *run, const contents *file, bool keeps_unknown,
                              tkw_error *error)
{
    const tkw_load_desc desc = {
        .bytes = file->bytes, .size = file->size, .keep_unknown = keeps_unknown};
    return tkw_load_with(run->world, &desc, error);
}

static bool explain(const session *run, const tkw_error *error)
{
    complain("%s: %s", run->options->file, error->message);
    if (error->status == TKW_ERROR_NAME && !only_looks(run))
        complain("this command has only the built-in components and systems; load the save in "
                 "the program that wrote it, or look at it with query, diff, dump or parts");
    return false;
}

static bool restore(const session *run, const contents *file, bool keeps_unknown)
{
    tkw_error error;
    return !try_restore(run, file, keeps_unknown, &error) || explain(run, &error);
}

/* A save's images and maps are beside its scene or, if that has gone, beside the save. */
static bool use_assets_of(const session *run, const origin *kept)
{
    struct stat facts;
    return use_assets_beside(run->world,
                             stat(kept->path, &facts) == 0 ? kept->path : run->options->file);
}

/* Starts again in a world that has been given the save's scene first, and so has its prefabs and
 * its types. */
static bool restore_over_scene(session *run, const contents *file, const origin *old)
{
    tkw_world *first = run->world;
    tkw_error error;
    const tkw_scene_desc desc = {"its scene", old->text, .length = old->length};
    const bool ready = make_world(run) && use_assets_of(run, old) &&
                       (!tkw_scene_load(run->world, &desc, &error) ||
                        complain("%s: %s", run->options->file, error.message));
    tkw_world_free(first);
    return ready && restore(run, file, only_looks(run));
}

/* A name that the command lacks may be one that the save's scene declares. */
static bool load_save(session *run, const contents *file)
{
    const origin *kept = make_world(run);
    if (!kept) return false;
    tkw_error error, second;
    const tkw_status status = try_restore(run, file, only_looks(run), &error);
    if (status && (status != TKW_ERROR_NAME || only_looks(run) ||
                   try_restore(run, file, true, &second) || !kept->text))
        return explain(run, &error);
    return kept->text ? restore_over_scene(run, file, kept) : use_assets_of(run, kept);
}

/* Gives a scene's world the list of parts that a save of it would have. */
static bool list_parts(const session *run)
{
    tkw_buffer save = {0};
    const bool listed = !tkw_save_with(run->world, &(tkw_save_desc){.buffer = &save}, NULL) &&
                        restore(run, &(contents){save.bytes, save.size}, true);
    tkw_buffer_free(&save);
    return listed;
}

bool session_load(session *run)
{
    contents file = {0};
    bool loaded = read_file(run->options->file, &file);
    run->is_save = loaded && is_save(&file);
    run->is_map = loaded && !run->is_save && is_map(run->options->file, file.bytes);
    loaded = loaded && (run->is_save ? load_save : load_scene)(run, &file);
    free(file.bytes);
    if (loaded && !run->is_save && (run->options->verb == DIFF || run->options->verb == PARTS))
        loaded = list_parts(run);
    tkw_error error;
    if (loaded && !only_looks(run) && tkw_assets_check(run->world, &error))
        return complain("%s: %s", run->options->file, error.message);
    return loaded && !run->failed;
}
