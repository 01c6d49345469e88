#include "2d/assets/image.h"

#include <inttypes.h>

#include "base/hash.h"

enum { MOST_FRAMES = 1 << 20 };

static size_t size_of(const tw2_image *image)
{
    return (size_t)image->width * (size_t)image->height * sizeof *image->pixels;
}

tkw_status tw2_image_begin(tkw_world *world, tw2_image *image, const char *name, int64_t width,
                           int64_t height, tkw_error *error)
{
    if (width <= 0 || height <= 0)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "%s: the image is %" PRId64 " x %" PRId64
                        " pixels; give it a .width and a .height",
                        name, width, height);
    if (width > TKW_MAX_IMAGE_SIDE || height > TKW_MAX_IMAGE_SIDE ||
        width * height > TKW_MAX_IMAGE_PIXELS)
        return tw2_fail(world, error, TKW_ERROR_LIMIT,
                        "%s: the image is too large, at %" PRId64 " x %" PRId64
                        " pixels; keep to %d on a side and %d in all",
                        name, width, height, TKW_MAX_IMAGE_SIDE, TKW_MAX_IMAGE_PIXELS);
    image->width = (int)width;
    image->height = (int)height;
    image->pixels = tw_alloc(tkw_world_allocator(world), size_of(image));
    return image->pixels ? TKW_OK : tw2_fail_memory(world, error, name);
}

void tw2_image_finish(tw2_image *image)
{
    for (size_t i = 0; i < size_of(image) / sizeof *image->pixels; i++) {
        const unsigned char *rgba = (const unsigned char *)&image->pixels[i];
        uint32_t pixel = rgba[3];
        for (int channel = 0; channel < 3; channel++)
            pixel = pixel << 8 | ((uint32_t)rgba[channel] * rgba[3] + 127) / 255;
        image->pixels[i] = pixel;
    }
    image->fingerprint = tw_hash_bytes((uint64_t)image->width, image->pixels, size_of(image));
}

void tw2_image_release(tw2_image *image, const tkw_allocator *allocator)
{
    tw_free(allocator, image->pixels, size_of(image));
    TW_RELEASE(allocator, image->frames);
    TW_RELEASE(allocator, image->runs);
    tw_map_release(&image->tags, allocator);
    *image = (tw2_image){0};
}

tkw_status tw2_image_cut(tkw_world *world, tw2_image *image, const tkw_image_desc *desc,
                         tkw_error *error)
{
    const int width = desc->frame_width ? desc->frame_width : image->width;
    const int height = desc->frame_height ? desc->frame_height : image->height;
    if (width < 0 || height < 0 || image->width % width || image->height % height)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "%s: frames of %d x %d do not fill the image, which is %d x %d; give "
                        "sizes that divide it",
                        desc->name, width, height, image->width, image->height);
    if (desc->frame_time < 0)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "%s: .frame_time is negative; use zero for the default", desc->name);
    const int columns = image->width / width, count = columns * (image->height / height);
    if (count > MOST_FRAMES)
        return tw2_fail(world, error, TKW_ERROR_LIMIT, "%s: that makes %d frames; keep to %d",
                        desc->name, count, MOST_FRAMES);
    if (!TW_EXTEND(tkw_world_allocator(world), image->frames, (size_t)count))
        return tw2_fail_memory(world, error, desc->name);
    for (int i = 0; i < count; i++)
        image->frames.at[i] =
            (tw2_frame){.source = {i % columns * width, i / columns * height, width, height},
                        .whole = {0, 0, width, height},
                        .duration = desc->frame_time ? desc->frame_time : TW2_DEFAULT_FRAME_TIME};
    return TKW_OK;
}

const tw2_frame_run *tw2_image_run(const tw2_image *image, const char *name)
{
    const tw_slot *slot = tw_map_find(&image->tags, tw_hash_name(name));
    return slot ? &image->runs.at[slot->pair[0]] : NULL;
}

bool tw2_image_add_run(const tkw_allocator *allocator, tw2_image *image, const char *name,
                       tw2_frame_run run)
{
    if (!TW_MAKE_ROOM(allocator, image->runs) || !tw_map_reserve(&image->tags, allocator, 1))
        return false;
    tw_map_put(&image->tags, tw_hash_name(name))->pair[0] = image->runs.count;
    TW_PUSH(image->runs, run);
    return true;
}

tkw_status tw2_image_tag(tkw_world *world, tw2_image *image, const char *name,
                         const tkw_frame_tag *tag, tkw_error *error)
{
    const int frames = (int)image->frames.count;
    if (tag->first < 0 || tag->last < tag->first || tag->last >= frames)
        return tw2_fail(world, error, TKW_ERROR_DATA,
                        "%s: tag \"%s\" goes from frame %d to %d, but the frames are 0 to %d; "
                        "correct the tag, or export all the frames",
                        name, tag->name, tag->first, tag->last, frames - 1);
    if ((unsigned)tag->direction > TKW_PINGPONG_REVERSE || tag->passes < 0)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "%s: tag \"%s\" has an unknown .direction or negative .passes; see "
                        "assets.h",
                        name, tag->name);
    const tw2_frame_run run = {tag->first, tag->last - tag->first + 1, tag->direction,
                               .passes = tag->passes};
    return tw2_image_add_run(tkw_world_allocator(world), image, tag->name, run)
               ? TKW_OK
               : tw2_fail_memory(world, error, name);
}

void tw2_join_path(char joined[TW2_LONGEST_PATH + 1], const char *folder, size_t length,
                   const char *path)
{
    const bool absolute = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    if (absolute || length > TW2_LONGEST_PATH) length = absolute ? 0 : TW2_LONGEST_PATH;
    const bool needs_slash = length && folder[length - 1] != '/' && folder[length - 1] != '\\';
    (void)snprintf(joined, TW2_LONGEST_PATH + 1, "%.*s%s%s", (int)length, length ? folder : "",
                   needs_slash ? "/" : "", path);
    for (char *at = joined + TW_MIN(length, strlen(joined)); *at; at++)
        if (*at == '\\') *at = '/';
}
