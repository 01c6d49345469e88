/* From a world to a draw list. */
#include <math.h>

#include "2d/drawing/clip.h"
#include "2d/drawing/renderer.h"
#include "2d/drawing/systems.h"
#include "2d/drawing/tiles.h"
#include "2d/space/blend.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

static const char system_name[] = "tkw.Renderer2D", twin_name[] = "tkw.LocalRenderer2D";

TKW_COMPONENT(tkw_camera2d, .name = "tkw.Camera2D",
              TKW_FIELDS(tkw_camera2d, zoom, TKW_STRUCT(background, tkw_colour)),
              TKW_DEFAULTS(tkw_camera2d, {.zoom = 1, .background = {0, 0, 0, 1}}));

bool tw2_add_renderer(tw2_setup *setup)
{
    const tkw_system_desc desc = {.name = system_name,
                                  .order_by = TKW_KEY(tkw_render_target2d, z),
                                  .local = tw2_has_local_targets(setup->world)};
    return desc.local ? tw2_add_system(setup, desc) : tw2_add_twins(setup, desc, twin_name);
}

static void release_renderer(void *resource)
{
    tw2_renderer *renderer = resource;
    tw2_atlas_release(&renderer->atlas);
    tw2_placer_release(&renderer->placer);
    TW_RELEASE(renderer->resource.allocator, renderer->quads);
    TW_RELEASE(renderer->resource.allocator, renderer->hard_boxes);
    TW_RELEASE(renderer->resource.allocator, renderer->thin_boxes);
    TW_RELEASE(renderer->resource.allocator, renderer->edges);
}

static tkw_render_desc with_defaults(const tkw_render_desc *given)
{
    tkw_render_desc desc = given ? *given : (tkw_render_desc){0};
    if (!desc.width) desc.width = DEFAULT_WIDTH;
    if (!desc.height) desc.height = DEFAULT_HEIGHT;
    if (!desc.pixel_width) desc.pixel_width = desc.width;
    if (!desc.pixel_height) desc.pixel_height = desc.height;
    return desc;
}

static tkw_entity find_camera(tkw_world *world, tkw_entity chosen)
{
    if (tkw_alive(world, chosen)) return chosen;
    tkw_entity first = {0, 0};
    const tkw_query cameras = {.all = TKW_TYPES(tkw_camera2d),
                               .local_too = tkw_may_read_local(world)};
    for (tkw_iter it = tkw_iterate(world, &cameras); tkw_next(&it);)
        if (!first.index || it.entity.index < first.index) first = it.entity;
    return first;
}

/* From the view's space to the world's. */
static tkw_matrix look_through(tw2_placer *placer, tkw_entity camera, const tkw_render_desc *desc)
{
    if (!camera.index) return (tkw_matrix){.xx = 1, .yy = 1};
    const tkw_camera2d *lens = tkw_peek(placer->world, camera, tkw_camera2d);
    const float unit = lens && lens->zoom != 0 ? 1 / lens->zoom : 1;
    return tw2_multiply(tw2_place(placer, camera),
                        (tkw_matrix){unit, 0, 0, unit, (float)desc->width * unit / -2,
                                     (float)desc->height * unit / -2});
}

tkw_point tkw_view_to_world(tkw_world *world, const tkw_render_desc *desc, tkw_point point)
{
    const tkw_render_desc view = with_defaults(desc);
    return tw2_apply(
        look_through(&(tw2_placer){.world = world}, find_camera(world, view.camera), &view),
        point.x, point.y);
}

static uint32_t paint_over(uint32_t below, tkw_colour colour)
{
    const float channels[] = {colour.b, colour.g, colour.r};
    const float alpha = fminf(fmaxf(colour.a, 0), 1);
    uint32_t painted = 0xff000000U;
    for (int i = 0; i < 3; i++)
        painted |= (uint32_t)lroundf(fminf(fmaxf(channels[i], 0), 1) * 255 * alpha +
                                     (float)(below >> 8 * i & 255) * (1 - alpha))
                   << 8 * i;
    return painted;
}

