/* Aseprite's sprite-sheet JSON, in its hash and array forms. */
#include <stdlib.h>

#include "2d/assets/image.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/place.h"
#include "json/unicode.h"

typedef struct reader {
    tkw_world *world;
    tw2_image *image;
    const char *path;
    twj_span text;
    char subject[200]; /* such as: frame 3 ("hero 3.aseprite") */
    tkw_error failure; /* the first */
} reader;

static void fail_at(reader *in, size_t offset, tkw_status status, const char *cause)
{
    int line, column;
    twj_line_and_column(in->text, offset, &line, &column);
    tw2_say(in->world, &in->failure, status, "%s:%d:%d: %s%s%s", in->path, line, column,
            in->subject, *in->subject ? ": " : "", cause);
    in->failure.line = line;
    in->failure.column = column;
}

TW_PRINTF(3, 4) static void refuse(reader *in, const twj_place *place, const char *format, ...)
{
    if (in->failure.status) return;
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail_at(in, twj_locate(in->text, place, false).start, TKW_ERROR_DATA, cause);
}

static bool has(const twj_place *object, const char *key)
{
    const twj_place member = twj_member(object, key);
    return twj_is_given(&member);
}

/* NULL unless the member is a string. */
static const char *string_in(const twj_place *object, const char *key)
{
    return json_string_value(twj_member(object, key).json);
}

/* Aseprite itself writes a tag's "repeat" as a string. */
static bool read_number(const reader *in, const twj_place *place, double *number)
{
    const twj_span text = twj_scalar_text(in->text, place);
    if (json_is_string(place->json)) {
        char *end;
        *number = (double)strtoll(text.at, &end, 10);
        return end != text.at && !*end;
    }
    twj_decimal decimal;
    if (!twj_scan_decimal(text, &decimal) || decimal.form != TWJ_FINITE) return false;
    *number = twj_decimal_to_real(&decimal, false);
    return true;
}

/* Reads `key` in the member `group` of `object`, or with no group in the object itself. */
static int read_whole(reader *in, const twj_place *object, const char *group, const char *key,
                      int least)
{
    const twj_place outer = group ? twj_member(object, group) : *object;
    const twj_place place = twj_member(&outer, key);
    double number;
    if (read_number(in, &place, &number) && number >= least && number <= 1e9 &&
        (int)number == number)
        return (int)number;
    refuse(in, &place,
           "\"%s%s%s\" is missing or wrong; make it a whole number from %d to a billion",
           group ? group : "", group ? "." : "", key, least);
    return least;
}

/* Padding makes a frame larger than its "spriteSourceSize" by the same amount on each side. */
static tkw_rect read_whole_frame(reader *in, const twj_place *place, tkw_rect source)
{
    static const char trim[] = "spriteSourceSize";
    tkw_rect whole = {0, 0, source.width, source.height};
    if (!has(place, trim) && !json_is_true(twj_member(place, "trimmed").json)) return whole;
    whole.x = read_whole(in, place, trim, "x", -TKW_MAX_IMAGE_SIDE);
    whole.y = read_whole(in, place, trim, "y", -TKW_MAX_IMAGE_SIDE);
    whole.x -= (source.width - read_whole(in, place, trim, "w", 0)) / 2;
    whole.y -= (source.height - read_whole(in, place, trim, "h", 0)) / 2;
    whole.width = read_whole(in, place, "sourceSize", "w", 1);
    whole.height = read_whole(in, place, "sourceSize", "h", 1);
    return whole;
}

/* `place` is an item of "frames" or "frameTags". */
static void add_tag(reader *in, const twj_place *place, tkw_frame_tag tag)
{
    tkw_error error;
    if (in->failure.status || !tw2_image_tag(in->world, in->image, place->outer->key, &tag, &error))
        return;
    in->subject[0] = 0; /* the message names the tag */
    fail_at(in, twj_locate(in->text, place, false).start, error.status, error.message);
}

