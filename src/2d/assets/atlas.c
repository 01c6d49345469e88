#include "2d/assets/atlas.h"

#include "base/hash.h"

/* A stamp that is larger on either side gets a texture to itself. */
enum { SHARED_SIDE = 512, LARGEST_SHARED = 260 };

#define SPARE_BYTES ((size_t)32 << 20)
#define MOST_BYTES ((size_t)3 << 29)

static size_t size_of(const tkw_texture *texture)
{
    return (size_t)texture->width * (size_t)texture->height * sizeof *texture->pixels;
}

void tw2_atlas_release(tw2_atlas *atlas)
{
    const tkw_allocator *allocator = atlas->allocator;
    for (uint32_t i = 0; i < atlas->textures.count; i++)
        tw_free(allocator, atlas->pixels.at[i], size_of(&atlas->textures.at[i]));
    TW_RELEASE(allocator, atlas->textures);
    TW_RELEASE(allocator, atlas->pixels);
    TW_RELEASE(allocator, atlas->stamps);
    tw_map_release(&atlas->keys, allocator);
    *atlas = (tw2_atlas){.allocator = allocator};
}

void tw2_atlas_begin(tw2_atlas *atlas)
{
    if (!atlas->needed) atlas->needed = atlas->bytes;
    if (atlas->status || atlas->bytes > atlas->needed + atlas->needed / 2 + SPARE_BYTES)
        tw2_atlas_release(atlas);
}

/* Returns its index, or -1. */
static int add_texture(tw2_atlas *atlas, tw2_ink ink, int width, int height)
{
    tkw_texture texture = {.key =
                               tw_hash_word(tw_hash_word(ink, (uint64_t)width), (uint64_t)height),
                           .width = width,
                           .height = height,
                           .smooth = ink != TW2_INK_PIXELATED,
                           .white = ink == TW2_INK_WHITE};
    const bool fits = atlas->bytes + size_of(&texture) <= MOST_BYTES;
    uint32_t *pixels = fits && TW_MAKE_ROOM(atlas->allocator, atlas->textures) &&
                               TW_MAKE_ROOM(atlas->allocator, atlas->pixels)
                           ? tw_alloc_zeroed(atlas->allocator, size_of(&texture))
                           : NULL;
    if (!pixels) {
        atlas->status = fits ? TKW_ERROR_MEMORY : TKW_ERROR_LIMIT;
        return -1;
    }
    texture.pixels = pixels;
    atlas->bytes += size_of(&texture);
    TW_PUSH(atlas->pixels, pixels);
    TW_PUSH(atlas->textures, texture);
    return (int)atlas->textures.count - 1;
}

/* Finds room for a stamp and the texel round it. */
static bool house(tw2_atlas *atlas, tw2_ink ink, tw2_stamp *stamp)
{
    const int width = stamp->source.width + 2, height = stamp->source.height + 2;
    if (width > LARGEST_SHARED || height > LARGEST_SHARED) {
        stamp->texture = add_texture(atlas, ink, width, height);
        return stamp->texture >= 0;
    }
    tw2_shelf *shelf = &atlas->shelves[ink];
    if (shelf->x + width > SHARED_SIDE)
        *shelf = (tw2_shelf){shelf->texture, 0, shelf->y + shelf->height, 0};
    if (!shelf->texture || shelf->y + height > SHARED_SIDE)
        *shelf = (tw2_shelf){.texture = add_texture(atlas, ink, SHARED_SIDE, SHARED_SIDE) + 1};
    if (!shelf->texture) return false;
    stamp->texture = shelf->texture - 1;
    stamp->source.x += shelf->x;
    stamp->source.y += shelf->y;
    shelf->x += width;
    shelf->height = TW_MAX(shelf->height, height);
    return true;
}

bool tw2_atlas_add(tw2_atlas *atlas, uint64_t key, tw2_ink ink, tkw_rect box, tw2_patch *patch)
{
    tw2_stamp stamp = {0, {1, 1, box.width, box.height}, box.x, box.y};
    if (!TW_MAKE_ROOM(atlas->allocator, atlas->stamps) ||
        !tw_map_reserve(&atlas->keys, atlas->allocator, 1)) {
        atlas->status = TKW_ERROR_MEMORY;
        return false;
    }
    if (!house(atlas, ink, &stamp)) return false;

    /* Where a stamp goes depends only on those before it, so their keys stand for the texture. */
    tkw_texture *texture = &atlas->textures.at[stamp.texture];
    texture->key = tw_hash_word(texture->key, key) | 1;
    tw_map_put(&atlas->keys, key | 1)->pair[0] = atlas->stamps.count;
    TW_PUSH(atlas->stamps, stamp);
    const size_t stride = (size_t)texture->width;
    *patch = (tw2_patch){atlas->pixels.at[stamp.texture] + (size_t)stamp.source.y * stride +
                             stamp.source.x,
                         stride, box, &atlas->stamps.at[atlas->stamps.count - 1]};
    return true;
}

const tw2_stamp *tw2_patch_finish(const tw2_patch *patch)
{
    const int width = patch->box.width, height = patch->box.height;
    for (int y = 0; y < height; y++) {
        uint32_t *row = tw2_patch_row(patch, y);
        row[-1] = row[0];
        row[width] = row[width - 1];
    }
    const size_t size = ((size_t)width + 2) * sizeof *patch->texels;
    memcpy(tw2_patch_row(patch, -1) - 1, tw2_patch_row(patch, 0) - 1, size);
    memcpy(tw2_patch_row(patch, height) - 1, tw2_patch_row(patch, height - 1) - 1, size);
    return patch->stamp;
}
