/* Aseprite's sprite-sheet JSON, in its hash and array forms. */
#include <jansson.h>
#include <stdlib.h>

#include "2d/assets/image.h"

typedef struct reader {
    tkw_world *world;
    tw2_image *image;
    const char *path;
    tkw_error *error;
    char place[200]; /* such as: frame 3 ("hero 3.aseprite") */
    tkw_status status;
} reader;

/* Only the first failure is reported. */
TW_PRINTF(2, 3) static void refuse(reader *in, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!in->status)
        in->status = tw2_fail(in->world, in->error, TKW_ERROR_DATA, "%s: %s%s%s", in->path,
                              in->place, *in->place ? ": " : "", cause);
}

/* NULL for a null too. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

/* Aseprite itself writes a tag's "repeat" as a string. */
static bool is_whole(const json_t *value, int *whole)
{
    double number = json_number_value(value);
    const char *text = json_string_value(value);
    if (text) {
        char *end;
        number = (double)strtoll(text, &end, 10);
        if (end == text || *end) return false;
    } else if (!json_is_number(value)) {
        return false;
    }
    if (number < -1e9 || number > 1e9) return false;
    *whole = (int)number;
    return *whole == number;
}

static int read_whole(reader *in, const json_t *object, const char *group, const char *key,
                      int least)
{
    int whole = least;
    if (is_whole(member(group ? member(object, group) : object, key), &whole) && whole >= least)
        return whole;
    refuse(in, "\"%s%s%s\" is missing or wrong; make it a whole number from %d to a billion",
           group ? group : "", group ? "." : "", key, least);
    return least;
}

/* Padding makes a frame larger than its "spriteSourceSize" by the same amount on each side. */
static tkw_rect read_whole_frame(reader *in, const json_t *json, tkw_rect source)
{
    static const char trim[] = "spriteSourceSize";
    tkw_rect whole = {0, 0, source.width, source.height};
    if (!member(json, trim) && !json_is_true(member(json, "trimmed"))) return whole;
    whole.x = read_whole(in, json, trim, "x", -TKW_MAX_IMAGE_SIDE);
    whole.y = read_whole(in, json, trim, "y", -TKW_MAX_IMAGE_SIDE);
    whole.x -= (source.width - read_whole(in, json, trim, "w", 0)) / 2;
    whole.y -= (source.height - read_whole(in, json, trim, "h", 0)) / 2;
    whole.width = read_whole(in, json, "sourceSize", "w", 1);
    whole.height = read_whole(in, json, "sourceSize", "h", 1);
    return whole;
}

static void add_tag(reader *in, tkw_frame_tag tag)
{
    if (!in->status) in->status = tw2_image_tag(in->world, in->image, in->path, &tag, in->error);
}

static void read_frame(reader *in, const json_t *json, const char *name)
{
    tw2_image *image = in->image;
    const int index = (int)image->frames.count;
    (void)snprintf(in->place, sizeof in->place, "frame %d (\"%.150s\")", index, name ? name : "");
    tw2_frame frame = {.duration = TW2_DEFAULT_FRAME_TIME};
    tkw_rect *at = &frame.source;
    at->x = read_whole(in, json, "frame", "x", 0);
    at->y = read_whole(in, json, "frame", "y", 0);
    at->width = read_whole(in, json, "frame", "w", 0);
    at->height = read_whole(in, json, "frame", "h", 0);
    if (at->x + at->width > image->width || at->y + at->height > image->height)
        refuse(in,
               "it is %d x %d at (%d, %d), which is outside the sheet's %d x %d pixels; export the "
               "image and the JSON together",
               at->width, at->height, at->x, at->y, image->width, image->height);
    if (member(json, "rotated") && !json_is_false(member(json, "rotated")))
        refuse(in, "\"rotated\" is not false; pack the sheet without rotation");
    frame.whole = read_whole_frame(in, json, *at);
    if (member(json, "duration"))
        frame.duration = read_whole(in, json, NULL, "duration", 1) * TKW_MILLISECOND;
    TW_PUSH(image->frames, frame);
    if (name) add_tag(in, (tkw_frame_tag){.name = name, .first = index, .last = index});
}