/* Returns the matrix from the view's space to pixels. */
static tkw_matrix begin_list(tw2_renderer *renderer, const tkw_render_desc *desc)
{
    const float scale = fminf((float)desc->pixel_width / (float)desc->width,
                              (float)desc->pixel_height / (float)desc->height);
    const int width = (int)lroundf((float)desc->width * scale);
    const int height = (int)lroundf((float)desc->height * scale);
    const tkw_rect view = {(desc->pixel_width - width) / 2, (desc->pixel_height - height) / 2,
                           width, height};
    renderer->list = (tkw_draw_list){.width = desc->pixel_width,
                                     .height = desc->pixel_height,
                                     .clears = !desc->overlay,
                                     .background = paint_over(0, desc->background),
                                     .view = view};
    renderer->low = (tkw_point){(float)view.x, (float)view.y};
    renderer->high = (tkw_point){(float)(view.x + width), (float)(view.y + height)};
    renderer->scale = scale;
    renderer->quads.count = renderer->hard_boxes.count = renderer->thin_boxes.count = 0;
    renderer->short_of_memory = false;
    return (tkw_matrix){scale, 0, 0, scale, renderer->low.x, renderer->low.y};
}

/* A loop over the render targets of one ordered view. */
typedef struct target_loop {
    tkw_iter iter;
    const tkw_render_target2d *target; /* NULL at the end */
} target_loop;

TW_INLINE void next_target(tkw_world *world, target_loop *loop)
{
    loop->target = NULL;
    while (!loop->target && tkw_next(&loop->iter))
        loop->target = tkw_peek(world, loop->iter.entity, tkw_render_target2d);
}

static void begin_targets(tkw_world *world, tkw_system view, target_loop *loop)
{
    loop->target = NULL;
    if (!view.id) return;
    loop->iter = tkw_system_iterate(world, view);
    next_target(world, loop);
}

/* The loop whose target is drawn next. As in a view, NaN is the highest. A tie goes to `first`. */
static target_loop *lower_of(target_loop *first, target_loop *second)
{
    if (!first->target || !second->target) return first->target ? first : second;
    const float z = first->target->z, other = second->target->z;
    return other < z || (isnan(z) && !isnan(other)) ? second : first;
}

/* What holds for all the targets of one picture. */
typedef struct picture {
    tw2_renderer *renderer;
    const tw2_poses *poses;
    tkw_matrix from_screen, from_world;
    bool has_emitters, has_clips;
} picture;

static void draw_target(const picture *whole, tkw_entity entity, const tkw_render_target2d *target)
{
    tkw_world *world = whole->renderer->resource.world;
    const tkw_clip2d *clip = whole->has_clips ? tkw_peek(world, entity, tkw_clip2d) : NULL;
    tkw_render_target2d clipped;
    if (clip) clipped = tw2_with_clip(target, clip);
    tw2_pen pen = {whole->renderer, clip ? &clipped : target,
                   target->screen ? whole->from_screen : whole->from_world, 0, -1};
    const tkw_emitter2d *emitter =
        whole->has_emitters ? tkw_peek(world, entity, tkw_emitter2d) : NULL;
    if (emitter) {
        tw2_draw_particles(&pen, emitter, tw2_blend_emitter(whole->poses, entity, emitter));
    } else {
        pen.matrix = tw2_multiply(pen.matrix, tw2_place(&whole->renderer->placer, entity));
        tw2_draw(&pen, target->tint);
    }
}

static bool any_has(tkw_world *world, const tkw_type *type)
{
    return tkw_count(world, &(tkw_query){.all = {{type}}, .local_too = tkw_may_read_local(world)}) >
           0;
}

static void draw_targets(tw2_renderer *renderer, tkw_system order, const tkw_render_desc *desc)
{
    tkw_world *world = renderer->resource.world;
    tw2_poses *poses = tw2_blend_begin(world, desc->lag);
    tw2_placer *placer = &renderer->placer;
    placer->adjust = poses ? tw2_blend_pose : NULL;
    placer->user = poses;
    tw2_placer_begin(placer);

    const tkw_entity camera = find_camera(world, desc->camera);
    const tkw_matrix from_screen = begin_list(renderer, desc);
    const tkw_matrix from_world =
        tw2_multiply(from_screen, tkw_matrix_invert(look_through(placer, camera, desc)));
    renderer->world_x = (tkw_point){from_world.xx, from_world.yx};
    const tkw_camera2d *lens = tkw_peek(world, camera, tkw_camera2d);
    if (lens) renderer->list.background = paint_over(renderer->list.background, lens->background);

    const picture whole = {renderer,
                           poses,
                           from_screen,
                           from_world,
                           any_has(world, TKW_TYPE_OF(tkw_emitter2d)),
                           any_has(world, TKW_TYPE_OF(tkw_clip2d))};

    /* A shared view cannot have local entities, so those are merged in from its twin. */
    target_loop own, twin;
    begin_targets(world, order, &own);
    begin_targets(world,
                  tkw_may_read_local(world) ? tkw_system_find(world, twin_name) : (tkw_system){0},
                  &twin);
    tw2_tile_queue tiles = tw2_queue_tiles(renderer, from_world);
    while (own.target || twin.target) {
        target_loop *loop = lower_of(&own, &twin);
        if (tiles.jobs.count) tw2_draw_tiles_up_to(&tiles, loop->target->z);
        if (loop->target->visible) draw_target(&whole, loop->iter.entity, loop->target);
        next_target(world, loop);
    }
    tw2_finish_tiles(&tiles);
    tw2_harden_thin_boxes(renderer);
}

