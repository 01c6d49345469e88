#include "2d/assets/assets.h"
#include "2d/drawing/clip.h"
#include "2d/drawing/systems.h"

TKW_COMPONENT(tkw_animation2d, .name = "tkw.Animation2D",
              TKW_FIELDS(tkw_animation2d, speed, passes, destroys, shown),
              TKW_DEFAULTS(tkw_animation2d, {.speed = 1}));
TKW_COMPONENT(tkw_clip2d, .name = "tkw.Clip2D",
              TKW_FIELDS(tkw_clip2d, TKW_STRING(image), TKW_STRING(tag), frame));
TKW_TAG(tkw_animation_end, .name = "tkw.AnimationEnd");

static bool bounces(const tw2_frame_run *run)
{
    return run->direction >= TKW_PINGPONG && run->count > 1;
}

/* How many frames it shows in all. A ping-pong does not show a frame twice as it turns. */
static int64_t length_of(const tkw_animation2d *animation, const tw2_frame_run *run)
{
    const int64_t passes = animation->passes ? animation->passes : run->passes;
    if (passes <= 0) return INT64_MAX;
    return bounces(run) ? passes * (run->count - 1) + 1 : passes * run->count;
}

static int frame_at(const tw2_frame_run *run, int64_t shown)
{
    const int last = run->count - 1, period = bounces(run) ? 2 * last : run->count;
    const int at = (int)(shown % period), frame = at > last ? period - at : at;
    return run->direction == TKW_REVERSE || run->direction == TKW_PINGPONG_REVERSE ? last - frame
                                                                                   : frame;
}

static tkw_time finish(tkw_world *world, tkw_entity entity, bool destroys)
{
    tkw_send_value(world, entity, TKW_TYPE_OF(tkw_animation_end), NULL);

    /* An observer may have destroyed it, or begun another animation. */
    const tkw_animation2d *now = tkw_peek(world, entity, tkw_animation2d);
    if (destroys && now && now->shown) tkw_destroy(world, entity);
    return TKW_NEVER;
}

/* Finds the frames that a member plays, and gives the field that shows one. NULL on failure. */
static int32_t *find_frames(tkw_ctx *ctx, tkw_entity entity, tw2_sprite *sprite)
{
    tkw_clip2d *clip = tkw_get(ctx->world, entity, tkw_clip2d);
    if (clip) {
        const tkw_render_target2d alone = tw2_with_clip(NULL, clip);
        return tw2_find_sprite(ctx->user, &alone, sprite, NULL) ? &clip->frame : NULL;
    }
    tkw_render_target2d *target = tkw_get(ctx->world, entity, tkw_render_target2d);
    return tw2_find_sprite(ctx->user, target, sprite, NULL) ? &target->frame : NULL;
}

/* Shows the frame that is due, and returns for how long. */
static tkw_time show(tkw_ctx *ctx, tkw_entity entity, bool advances)
{
    tkw_animation2d *animation = tkw_get(ctx->world, entity, tkw_animation2d);
    tw2_sprite sprite;
    int32_t *frame = find_frames(ctx, entity, &sprite);
    if (!frame) return TKW_NEVER;

    const int64_t length = length_of(animation, &sprite.run);
    animation->shown = TW_MIN(TW_MAX(animation->shown, 0), length - advances) + advances;
    if (animation->shown == length && advances)
        return finish(ctx->world, entity, animation->destroys);
    *frame = frame_at(&sprite.run, TW_MIN(animation->shown, length - 1));
    const tkw_time duration = sprite.image->frames.at[sprite.run.first + *frame].duration;
    if (animation->shown == length) return TKW_NEVER;
    if (animation->speed == 0 || animation->speed == 1) return duration;
    if (!(animation->speed > 0)) return TKW_NEVER;
    const tkw_time scaled = tkw_seconds(tkw_to_seconds(duration) / animation->speed);
    return TW_MAX(scaled, TKW_MILLISECOND);
}

static tkw_time begin(tkw_ctx *ctx, tkw_entity entity)
{
    return show(ctx, entity, false);
}

static tkw_time advance(tkw_ctx *ctx, tkw_entity entity)
{
    return show(ctx, entity, true);
}

static tkw_status fail_without_clip(tkw_world *world, const char *call, tkw_entity entity)
{
    return tw2_fail(world, NULL, TKW_ERROR_MISSING,
                    "%s: entity %uv%u is shared and render targets are local, so it cannot be "
                    "animated without a Clip2D; give it one with the image and the tag",
                    call, (unsigned)entity.index, (unsigned)entity.generation);
}

static void report_missing_clip(tkw_ctx *ctx, tkw_entity entity)
{
    if (!tkw_is_local(entity)) fail_without_clip(ctx->world, "tkw.Animator2D", entity);
}

/* The shared animator has the same members and deadlines whichever side render targets are on, as
 * long as what it animates has a clip. */
bool tw2_add_animation(tw2_setup *setup)
{
    tw2_assets *assets = tw2_assets_of(setup->world, NULL);
    tkw_system_desc desc = {.name = "tkw.Animator2D",
                            .query = {.all = TKW_TYPES(tkw_animation2d),
                                      .any = TKW_TYPES(tkw_clip2d, tkw_render_target2d)},
                            .restarted_by = TKW_TYPES(tkw_animation2d, tkw_clip2d),
                            .user = assets,
                            .delay = begin,
                            .expired = advance};
    const tkw_system_desc twin = tw2_twin_of(desc, "tkw.LocalAnimator2D");
    const tkw_system_desc check = {.name = "tkw.ClipCheck2D",
                                   .query = {.all = TKW_TYPES(tkw_animation2d, tkw_render_target2d),
                                             .none = TKW_TYPES(tkw_clip2d)},
                                   .inserted = report_missing_clip,
                                   .local = true};
    const bool local = tw2_has_local_targets(setup->world);
    if (local) desc.query.any = TKW_TYPES(tkw_clip2d);
    return assets && tw2_add_system(setup, desc) && tw2_add_system(setup, twin) &&
           (!local || tw2_add_system(setup, check));
}

static tkw_status start_tag(tkw_world *world, tkw_entity entity, const char *tag)
{
    tkw_clip2d *clip = tkw_get(world, entity, tkw_clip2d);
    if (!clip && !tkw_is_local(entity) && tw2_has_local_targets(world))
        return fail_without_clip(world, "tkw_animate", entity);
    tkw_render_target2d *target = clip ? NULL : tkw_get(world, entity, tkw_render_target2d);
    if (!clip && !target)
        return tw2_fail(world, NULL, TKW_ERROR_MISSING,
                        "tkw_animate: entity %uv%u has no RenderTarget2D; give it a sprite first",
                        (unsigned)entity.index, (unsigned)entity.generation);
    const tkw_status status = tkw_string_set(world, clip ? &clip->tag : &target->tag, tag);
    if (!status) *(clip ? &clip->frame : &target->frame) = 0;
    return status;
}

tkw_status tkw_animate(tkw_world *world, tkw_entity entity, const char *tag, int passes)
{
    static const char call[] = "tkw_animate";
    if (tkw_refuse_in_batch(world, call)) return TKW_ERROR_BUSY;
    tkw_status status = tkw_is_local(entity) ? tw2_refuse_if_shared(world, call, NULL)
                                             : tkw_refuse_if_local(world, call);
    if (!status) status = start_tag(world, entity, tag);
    if (status) return status;
    const tkw_animation2d *old = tkw_peek(world, entity, tkw_animation2d);
    return tkw_set(
        world, entity, tkw_animation2d,
        {.speed = old ? old->speed : 1, .passes = passes, .destroys = old && old->destroys});
}