static void read_frame(reader *in, const twj_place *place, const char *name)
{
    tw2_image *image = in->image;
    const int index = (int)image->frames.count;
    (void)snprintf(in->subject, sizeof in->subject, "frame %d (\"%.150s\")", index,
                   name ? name : "");
    tw2_frame frame = {.duration = TW2_DEFAULT_FRAME_TIME};
    tkw_rect *at = &frame.source;
    at->x = read_whole(in, place, "frame", "x", 0);
    at->y = read_whole(in, place, "frame", "y", 0);
    at->width = read_whole(in, place, "frame", "w", 0);
    at->height = read_whole(in, place, "frame", "h", 0);
    if (at->x + at->width > image->width || at->y + at->height > image->height)
        refuse(in, place,
               "it is %d x %d at (%d, %d), which is outside the sheet's %d x %d pixels; export the "
               "image and the JSON together",
               at->width, at->height, at->x, at->y, image->width, image->height);
    const twj_place rotated = twj_member(place, "rotated");
    if (twj_is_given(&rotated) && !json_is_false(rotated.json))
        refuse(in, &rotated, "\"rotated\" is not false; pack the sheet without rotation");
    frame.whole = read_whole_frame(in, place, *at);
    if (has(place, "duration"))
        frame.duration = read_whole(in, place, NULL, "duration", 1) * TKW_MILLISECOND;
    TW_PUSH(image->frames, frame);
    if (name) add_tag(in, place, (tkw_frame_tag){.name = name, .first = index, .last = index});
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

static void read_hash(reader *in, const twj_place *frames)
{
    const tkw_allocator *allocator = tkw_world_allocator(in->world);
    const size_t count = json_object_size(frames->json);
    const char **names = tw_alloc_zeroed(allocator, count * sizeof *names);
    if (!names) {
        tw2_fail_memory(in->world, &in->failure, in->path);
        return;
    }
    const bool ordered = order_by_number(frames->json, names);
    twj_place written = {.outer = frames};
    for (size_t i = 0; !in->failure.status && twj_next(&written); i++) {
        const twj_place frame = ordered ? twj_member(frames, names[i]) : written;
        read_frame(in, &frame, frame.key);
    }
    tw_free(allocator, names, count * sizeof *names);
}

static size_t count_frames(const twj_place *frames)
{
    return json_array_size(frames->json) + json_object_size(frames->json);
}

static void read_frames(reader *in, const twj_place *frames)
{
    if (!TW_RESERVE(tkw_world_allocator(in->world), in->image->frames, count_frames(frames)))
        tw2_fail_memory(in->world, &in->failure, in->path);
    else if (json_is_object(frames->json))
        read_hash(in, frames);
    else
        for (twj_place frame = {.outer = frames}; !in->failure.status && twj_next(&frame);)
            read_frame(in, &frame, string_in(&frame, "filename"));
}

static tkw_direction read_direction(reader *in, const twj_place *tag)
{
    static const char *const names[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const twj_place place = twj_member(tag, "direction");
    const char *text = twj_is_given(&place) ? json_string_value(place.json) : names[0];
    for (size_t i = 0; text && i < TW_LENGTH(names); i++)
        if (strcmp(text, names[i]) == 0) return (tkw_direction)i;
    refuse(in, &place,
           "\"direction\" is unknown; use forward, reverse, pingpong or pingpong_reverse");
    return TKW_FORWARD;
}

/* From the back, so that the first of a name wins. */
static void read_tags(reader *in, const twj_place *meta)
{
    const twj_place tags = twj_member(meta, "frameTags");
    in->subject[0] = 0;
    if (twj_is_given(&tags) && !json_is_array(tags.json))
        refuse(in, &tags, "\"frameTags\" is not a list; make it one");
    for (size_t i = json_array_size(tags.json); i-- && !in->failure.status;) {
        const twj_place place = twj_item(&tags, i);
        tkw_frame_tag tag = {.name = string_in(&place, "name")};
        (void)snprintf(in->subject, sizeof in->subject, "tag %d (\"%.150s\")", (int)i,
                       tag.name ? tag.name : "");
        if (!tag.name) refuse(in, &place, "it has no \"name\"; give it one");
        tag.first = read_whole(in, &place, NULL, "from", 0);
        tag.last = read_whole(in, &place, NULL, "to", 0);
        tag.direction = read_direction(in, &place);
        if (has(&place, "repeat")) tag.passes = read_whole(in, &place, NULL, "repeat", 0);
        add_tag(in, &place, tag);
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
    if (status) tw2_say(in->world, &in->failure, status, "%s: %s", in->path, failure.message);
}

static void fail_to_parse(reader *in, const twj_fault *fault)
{
    if (fault->status == TKW_ERROR_MEMORY) {
        tw2_fail_memory(in->world, &in->failure, in->path);
        return;
    }
    char cause[400];
    (void)snprintf(cause, sizeof cause, "%s (%s)", fault->cause,
                   fault->is_duplicate_key
                       ? "give each frame its own name, or export the array form"
                       : "mend the JSON, or export the sheet again");
    fail_at(in, fault->offset, fault->status, cause);
}

static json_t *parse(reader *in, const tw_bytes *file)
{
    if (file->count >= 2 && (file->at[0] >= 0xfe || !file->at[0] || !file->at[1])) {
        tw2_say(in->world, &in->failure, TKW_ERROR_DATA,
                "%s: the sheet is in UTF-16; save it as UTF-8", in->path);
        return NULL;
    }
    in->text = twj_skip_mark((twj_span){(const char *)file->at, file->count});
    twj_fault fault;
    json_t *root = twj_parse(in->text, tkw_world_allocator(in->world), &fault);
    if (!root) fail_to_parse(in, &fault);
    return root;
}

tkw_status tw2_sheet_decode(tkw_world *world, tw2_image *image, const char *path,
                            const tw_bytes *file, tkw_error *error)
{
    reader in = {.world = world, .image = image, .path = path};
    const twj_place root = {.json = parse(&in, file)};
    const twj_place frames = twj_member(&root, "frames"), meta = twj_member(&root, "meta");
    if (!count_frames(&frames))
        refuse(&in, &frames,
               "there are no \"frames\"; give the JSON data of Aseprite's Export Sprite Sheet");
    if (!in.failure.status) read_image(&in, string_in(&meta, "image"));
    if (!in.failure.status) read_frames(&in, &frames);
    if (!in.failure.status) read_tags(&in, &meta);
    json_decref(root.json);
    twj_make_printable(in.failure.message);
    return tw2_pass_on(world, error, &in.failure);
}
