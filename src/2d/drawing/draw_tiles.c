/* From tile layers and tile sprites to quads. */
#include <math.h>
#include <stdlib.h>

#include "2d/drawing/tiles.h"

/* A repeated tile that would take more quads than this is too small to see. */
enum { MOST_REPEATS = 1 << 22 };

typedef struct tile_pen {
    tw2_pen pen;
    const tw2_map *map;
    bool smooth, has_neighbours;
    tkw_time now;
} tile_pen;

static tkw_matrix stretch_over(const tw2_pen *pen, tkw_bounds box, const tw2_stamp *stamp)
{
    const tkw_point texel = {(box.high.x - box.low.x) / (float)stamp->source.width,
                             (box.high.y - box.low.y) / (float)stamp->source.height};
    return tw2_stamp_matrix(pen, stamp, box.low, texel);
}

/* Neighbours work their common edge out from the same number, so both round it to the same pixel.
 */
static tkw_matrix snap_over(const tw2_pen *pen, tkw_bounds box, tkw_rect source)
{
    const tkw_point from = tw2_apply(pen->matrix, box.low.x, box.low.y);
    const tkw_point to = tw2_apply(pen->matrix, box.high.x, box.high.y);
    const float left = floorf(from.x + 0.5F), top = floorf(from.y + 0.5F);
    return (tkw_matrix){.xx = (floorf(to.x + 0.5F) - left) / (float)source.width,
                        .yy = (floorf(to.y + 0.5F) - top) / (float)source.height,
                        .x = left,
                        .y = top};
}

/* As in Tiled, a smooth tile by itself is snapped to pixels only if it is a plain copy. */
static tkw_matrix place_stamp(const tile_pen *with, tkw_tile tile, tkw_bounds box,
                              const tw2_stamp *stamp)
{
    const tkw_matrix exact = stretch_over(&with->pen, box, stamp);
    const bool is_copy =
        tile <= TKW_TILE_NUMBER && fabsf(exact.xx - 1) + fabsf(exact.yy - 1) < 1e-4F;
    if (with->smooth && !with->has_neighbours && !is_copy) return exact;
    if (tw2_is_upright(exact)) return snap_over(&with->pen, box, stamp->source);
    return tw2_fit_edges(&with->pen, exact, stamp->source, (tw2_edges){true, with->has_neighbours});
}

static void put_tile(const tile_pen *with, const tw2_tile_art *art, tkw_tile tile, tkw_bounds box,
                     tkw_point at)
{
    box =
        (tkw_bounds){{box.low.x + at.x, box.low.y + at.y}, {box.high.x + at.x, box.high.y + at.y}};
    if (!tw2_in_view(&with->pen, box.low, box.high)) return;
    const tw2_stamp *stamp = tw2_tile_stamp(&with->pen.renderer->atlas, art, tile, with->smooth);
    if (stamp) tw2_put_quad(&with->pen, stamp, place_stamp(with, tile, box, stamp));
}

static bool find_art(const tile_pen *with, tkw_tile tile, tw2_tile_art *art)
{
    return tw2_find_tile_art(with->pen.renderer->assets, with->map,
                             tw2_tile_shown(with->map, tile, with->now), art, NULL);
}

static tkw_point pixels_of(const tw2_tile_art *art)
{
    return (tkw_point){(float)art->source.width, (float)art->source.height};
}

/* The size of a tile's own picture, to which each frame of its animation is stretched. */
static tkw_point size_of(const tile_pen *with, tkw_tile tile, const tw2_tile_art *shown)
{
    const tkw_tile_desc *desc = tw2_tile_desc(with->map, tile);
    const bool is_stretched =
        desc && desc->frame_count && desc->image && desc->width && desc->height;
    return is_stretched ? tw2_tile_pixels(shown->set, desc) : pixels_of(shown);
}

static void draw_cell(void *user, tkw_cell cell, tkw_tile tile)
{
    const tile_pen *with = user;
    tw2_tile_art art;
    if (find_art(with, tile, &art))
        put_tile(with, &art, tile,
                 tw2_cell_box(with->map, art.set, tile, pixels_of(&art), size_of(with, tile, &art)),
                 tw2_cell_foot(with->map, cell));
}

/* The box round the view, in the pen's space. */
static tkw_bounds view_of(const tw2_pen *pen)
{
    const tkw_matrix back = tkw_matrix_invert(pen->matrix);
    const tkw_point low = pen->renderer->low, high = pen->renderer->high;
    const tkw_terrain_shape view = {4, .points = {low, {high.x, low.y}, high, {low.x, high.y}}};
    const tkw_terrain_shape moved = tw2_move_shape(&view, back);
    return tw2_shape_bounds(&moved);
}

/* Where the first copy of a repeated tile goes along one axis, and how many there are. */
static float count_repeats(bool repeats, float low, float high, float size, float *first)
{
    if (!repeats) return 1;
    *first += (floorf((low - *first) / size) - 1) * size;
    return ceilf((high - *first) / size) + 1;
}

