#include "2d/assets/assets.h"
#include "2d/drawing/systems.h"

TKW_COMPONENT(tkw_animation2d, .name = "tkw.Animation2D",
              TKW_FIELDS(tkw_animation2d, speed, passes, destroys, shown),
              TKW_DEFAULTS(tkw_animation2d, {.speed = 1}));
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

/* Shows the frame that is due, and returns for how long. */
static tkw_time show(tkw_ctx *ctx, tkw_entity entity, bool advances)
{
    tkw_animation2d *animation = tkw_get(ctx->world, entity, tkw_animation2d);
    tkw_render_target2d *target = tkw_get(ctx->world, entity, tkw_render_target2d);
    tw2_sprite sprite;
    if (!tw2_find_sprite(ctx->user, target, &sprite, NULL)) return TKW_NEVER;

    const int64_t length = length_of(animation, &sprite.run);
    animation->shown = TW_MIN(TW_MAX(animation->shown, 0), length - advances) + advances;
    if (animation->shown == length && advances)
        return finish(ctx->world, entity, animation->destroys);
    target->frame = frame_at(&sprite.run, TW_MIN(animation->shown, length - 1));
    const tkw_time duration = sprite.image->frames.at[sprite.run.first + target->frame].duration;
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

bool tw2_add_animation(tw2_setup *setup)
{
    tw2_assets *assets = tw2_assets_of(setup->world, NULL);
    const tkw_system_desc desc = {.name = "tkw.Animator2D",
                                  .query.all = TKW_TYPES(tkw_animation2d, tkw_render_target2d),
                                  .restarted_by = TKW_TYPES(tkw_animation2d),
                                  .user = assets,
                                  .delay = begin,
                                  .expired = advance};
    return assets && tw2_add_system(setup, desc);
}

tkw_status tkw_animate(tkw_world *world, tkw_entity entity, const char *tag, int passes)
{
    if (tkw_refuse_in_batch(world, "tkw_animate")) return TKW_ERROR_BUSY;
    tkw_render_target2d *target = tkw_get(world, entity, tkw_render_target2d);
    if (!target)
        return tw2_fail(world, NULL, TKW_ERROR_MISSING,
                        "tkw_animate: entity %uv%u has no RenderTarget2D; give it a sprite first",
                        (unsigned)entity.index, (unsigned)entity.generation);
    const tkw_status status = tkw_string_set(world, &target->tag, tag);
    if (status) return status;
    target->frame = 0;
    const tkw_animation2d *old = tkw_peek(world, entity, tkw_animation2d);
    return tkw_set(
        world, entity, tkw_animation2d,
        {.speed = old ? old->speed : 1, .passes = passes, .destroys = old && old->destroys});
}
