#include <math.h>
#include <string.h>

#include "2d/assets/assets.h"
#include "2d/drawing/clip.h"
#include "2d/drawing/systems.h"
#include "base/hash.h"

TKW_COMPONENT(tkw_animation2d, .name = "tkw.Animation2D",
              TKW_FIELDS(tkw_animation2d, speed, passes, destroys, shown),
              TKW_DEFAULTS(tkw_animation2d, {.speed = 1}));
TKW_COMPONENT(tkw_clip2d, .name = "tkw.Clip2D",
              TKW_FIELDS(tkw_clip2d, TKW_STRING(image), TKW_STRING(tag), frame));
TKW_TAG(tkw_animation_end, .name = "tkw.AnimationEnd");

/* How the frame that an entity shows was timed. With this, a change of speed keeps the frame's
 * progress. It is not in the animation, as a program may set that from a braced list. */
typedef struct tw2_pace {
    float speed;
    int64_t shown;
    uint64_t sprite; /* the hash of the image's name and the tag's */
    tkw_time rest;   /* of the frame when it was timed, at a speed of one */
    tkw_time due;    /* its deadline then */
    tkw_time late;   /* how much of the next frame has passed already */
} tw2_pace;

TKW_COMPONENT(tw2_pace, .name = "tkw.AnimationPace2D",
              TKW_FIELDS(tw2_pace, speed, shown, sprite, TKW_TIME(rest), TKW_TIME(due),
                         TKW_TIME(late)));

static const char animator[] = "tkw.Animator2D", local_animator[] = "tkw.LocalAnimator2D";

tkw_status tw2_register_pace(tkw_world *world)
{
    return tkw_register(world, tw2_pace);
}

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

/* What a member plays. */
typedef struct playing {
    tw2_sprite sprite;
    uint64_t names;
    int32_t *frame; /* the field that shows one */
} playing;

static bool find_frames(tkw_ctx *ctx, tkw_entity entity, playing *found)
{
    tkw_clip2d *clip = tkw_get(ctx->world, entity, tkw_clip2d);
    tkw_render_target2d alone, *target = &alone;
    if (clip)
        alone = tw2_with_clip(NULL, clip);
    else
        target = tkw_get(ctx->world, entity, tkw_render_target2d);
    if (!tw2_find_sprite(ctx->user, target, &found->sprite, NULL)) return false;
    found->names = tw_hash_word(tw_hash_name(target->image.text),
                                tw_hash_name(target->tag.text ? target->tag.text : ""));
    found->frame = clip ? &clip->frame : &target->frame;
    return true;
}

/* A frame that would take longer than this many seconds is held. */
#define LONGEST_FRAME 1e9

static tkw_time at_speed(tkw_time rest, float speed)
{
    if (speed == 0 || speed == 1) return rest;
    const double seconds = tkw_to_seconds(rest) / speed;
    return speed > 0 && seconds < LONGEST_FRAME ? tkw_seconds(seconds) : TKW_NEVER;
}

/* Notes that the frame has `rest` to go at a speed of one, and returns the delay that this takes.
 */
static tkw_time keep_pace(tw2_pace *pace, tkw_time from, tkw_time rest, tkw_time least)
{
    const tkw_time delay = TW_MAX(at_speed(rest, pace->speed), least);
    pace->rest = rest;
    pace->due = delay < TKW_NEVER - TW_MAX(from, 0) ? from + delay : TKW_NEVER;
    return delay;
}

/* What is left of a frame at a speed of one, or TKW_NEVER if it is not being timed. The time by
 * which it is overdue would be lost with the old deadline, so that is noted. */
static tkw_time rest_of(tkw_ctx *ctx, tkw_entity entity, tw2_pace *pace)
{
    const tkw_system system =
        tkw_system_find(ctx->world, tkw_is_local(entity) ? local_animator : animator);
    const tkw_time left = tkw_deadline_left(ctx->world, system, entity);
    if (left == TKW_NEVER) return pace->due == TKW_NEVER && pace->rest > 0 ? pace->rest : TKW_NEVER;
    if (!left && pace->due >= 0 && pace->due < ctx->now) pace->late = ctx->now - pace->due;
    if (pace->speed == 0 || pace->speed == 1 || !left) return left;
    return TW_MIN(tkw_seconds(fmin(tkw_to_seconds(left) * pace->speed, LONGEST_FRAME)),
                  TKW_NEVER - 1);
}

/* Times a frame from its start, less what has passed of it already. */
static tkw_time time_frame(tw2_pace *pace, tkw_time from, tkw_time duration, tkw_time late)
{
    const double used = tkw_to_seconds(late) * (pace->speed > 0 ? pace->speed : 1);
    const tkw_time rest = duration - tkw_seconds(fmin(used, tkw_to_seconds(duration)));
    return keep_pace(pace, from, TW_MAX(rest, 1), pace->speed > 1 ? TKW_MILLISECOND : 1);
}