static void draw_tile_sprite(const tile_pen *with, const tkw_tile_sprite2d *sprite)
{
    tw2_tile_art art;
    if (!find_art(with, sprite->tile, &art)) return;
    const tkw_point pixels = pixels_of(&art), own = size_of(with, sprite->tile, &art);
    const tkw_point size = {sprite->width != 0 ? sprite->width : own.x,
                            sprite->height != 0 ? sprite->height : own.y};
    const tkw_bounds box = tw2_tile_box(art.set, sprite->tile, pixels, size);
    const tkw_bounds view = sprite->repeat_x || sprite->repeat_y ? view_of(&with->pen) : box;
    tkw_point at = {-sprite->pivot_x * size.x, -sprite->pivot_y * size.y};
    const float columns = count_repeats(sprite->repeat_x, view.low.x, view.high.x, size.x, &at.x);
    const float rows = count_repeats(sprite->repeat_y, view.low.y, view.high.y, size.y, &at.y);
    if (!(columns >= 1 && rows >= 1 && columns * rows <= MOST_REPEATS)) return;
    for (int y = 0; y < (int)rows; y++)
        for (int x = 0; x < (int)columns; x++)
            put_tile(with, &art, sprite->tile, box,
                     (tkw_point){at.x + (float)x * size.x, at.y + (float)y * size.y});
}

static void draw_job(const tw2_tile_queue *queue, const tw2_tile_job *job)
{
    tkw_world *world = queue->renderer->resource.world;
    const tkw_render_target2d target = {.opacity = 1, .additive = job->look->additive};
    tile_pen with = {
        {queue->renderer, &target, job->matrix, tw2_colour_of(&target, job->look->tint), -1},
        tw2_find_map(queue->maps, (job->layer ? job->layer->map : job->sprite->map).text, NULL),
        job->look->smooth,
        job->layer || job->sprite->repeat_x || job->sprite->repeat_y,
        tkw_now(world)};
    tw2_cells cells;
    if (!with.map || !with.pen.colour) return;
    if (!job->layer)
        draw_tile_sprite(&with, job->sprite);
    else if (tw2_open_cells(&cells, queue->maps, job->layer))
        tw2_visit_cells(&cells, view_of(&with.pen), with.map->art_reach, draw_cell, &with);
}

static void add_job(tw2_tile_queue *queue, tw2_tile_job job, tkw_matrix from_world)
{
    tw2_renderer *renderer = queue->renderer;
    const tkw_tile_look *look = job.look;
    if (look->hidden) return;
    tkw_matrix placed = tw2_place(&renderer->placer, job.entity);
    if (look->follows.x != 0 || look->follows.y != 0) {
        const tkw_point middle =
            tw2_apply(tkw_matrix_invert(from_world), (renderer->low.x + renderer->high.x) / 2,
                      (renderer->low.y + renderer->high.y) / 2);
        placed.x += look->follows.x * (middle.x - look->origin.x);
        placed.y += look->follows.y * (middle.y - look->origin.y);
    }
    job.matrix = tw2_multiply(from_world, placed);
    if (!tw2_is_sound(job.matrix)) return;
    if (TW_MAKE_ROOM(renderer->resource.allocator, queue->jobs))
        TW_PUSH(queue->jobs, job);
    else
        renderer->short_of_memory = true;
}

static bool is_above(float z, float other)
{
    return z > other || (isnan(z) && !isnan(other));
}

static int compare_jobs(const void *first, const void *second)
{
    const tw2_tile_job *a = first, *b = second;
    if (is_above(a->look->z, b->look->z)) return 1;
    if (is_above(b->look->z, a->look->z)) return -1;
    if (a->look->order != b->look->order) return a->look->order > b->look->order ? 1 : -1;
    if (a->entity.index != b->entity.index) return a->entity.index > b->entity.index ? 1 : -1;
    return !a->layer - !b->layer;
}

tw2_tile_queue tw2_queue_tiles(tw2_renderer *renderer, tkw_matrix from_world)
{
    tkw_world *world = renderer->resource.world;
    tw2_tile_queue queue = {.renderer = renderer, .maps = tw2_maps_find(world)};
    if (!queue.maps) return queue;
    const tkw_query query = {.any = TKW_TYPES(tkw_tile_layer2d, tkw_tile_sprite2d),
                             .local_too = tkw_may_read_local(world)};
    for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);) {
        const tkw_tile_layer2d *layer = tkw_peek(world, it.entity, tkw_tile_layer2d);
        const tkw_tile_sprite2d *sprite = tkw_peek(world, it.entity, tkw_tile_sprite2d);
        if (layer)
            add_job(&queue, (tw2_tile_job){&layer->look, layer, .entity = it.entity}, from_world);
        if (sprite)
            add_job(&queue, (tw2_tile_job){&sprite->look, .sprite = sprite, it.entity}, from_world);
    }
    if (queue.jobs.count)
        qsort(queue.jobs.at, queue.jobs.count, sizeof *queue.jobs.at, compare_jobs);
    return queue;
}

void tw2_draw_tiles_up_to(tw2_tile_queue *queue, float z)
{
    while (queue->done < queue->jobs.count && !is_above(queue->jobs.at[queue->done].look->z, z))
        draw_job(queue, &queue->jobs.at[queue->done++]);
}

void tw2_finish_tiles(tw2_tile_queue *queue)
{
    tw2_draw_tiles_up_to(queue, NAN);
    TW_RELEASE(queue->renderer->resource.allocator, queue->jobs);
}