static bool is_picture_size(int width, int height)
{
    return width > 0 && height > 0 && width <= TKW_MAX_IMAGE_SIDE && height <= TKW_MAX_IMAGE_SIDE;
}

static tw2_renderer *prepare(tkw_world *world, tkw_system order, const tkw_render_desc *desc,
                             tkw_error *error)
{
    static const tw2_resource_kind kind = {
        {.name = "tkw.Renderer"}, sizeof(tw2_renderer), release_renderer};
    if (!order.id) {
        tw2_say(world, error, TKW_ERROR_MISSING,
                "tkw_render: the world has no renderer; give tkw_2d_add TKW_2D_RENDERER");
        return NULL;
    }
    if (!is_picture_size(desc->width, desc->height) ||
        !is_picture_size(desc->pixel_width, desc->pixel_height)) {
        tw2_say(world, error, TKW_ERROR_ARGUMENT,
                "tkw_render: a view of %d x %d in %d x %d pixels; keep each from 1 to %d",
                desc->width, desc->height, desc->pixel_width, desc->pixel_height,
                TKW_MAX_IMAGE_SIDE);
        return NULL;
    }
    tw2_assets *assets = tw2_assets_of(world, error);
    tw2_renderer *renderer = assets ? tw2_resource_need(world, &kind, error) : NULL;
    if (!renderer) return NULL;
    renderer->assets = assets;
    renderer->placer.world = world;
    renderer->atlas.allocator = renderer->resource.allocator;
    tw2_atlas_begin(&renderer->atlas);
    return renderer;
}

/* Local targets cannot be read on the shared side, and a shared view cannot be sorted on the local
 * side. */
static tkw_status check_side(tkw_world *world, tkw_error *error)
{
    if (tw2_has_local_targets(world)) return tw2_refuse_if_shared(world, "tkw_render", error);
    const tkw_status status = tkw_refuse_if_local(world, "tkw_render"); /* which logs it */
    if (status && error)
        tw2_say(world, error, status,
                "tkw_render: the order of drawing is shared, so a local callback cannot draw; draw "
                "between steps, or give tkw_2d_add .local");
    return status;
}

const tkw_draw_list *tw2_render(tkw_world *world, const tkw_render_desc *desc, tkw_error *error)
{
    if (check_side(world, error)) return NULL;
    const tkw_render_desc view = with_defaults(desc);
    const tkw_system order = tkw_system_find(world, system_name);
    tw2_renderer *renderer = prepare(world, order, &view, error);
    if (!renderer) return NULL;
    draw_targets(renderer, order, &view);
    if (renderer->atlas.status == TKW_ERROR_LIMIT) {
        tw2_say(world, error, TKW_ERROR_LIMIT,
                "tkw_render: the picture needs over 1.5 GiB of textures; draw fewer different "
                "large things");
        return NULL;
    }
    if (renderer->atlas.status || renderer->short_of_memory) {
        tw2_fail_memory(world, error, "tkw_render");
        return NULL;
    }
    renderer->list.quads = renderer->quads.at;
    renderer->list.quad_count = renderer->quads.count;
    renderer->list.textures = renderer->atlas.textures.at;
    renderer->list.texture_count = renderer->atlas.textures.count;
    return &renderer->list;
}

const tkw_draw_list *tkw_render(tkw_world *world, const tkw_render_desc *desc)
{
    if (tkw_refuse_in_batch(world, "tkw_render")) return NULL;
    return tw2_render(world, desc, NULL);
}