/* Shows the frame that is due, and returns for how long. */
static tkw_time show(tkw_ctx *ctx, tkw_entity entity, bool advances)
{
    tkw_world *world = ctx->world;
    if (!tkw_has(world, entity, tw2_pace)) tkw_add(world, entity, tw2_pace);
    tkw_animation2d *animation = tkw_get(world, entity, tkw_animation2d);
    tw2_pace *pace = tkw_get(world, entity, tw2_pace);
    if (!animation || !pace) return TKW_NEVER;

    playing now = {0};
    const bool found = find_frames(ctx, entity, &now);
    const bool goes_on = found && !advances && pace->shown == animation->shown &&
                         pace->sprite == now.names && animation->shown >= 0;
    const tkw_time rest = goes_on ? rest_of(ctx, entity, pace) : TKW_NEVER;
    if (rest != TKW_NEVER) {
        *now.frame = frame_at(&now.sprite.run, animation->shown);
        pace->speed = animation->speed;
        return keep_pace(pace, ctx->now, rest, 0);
    }

    const tkw_time late = advances ? TW_MAX(pace->late, 0) : 0;
    *pace = (tw2_pace){animation->speed, .sprite = now.names};
    if (!found) return TKW_NEVER;
    const tw2_frame_run *run = &now.sprite.run;
    const int64_t length = length_of(animation, run);
    pace->shown = animation->shown =
        TW_MIN(TW_MAX(animation->shown, 0), length - advances) + advances;
    if (animation->shown == length && advances) return finish(world, entity, animation->destroys);
    *now.frame = frame_at(run, TW_MIN(animation->shown, length - 1));
    if (animation->shown == length) return TKW_NEVER;
    return time_frame(pace, advances ? ctx->due : ctx->now,
                      now.sprite.image->frames.at[run->first + *now.frame].duration, late);
}

/* An animation that has ended has no pace, and so is not watched. */
static tkw_time show_or_end(tkw_ctx *ctx, tkw_entity entity, bool advances)
{
    const tkw_time delay = show(ctx, entity, advances);
    const tw2_pace *pace = delay == TKW_NEVER ? tkw_peek(ctx->world, entity, tw2_pace) : NULL;
    if (pace && !pace->rest) tkw_remove(ctx->world, entity, tw2_pace);
    return delay;
}

static tkw_time begin(tkw_ctx *ctx, tkw_entity entity)
{
    return show_or_end(ctx, entity, false);
}

static tkw_time advance(tkw_ctx *ctx, tkw_entity entity)
{
    return show_or_end(ctx, entity, true);
}

/* A disabled entity keeps its deadline, and so needs its pace again. */
static void drop_pace(tkw_ctx *ctx, tkw_entity entity)
{
    if (tkw_enabled(ctx->world, entity)) tkw_remove(ctx->world, entity, tw2_pace);
}

/* By their bits, so that NaN is the same as itself. */
static uint32_t speeds_differ(const tkw_animation2d *animation, const tw2_pace *pace)
{
    uint32_t speed, timed;
    memcpy(&speed, &animation->speed, sizeof speed);
    memcpy(&timed, &pace->speed, sizeof timed);
    return speed ^ timed;
}

/* Nothing tells of a write through a pointer, so each speed is compared, four to a branch. Setting
 * the pace has the animator look again. */
static void notice_changes(tkw_batch *batch)
{
    const tkw_animation2d *animations = tkw_read(batch, tkw_animation2d), *a = animations;
    const tw2_pace *paces = tkw_read(batch, tw2_pace), *p = paces;
    for (const tw2_pace *end = paces + (batch->count & ~3); p != end; a += 4, p += 4)
        if (speeds_differ(a, p) | speeds_differ(a + 1, p + 1) | speeds_differ(a + 2, p + 2) |
            speeds_differ(a + 3, p + 3))
            break;
    for (int i = (int)(p - paces); i < batch->count; i++)
        if (speeds_differ(&animations[i], &paces[i]))
            tkw_set_value(batch->world, tkw_batch_entity(batch, i), TKW_TYPE_OF(tw2_pace),
                          &paces[i]);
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
    tkw_system_desc desc = {.name = animator,
                            .query = {.all = TKW_TYPES(tkw_animation2d),
                                      .any = TKW_TYPES(tkw_clip2d, tkw_render_target2d)},
                            .restarted_by = TKW_TYPES(tkw_animation2d, tkw_clip2d, tw2_pace),
                            .user = assets,
                            .delay = begin,
                            .expired = advance,
                            .removed = drop_pace};
    const tkw_system_desc twin = tw2_twin_of(desc, local_animator);
    const tkw_system_desc watch = {.name = "tkw.AnimationWatch2D",
                                   .reads = TKW_TYPES(tkw_animation2d, tw2_pace),
                                   .batch = notice_changes};
    const tkw_system_desc check = {.name = "tkw.ClipCheck2D",
                                   .query = {.all = TKW_TYPES(tkw_animation2d, tkw_render_target2d),
                                             .none = TKW_TYPES(tkw_clip2d)},
                                   .inserted = report_missing_clip,
                                   .local = true};
    const bool local = tw2_has_local_targets(setup->world);
    if (local) desc.query.any = TKW_TYPES(tkw_clip2d);
    return assets && tw2_add_twins(setup, watch, "tkw.LocalAnimationWatch2D") &&
           tw2_add_system(setup, desc) && tw2_add_system(setup, twin) &&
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
    tw2_pace *pace = tkw_get(world, entity, tw2_pace);
    if (pace) *pace = (tw2_pace){0};
    const tkw_animation2d *old = tkw_peek(world, entity, tkw_animation2d);
    return tkw_set(
        world, entity, tkw_animation2d,
        {.speed = old ? old->speed : 1, .passes = passes, .destroys = old && old->destroys});
}
