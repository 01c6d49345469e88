/* From a tile to its pixels. */
#include "2d/drawing/tiles.h"
#include "base/hash.h"

static const tw2_image *find_image(tw2_assets *assets, const char *name, tkw_error *error)
{
    tw2_sprite sprite;
    return tw2_find_sprite(assets, &(tkw_render_target2d){.image.text = name}, &sprite, error)
               ? sprite.image
               : NULL;
}

/* The image's own width decides how many tiles a row has, as it does in an editor. */
static tkw_rect cut_from_sheet(const tw2_tile_art *art, tkw_tile number)
{
    const tkw_tileset_desc *set = art->set;
    const int across = set->width + set->spacing, down = set->height + set->spacing;
    const int columns = (art->image->width - set->margin + set->spacing) / across;
    const int rows = (art->image->height - set->margin + set->spacing) / down;
    const int index = (int)(number - set->first);
    if (columns <= 0 || index / columns >= rows) return (tkw_rect){0};
    return (tkw_rect){set->margin + index % columns * across, set->margin + index / columns * down,
                      set->width, set->height};
}

static tkw_rect cut_from_own(const tw2_image *image, tkw_rect part)
{
    if (!part.width || !part.height) return (tkw_rect){0, 0, image->width, image->height};
    return (tkw_rect){part.x, part.y, TW_MIN(part.width, image->width - part.x),
                      TW_MIN(part.height, image->height - part.y)};
}

bool tw2_find_tile_art(tw2_assets *assets, const tw2_map *map, tkw_tile tile, tw2_tile_art *art,
                       tkw_error *error)
{
    if (!(art->set = tw2_tileset_of(map, tile))) return false;
    const tkw_tile_desc *desc = tw2_tile_desc(map, tile);
    const bool has_own = desc && desc->image;
    if (!(art->image = find_image(assets, has_own ? desc->image : art->set->image, error)))
        return false;
    art->source = has_own ? cut_from_own(art->image, desc->source)
                          : cut_from_sheet(art, tile & TKW_TILE_NUMBER);
    return art->source.width > 0 && art->source.height > 0;
}

/* Flips are copied into the stamp, so that a flipped tile's quad is upright like the rest. */
const tw2_stamp *tw2_tile_stamp(tw2_atlas *atlas, const tw2_tile_art *art, tkw_tile flips,
                                bool smooth)
{
    const tkw_rect at = art->source;
    const uint32_t clear = art->set->clear;
    const uint64_t form = (uint64_t)clear << 32 | (flips & ~TKW_TILE_NUMBER) | smooth;
    const uint64_t key =
        tw_hash_word(tw_hash_bytes(~art->image->fingerprint, &at, sizeof at), form);
    const bool swaps = flips & TKW_TILE_FLIP_DIAGONAL;
    const tkw_rect box = {0, 0, swaps ? at.height : at.width, swaps ? at.width : at.height};
    const tw2_stamp *known = tw2_atlas_find(atlas, key);
    tw2_patch patch;
    if (known ||
        !tw2_atlas_add(atlas, key, smooth ? TW2_INK_SMOOTH : TW2_INK_PIXELATED, box, &patch))
        return known;

    const size_t stride = (size_t)art->image->width;
    const uint32_t *corner = art->image->pixels + (size_t)at.y * stride + at.x;
    for (int y = 0; y < box.height; y++) {
        const size_t down = (size_t)(flips & TKW_TILE_FLIP_Y ? box.height - 1 - y : y);
        uint32_t *row = tw2_patch_row(&patch, y);
        for (int x = 0; x < box.width; x++) {
            const size_t across = (size_t)(flips & TKW_TILE_FLIP_X ? box.width - 1 - x : x);
            const uint32_t pixel = corner[swaps ? across * stride + down : down * stride + across];
            row[x] = pixel == clear ? 0 : pixel;
        }
    }
    return tw2_patch_finish(&patch);
}

tkw_tile tw2_tile_shown(const tw2_map *map, tkw_tile tile, tkw_time now)
{
    const tkw_tile_desc *desc = tw2_tile_desc(map, tile);
    if (!desc || !desc->frame_count) return tile;
    const tkw_time length = desc->frames[desc->frame_count - 1].duration;
    const tkw_tile_frame *frame = desc->frames;
    while (length && frame->duration <= now % length)
        frame++;
    return (frame->tile & TKW_TILE_NUMBER) | (tile & ~TKW_TILE_NUMBER);
}

typedef struct checker {
    tw2_assets *assets;
    const tw2_map *map;
    tkw_error *failure;
    tkw_tile last;
} checker;

/* A map may list tilesets that it does not use, whose images need not be there. */
static void check_tile(checker *work, tkw_tile tile)
{
    if (!tile || tile == work->last || work->failure->status) return;
    work->last = tile;
    tw2_tile_art art;
    tw2_find_tile_art(work->assets, work->map, tile, &art, work->failure);
    const tkw_tile_desc *desc = tw2_tile_desc(work->map, tile);
    for (size_t i = 0; desc && i < desc->frame_count && !work->failure->status; i++)
        tw2_find_tile_art(work->assets, work->map, desc->frames[i].tile, &art, work->failure);
}

static void check_layer(tkw_world *world, checker *work, const tkw_tile_layer2d *layer)
{
    if ((uint32_t)layer->layer >= work->map->layers.count) {
        tw2_say(world, work->failure, TKW_ERROR_NAME,
                "%s: the map has no layer %d; count from zero", layer->map.text, (int)layer->layer);
        return;
    }
    const tw_map *chunks = &work->map->layers.at[layer->layer].chunks;
    for (uint32_t i = 0; !layer->look.hidden && chunks->slots && i <= chunks->mask; i++)
        for (int at = 0; chunks->slots[i].key && at < TW2_CHUNK_SIDE * TW2_CHUNK_SIDE; at++)
            check_tile(work, ((const tkw_tile *)chunks->slots[i].pointer)[at]);
}

void tw2_check_maps(tkw_world *world, tw2_assets *assets, tkw_error *failure)
{
    tw2_maps *maps = tw2_maps_find(world);
    if (!maps) return;
    const tkw_query query = {.any = TKW_TYPES(tkw_tile_layer2d, tkw_tile_sprite2d),
                             .disabled_too = true,
                             .local_too = tkw_may_read_local(world)};
    for (tkw_iter it = tkw_iterate(world, &query); !failure->status && tkw_next(&it);) {
        const tkw_tile_layer2d *layer = tkw_peek(world, it.entity, tkw_tile_layer2d);
        const tkw_tile_sprite2d *sprite = tkw_peek(world, it.entity, tkw_tile_sprite2d);
        checker work = {assets, NULL, failure, 0};
        if (layer && (work.map = tw2_find_map(maps, layer->map.text, failure)))
            check_layer(world, &work, layer);
        work.last = 0;
        if (sprite && !failure->status &&
            (work.map = tw2_find_map(maps, sprite->map.text, failure)) && !sprite->look.hidden)
            check_tile(&work, sprite->tile);
    }
}
