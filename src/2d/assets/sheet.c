/* The JSON of sprite sheets: Aseprite's and TexturePacker's, in the hash and array forms and in
 * the form for Phaser 3, which has a list of images. */
#include <stdlib.h>

#include "2d/assets/sheet.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/unicode.h"

typedef struct reader {
    tkw_world *world;
    tw2_image *image;
    const char *path;
    twj_span text;
    const tkw_allocator *allocator;
    tw2_pages pages;
    TW_ARRAY(tw2_frame_name) names; /* of the frames */
    TW_ARRAY(tkw_frame_tag) tags;
    bool by_aseprite, sorted;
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

static bool read_turn(reader *in, const twj_place *frame)
{
    const twj_place rotated = twj_member(frame, "rotated");
    if (twj_is_given(&rotated) && !json_is_boolean(rotated.json))
        refuse(in, &rotated, "\"rotated\" is not true or false; make it one of those");
    return json_is_true(rotated.json);
}

static void read_frame(reader *in, const twj_place *place, const char *name, const tw2_page *page)
{
    tw2_image *image = in->image;
    const int index = (int)image->frames.count;
    (void)snprintf(in->subject, sizeof in->subject, "frame %d (\"%.150s\")", index, name);
    tw2_frame frame = {.duration = TW2_DEFAULT_FRAME_TIME, .turned = read_turn(in, place)};
    tkw_rect *at = &frame.source;
    at->x = read_whole(in, place, "frame", "x", 0);
    at->y = read_whole(in, place, "frame", "y", 0);
    at->width = read_whole(in, place, "frame", "w", 0);
    at->height = read_whole(in, place, "frame", "h", 0);
    const int across = frame.turned ? at->height : at->width;
    const int down = frame.turned ? at->width : at->height;
    if (at->x + across > page->image.width || at->y + down > page->image.height)
        refuse(in, place,
               "it is %d x %d at (%d, %d), which is outside the sheet's %d x %d pixels; export the "
               "image and the JSON together",
               across, down, at->x, at->y, page->image.width, page->image.height);
    at->y += page->top;
    frame.whole = read_whole_frame(in, place, *at);
    if (has(place, "duration"))
        frame.duration = read_whole(in, place, NULL, "duration", 1) * TKW_MILLISECOND;
    TW_PUSH(image->frames, frame);
    if (!tw2_image_add_run(in->allocator, image, name, (tw2_frame_run){index, .count = 1}))
        tw2_fail_memory(in->world, &in->failure, in->path);
}

static size_t count_frames(const twj_place *frames)
{
    return json_array_size(frames->json) + json_object_size(frames->json);
}

/* Aseprite writes a frame's "duration" last. */
static bool has_sorted_keys(const twj_place *frame)
{
    const char *first = json_object_iter_key(json_object_iter(frame->json));
    return first && !strcmp(first, "duration");
}

static void read_frames(reader *in, const twj_place *frames, const tw2_page *page)
{
    const size_t first = in->names.count, count = count_frames(frames);
    if (!TW_RESERVE(in->allocator, in->image->frames, first + count) ||
        !TW_RESERVE(in->allocator, in->names, first + count)) {
        tw2_fail_memory(in->world, &in->failure, in->path);
        return;
    }
    for (twj_place frame = {.outer = frames}; twj_next(&frame);) {
        const char *name = frame.key ? frame.key : string_in(&frame, "filename");
        const tw2_frame_name cut = tw2_cut_name(name ? name : "", in->names.count);
        TW_PUSH(in->names, cut);
        in->by_aseprite |= !strncmp(cut.after, ".ase", 4);
        in->sorted |= frame.key && has_sorted_keys(&frame);
    }
    const bool is_hash = json_is_object(frames->json);
    if (is_hash && count) tw2_order_names(in->names.at + first, count, in->by_aseprite);
    for (size_t i = 0; i < count && !in->failure.status; i++) {
        const char *name = in->names.at[first + i].text;
        const twj_place frame = is_hash ? twj_member(frames, name) : twj_item(frames, i);
        read_frame(in, &frame, name, page);
    }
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

static tkw_frame_tag read_tag(reader *in, const twj_place *place)
{
    tkw_frame_tag tag = {.name = string_in(place, "name")};
    (void)snprintf(in->subject, sizeof in->subject, "tag %d (\"%.150s\")", (int)place->index,
                   tag.name ? tag.name : "");
    if (!tag.name) refuse(in, place, "it has no \"name\"; give it one");
    tag.first = read_whole(in, place, NULL, "from", 0);
    tag.last = read_whole(in, place, NULL, "to", tag.first);
    tag.direction = read_direction(in, place);
    if (has(place, "repeat")) tag.passes = read_whole(in, place, NULL, "repeat", 0);
    return tag;
}

/* A tag whose frames are missing fails when it is used. If that goes for all of them, the sheet is
 * taken to be damaged. */
static void place_tags(reader *in, const twj_place *tags)
{
    const tw2_export sheet = {in->names.at, in->tags.at, (int)in->tags.count, in->by_aseprite,
                              in->sorted};
    const int placed = tw2_place_tags(in->allocator, in->image, &sheet);
    if (placed < 0) tw2_fail_memory(in->world, &in->failure, in->path);
    const int frames = (int)in->names.count;
    in->subject[0] = 0;
    for (uint32_t i = 0; !placed && i < in->tags.count; i++) {
        const tkw_frame_tag *tag = &in->tags.at[i];
        const twj_place place = twj_item(tags, i);
        if (tag->last >= frames && tw2_image_run(in->image, tag->name)->fault == TW2_NOT_EXPORTED)
            refuse(in, &place,
                   "tag \"%.150s\" goes from frame %d to %d, but the frames are 0 to %d; correct "
                   "the tag, or export all the frames",
                   tag->name, tag->first, tag->last, frames - 1);
    }
}

static void read_tags(reader *in, const twj_place *meta)
{
    const twj_place tags = twj_member(meta, "frameTags");
    in->subject[0] = 0;
    if (twj_is_given(&tags) && !json_is_array(tags.json))
        refuse(in, &tags, "\"frameTags\" is not a list; make it one");
    if (!TW_RESERVE(in->allocator, in->tags, json_array_size(tags.json)))
        tw2_fail_memory(in->world, &in->failure, in->path);
    for (twj_place tag = {.outer = &tags}; !in->failure.status && twj_next(&tag);)
        TW_PUSH(in->tags, read_tag(in, &tag));
    if (!in->failure.status && in->tags.count) place_tags(in, &tags);
}

/* `about` has the keys "image" and "size". */
static void read_page(reader *in, const twj_place *about, bool alone)
{
    const twj_place size = twj_member(about, "size");
    const twj_place width = twj_member(&size, "w"), height = twj_member(&size, "h");
    tw2_page_claim claim = {string_in(about, "image"), .alone = alone};
    if (!read_number(in, &width, &claim.width) || !read_number(in, &height, &claim.height))
        claim.width = 0;
    tw2_pages_add(in->world, &in->pages, in->path, claim, &in->failure);
}

static void read_sheet(reader *in, const twj_place *root)
{
    const twj_place meta = twj_member(root, "meta"), textures = twj_member(root, "textures");
    const size_t listed = has(root, "frames") ? 0 : json_array_size(textures.json);
    const twj_place first = listed ? twj_item(&textures, 0) : *root;
    const twj_place any = twj_member(&first, "frames");
    if (!count_frames(&any))
        refuse(in, &any,
               "there are no \"frames\"; give the JSON data from Aseprite or TexturePacker");
    const char *app = string_in(&meta, "app");
    in->by_aseprite =
        app && (strstr(app, "aseprite") || strstr(app, "ibresprite") || strstr(app, "LibreSprite"));

    const size_t pages = TW_MAX(listed, 1);
    for (size_t i = 0; i < pages && !in->failure.status; i++) {
        const twj_place about = listed ? twj_item(&textures, i) : meta;
        read_page(in, &about, pages == 1);
    }
    if (!in->failure.status)
        tw2_pages_stack(in->world, &in->pages, in->path, in->image, &in->failure);
    for (size_t i = 0; i < pages && !in->failure.status; i++) {
        const twj_place page = listed ? twj_item(&textures, i) : *root;
        const twj_place frames = twj_member(&page, "frames");
        read_frames(in, &frames, &in->pages.list.at[i]);
    }
    if (!in->failure.status) read_tags(in, &meta);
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
    reader in = {
        .world = world, .image = image, .path = path, .allocator = tkw_world_allocator(world)};
    const twj_place root = {.json = parse(&in, file)};
    read_sheet(&in, &root);
    tw2_pages_release(&in.pages, in.allocator);
    TW_RELEASE(in.allocator, in.names);
    TW_RELEASE(in.allocator, in.tags);
    json_decref(root.json);
    twj_make_printable(in.failure.message);
    return tw2_pass_on(world, error, &in.failure);
}