/* A name such as "hero 12.aseprite", cut at its last number. */
typedef struct numbered {
    const char *name, *after;
    size_t before; /* the length of what comes first */
    unsigned long long number;
} numbered;

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static numbered cut_name(const char *name)
{
    size_t end = strlen(name);
    while (end && !is_digit(name[end - 1]))
        end--;
    size_t start = end;
    while (start && is_digit(name[start - 1]))
        start--;
    return (numbered){name, name + end, start, strtoull(name + start, NULL, 10)};
}

/* Tools that rewrite JSON may sort its keys, which puts frame 10 before frame 2. So names that
 * differ only in consecutive numbers go by those. False if they do not. `names` is all NULL. */
static bool order_by_number(json_t *frames, const char **names)
{
    numbered least = cut_name(json_object_iter_key(json_object_iter(frames)));
    for (void *it = json_object_iter(frames); it; it = json_object_iter_next(frames, it)) {
        const numbered cut = cut_name(json_object_iter_key(it));
        if (cut.before != least.before || strncmp(cut.name, least.name, cut.before) != 0 ||
            strcmp(cut.after, least.after) != 0)
            return false;
        if (cut.number < least.number) least = cut;
    }
    for (void *it = json_object_iter(frames); it; it = json_object_iter_next(frames, it)) {
        const unsigned long long at = cut_name(json_object_iter_key(it)).number - least.number;
        if (at >= json_object_size(frames) || names[at]) return false;
        names[at] = json_object_iter_key(it);
    }
    return true;
}

static void read_hash(reader *in, json_t *frames)
{
    const tkw_allocator *allocator = tkw_world_allocator(in->world);
    const size_t count = json_object_size(frames);
    const char **names = tw_alloc_zeroed(allocator, count * sizeof *names);
    if (!names) {
        in->status = tw2_fail_memory(in->world, in->error, in->path);
        return;
    }
    const bool ordered = order_by_number(frames, names);
    void *it = json_object_iter(frames);
    for (size_t i = 0; i < count && !in->status; i++, it = json_object_iter_next(frames, it)) {
        const char *name = ordered ? names[i] : json_object_iter_key(it);
        read_frame(in, json_object_get(frames, name), name);
    }
    tw_free(allocator, names, count * sizeof *names);
}

static void read_frames(reader *in, json_t *frames)
{
    const size_t count = json_array_size(frames) + json_object_size(frames);
    if (!TW_RESERVE(tkw_world_allocator(in->world), in->image->frames, count))
        in->status = tw2_fail_memory(in->world, in->error, in->path);
    if (json_is_object(frames) && !in->status) read_hash(in, frames);
    for (size_t i = 0; i < json_array_size(frames) && !in->status; i++) {
        const json_t *frame = json_array_get(frames, i);
        read_frame(in, frame, json_string_value(member(frame, "filename")));
    }
}

static tkw_direction read_direction(reader *in, const json_t *value)
{
    static const char *const names[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const char *text = value ? json_string_value(value) : names[0];
    for (size_t i = 0; text && i < TW_LENGTH(names); i++)
        if (strcmp(text, names[i]) == 0) return (tkw_direction)i;
    refuse(in, "\"direction\" is unknown; use forward, reverse, pingpong or pingpong_reverse");
    return TKW_FORWARD;
}

/* From the back, so that the first of a name wins. */
static void read_tags(reader *in, const json_t *tags)
{
    in->place[0] = 0;
    if (tags && !json_is_array(tags)) refuse(in, "\"frameTags\" is not a list; make it one");
    for (size_t i = json_array_size(tags); i-- && !in->status;) {
        const json_t *json = json_array_get(tags, i);
        tkw_frame_tag tag = {.name = json_string_value(member(json, "name"))};
        (void)snprintf(in->place, sizeof in->place, "tag %d (\"%.150s\")", (int)i,
                       tag.name ? tag.name : "");
        if (!tag.name) refuse(in, "it has no \"name\"; give it one");
        tag.first = read_whole(in, json, NULL, "from", 0);
        tag.last = read_whole(in, json, NULL, "to", 0);
        tag.direction = read_direction(in, member(json, "direction"));
        if (member(json, "repeat")) tag.passes = read_whole(in, json, NULL, "repeat", 0);
        add_tag(in, tag);
    }
}

static const char *last_part(const char *path)
{
    const char *part = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\') part = path + 1;
    return part;
}

static tkw_status load_beside(const reader *in, const char *name, tkw_error *failure)
{
    char path[TW2_LONGEST_PATH + 1];
    tw2_join_path(path, in->path, (size_t)(last_part(in->path) - in->path), name);
    tw_bytes file;
    tkw_status status = tw2_read(in->world, "sheet's image", path, &file, failure);
    if (status) return status;
    status = tw2_png_decode(in->world, in->image, path, &file, failure);
    TW_RELEASE(tkw_world_allocator(in->world), file);
    return status;
}

/* An export may name a folder of the artist's machine, or no image at all. */
static void read_image(reader *in, const char *name)
{
    char namesake[TW2_LONGEST_PATH];
    if (!name || !*name) {
        const char *own = last_part(in->path), *dot = strrchr(own, '.');
        (void)snprintf(namesake, sizeof namesake, "%.*s.png",
                       (int)(dot ? (size_t)(dot - own) : strlen(own)), own);
        name = namesake;
    }
    tkw_error failure;
    tkw_status status = load_beside(in, name, &failure);
    if (status == TKW_ERROR_FILE && last_part(name) != name)
        status = load_beside(in, last_part(name), &failure);
    if (status)
        in->status = tw2_fail(in->world, in->error, status, "%s: %s", in->path, failure.message);
}

static json_t *parse(reader *in, const tw_bytes *file)
{
    const char *text = (const char *)file->at;
    if (!file->count) {
        refuse(in, "the file is empty; export the sheet again");
        return NULL;
    }
    if (file->count >= 2 && (file->at[0] >= 0xfe || !file->at[0] || !file->at[1])) {
        refuse(in, "the sheet is in UTF-16; save it as UTF-8");
        return NULL;
    }
    const size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *root = json_loadb(text + mark, file->count - mark, JSON_REJECT_DUPLICATES, &fault);
    if (root) return root;
    in->status = tw2_fail(in->world, in->error, TKW_ERROR_DATA, "%s:%d:%d: %s; %s", in->path,
                          fault.line, fault.column, fault.text,
                          json_error_code(&fault) == json_error_duplicate_key
                              ? "give each frame its own name, or export the array form"
                              : "mend the JSON, or export the sheet again");
    if (in->error) in->error->line = TW_MAX(fault.line, 0);
    if (in->error) in->error->column = TW_MAX(fault.column, 0);
    return NULL;
}

tkw_status tw2_sheet_decode(tkw_world *world, tw2_image *image, const char *path,
                            const tw_bytes *file, tkw_error *error)
{
    reader in = {world, image, path, error, "", TKW_OK};
    json_t *root = parse(&in, file), *frames = member(root, "frames");
    const json_t *meta = member(root, "meta");
    if (!json_array_size(frames) && !json_object_size(frames))
        refuse(&in,
               "there are no \"frames\"; give the JSON data of Aseprite's Export Sprite Sheet");
    if (!in.status) read_image(&in, json_string_value(member(meta, "image")));
    if (!in.status) read_frames(&in, frames);
    if (!in.status) read_tags(&in, member(meta, "frameTags"));
    json_decref(root);
    return in.status;
}
