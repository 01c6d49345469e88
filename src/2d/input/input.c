#include "2d/input/feed.h"
#include "2d/input/systems.h"
#include "2d/space/place.h"

TKW_DESCRIBE(tkw_pad, .name = "tkw.Pad",
             TKW_FIELDS(tkw_pad, left_x, left_y, right_x, right_y, left_trigger, right_trigger));
TKW_DESCRIBE(tkw_input, .name = "tkw.Input",
             TKW_FIELDS(tkw_input, down, pressed, released, mouse_x, mouse_y, mouse_dx, mouse_dy,
                        wheel_x, wheel_y, TKW_STRUCT(pads, tkw_pad)));

/* A fixed phase runs any number of times in a step, so the steps' input is gathered for it. */
typedef struct tw2_fixed_input {
    tkw_input gathered, taken;
} tw2_fixed_input;

TKW_DESCRIBE(tw2_fixed_input, .name = "tkw.FixedInput",
             TKW_FIELDS(tw2_fixed_input, TKW_STRUCT(gathered, tkw_input),
                        TKW_STRUCT(taken, tkw_input)));

static void release_feed(void *resource)
{
    tw2_feed *feed = resource;
    TW_RELEASE(feed->resource.allocator, feed->recording.bytes);
    TW_RELEASE(feed->resource.allocator, feed->replay.bytes);
}

static const tw2_resource_kind feed_kind = {{.name = "tkw.Feed"}, sizeof(tw2_feed), release_feed};

static const char system_name[] = "tkw.Input";

static bool is_local(const tkw_world *world)
{
    return tkw_type_is_local(world, TKW_TYPE_OF(tkw_input));
}

/* A shared callback may feed local input, though it may not read it. */
static bool takes_input(tkw_world *world)
{
    return is_local(world) ? tkw_system_find(world, system_name).id != 0
                           : tkw_step_input(world) != NULL;
}

static bool is_hidden(tkw_world *world, const char *call)
{
    return is_local(world) && tw2_refuse_if_shared(world, call, NULL);
}

tw2_feed *tw2_feed_of(tkw_world *world, const char *call, tkw_error *error)
{
    tw2_feed *feed = takes_input(world) ? tw2_resource_find(world, &feed_kind) : NULL;
    if (!feed && call)
        tw2_say(world, error, TKW_ERROR_MISSING,
                "%s: the world takes no input; give tkw_2d_add TKW_2D_INPUT", call);
    return feed;
}

/* Gives all that has happened, and leaves only how things stand. */
static tkw_input drain(tkw_input *input)
{
    const tkw_input all = *input;
    memset(input->pressed, 0, sizeof input->pressed);
    memset(input->released, 0, sizeof input->released);
    input->mouse_dx = input->mouse_dy = input->wheel_x = input->wheel_y = 0;
    return all;
}

/* Adds what has happened in `earlier`, but not how things stood. */
static void add_happenings(tkw_input *sum, const tkw_input *earlier)
{
    for (size_t word = 0; word < TW_LENGTH(sum->down); word++) {
        sum->pressed[word] |= earlier->pressed[word];
        sum->released[word] |= earlier->released[word];
    }
    sum->mouse_dx += earlier->mouse_dx;
    sum->mouse_dy += earlier->mouse_dy;
    sum->wheel_x += earlier->wheel_x;
    sum->wheel_y += earlier->wheel_y;
}

static void set_aside(tkw_ctx *ctx)
{
    tw2_feed *feed = ctx->user;
    const tkw_input happened = drain(&feed->pending);
    add_happenings(&feed->set_aside, &happened);
    feed->restored_at = tkw_steps(ctx->world);
    feed->has_set_aside = true;
}

static void put_back(tw2_feed *feed)
{
    if (!feed->has_set_aside) return;
    const tkw_input happened = drain(&feed->set_aside);
    add_happenings(&feed->pending, &happened);
    feed->has_set_aside = false;
}

static void take_input(tkw_ctx *ctx)
{
    tw2_feed *feed = ctx->user;
    const uint64_t step = tkw_steps(ctx->world) + 1;
    put_back(feed);

    /* The sync test runs each step twice, and the second run must see what the first did. */
    if (feed->fresh || step != feed->taken_at || !tkw_replaying(ctx->world)) {
        feed->taken = feed->replayed ? *feed->replayed : drain(&feed->pending);
        feed->taken_at = step;
        feed->fresh = false;
        if (feed->recording.on) tw2_record_take(feed, ctx->delta, &feed->taken);
    }
    *(tkw_input *)ctx->state = feed->taken;
}

static void gather_input(tkw_ctx *ctx)
{
    const tkw_input *step = tkw_step_input(ctx->world);
    tw2_fixed_input *fixed = tkw_find(ctx->world, tw2_fixed_input, NULL);
    if (!step || !fixed) return;
    const tkw_input before = fixed->gathered;
    fixed->gathered = *step;
    add_happenings(&fixed->gathered, &before);
}

static void take_gathered(tkw_ctx *ctx)
{
    tw2_fixed_input *fixed = ctx->state;
    fixed->taken = drain(&fixed->gathered);
}

bool tw2_add_input(tw2_setup *setup)
{
    const bool local = is_local(setup->world);
    tw2_feed *feed = tw2_resource_need(setup->world, &feed_kind, NULL);
    const tkw_observer_desc restores = {.restored = set_aside, .user = feed, .local = true};
    if (feed && !feed->hears_restores)
        feed->hears_restores = tkw_observer_add(setup->world, &restores).id != 0;
    if (!feed || !feed->hears_restores ||
        !tw2_add_system(setup, (tkw_system_desc){.name = system_name,
                                                 .phase = TKW_PHASE_INPUT,
                                                 .clock = TKW_CLOCK_REAL,
                                                 .state = TKW_TYPE_OF(tkw_input),
                                                 .user = feed,
                                                 .local = local,
                                                 .update = take_input}))
        return false;
    if (!setup->phase.fixed) return true;
    if (local && tkw_make_local(setup->world, tw2_fixed_input)) return false;
    return tw2_add_system(setup, (tkw_system_desc){.name = "tkw.GatherInput",
                                                   .phase = TKW_PHASE_INPUT,
                                                   .clock = setup->phase.clock,
                                                   .local = local,
                                                   .update = gather_input}) &&
           tw2_add_system(setup, (tkw_system_desc){.name = "tkw.FixedInput",
                                                   .state = TKW_TYPE_OF(tw2_fixed_input),
                                                   .local = local,
                                                   .update = take_gathered});
}

const tkw_input *tkw_step_input(tkw_world *world)
{
    return is_hidden(world, "tkw_step_input") ? NULL : tkw_find(world, tkw_input, NULL);
}

const tkw_input *tkw_fixed_input(tkw_world *world)
{
    if (is_hidden(world, "tkw_fixed_input")) return NULL;
    const tw2_fixed_input *fixed = tkw_find(world, tw2_fixed_input, NULL);
    return fixed ? &fixed->taken : NULL;
}

const tkw_input *tkw_pending_input(tkw_world *world)
{
    if (is_hidden(world, "tkw_pending_input")) return NULL;
    tw2_feed *feed = tw2_feed_of(world, NULL, NULL);

    /* Replayed steps take no local input. After them it is wanted for the next new step. */
    if (feed && feed->has_set_aside && feed->restored_at != tkw_steps(world)) put_back(feed);
    return feed ? &feed->pending : NULL;
}

static bool has_button(const uint32_t *bits, int button)
{
    return button >= 0 && button < TKW_MAX_BUTTONS && bits[button / 32] >> button % 32 & 1;
}

bool tkw_down(const tkw_input *input, int button)
{
    return input && has_button(input->down, button);
}

bool tkw_pressed(const tkw_input *input, int button)
{
    return input && has_button(input->pressed, button);
}

bool tkw_released(const tkw_input *input, int button)
{
    return input && has_button(input->released, button);
}

/* NULL, with the reason in *status, unless the world takes input and there is no `fault`. */
static tw2_feed *begin_feeding(tkw_world *world, const char *call, const char *fault,
                               tkw_status *status)
{
    *status = tkw_refuse_in_batch(world, call);
    if (*status) return NULL;
    tw2_feed *feed = tw2_feed_of(world, call, NULL);
    *status = feed ? TKW_OK : TKW_ERROR_MISSING;
    if (feed && fault) *status = tw2_fail(world, NULL, TKW_ERROR_ARGUMENT, "%s: %s", call, fault);
    if (*status) return NULL;
    feed->fresh = true;
    return feed;
}

static const char *number_fault(float sum)
{
    return tw2_is_finite(sum) ? NULL : "a value is infinite or NaN; give finite ones";
}

tkw_status tkw_feed_button(tkw_world *world, int button, bool down)
{
    tkw_status status;
    const bool known = button >= 0 && button < TKW_MAX_BUTTONS;
    tw2_feed *feed = begin_feeding(world, "tkw_feed_button",
                                   known ? NULL : "there is no such button; see input.h", &status);
    if (!feed || tkw_down(&feed->pending, button) == down) return status;
    const uint32_t bit = (uint32_t)1 << button % 32;
    feed->pending.down[button / 32] ^= bit;
    (down ? feed->pending.pressed : feed->pending.released)[button / 32] |= bit;
    return TKW_OK;
}

bool tkw_take_press(tkw_world *world, int button)
{
    static const char call[] = "tkw_take_press";
    if (tkw_refuse_in_batch(world, call) || is_hidden(world, call)) return false;
    tw2_feed *feed = tw2_feed_of(world, call, NULL);
    if (!feed || !(tkw_pressed(&feed->pending, button) || tkw_pressed(&feed->set_aside, button)))
        return false;
    const uint32_t others = ~((uint32_t)1 << button % 32);
    feed->pending.pressed[button / 32] &= others;
    feed->set_aside.pressed[button / 32] &= others;
    return true;
}

/* The first place that is fed is not a movement. */
tkw_status tkw_feed_mouse(tkw_world *world, float x, float y)
{
    tkw_status status;
    tw2_feed *feed = begin_feeding(world, "tkw_feed_mouse", number_fault(x + y), &status);
    if (!feed) return status;
    if (feed->has_mouse) {
        feed->pending.mouse_dx += x - feed->pending.mouse_x;
        feed->pending.mouse_dy += y - feed->pending.mouse_y;
    }
    feed->has_mouse = true;
    feed->pending.mouse_x = x;
    feed->pending.mouse_y = y;
    return TKW_OK;
}

tkw_status tkw_feed_wheel(tkw_world *world, float x, float y)
{
    tkw_status status;
    tw2_feed *feed = begin_feeding(world, "tkw_feed_wheel", number_fault(x + y), &status);
    if (!feed) return status;
    feed->pending.wheel_x += x;
    feed->pending.wheel_y += y;
    return TKW_OK;
}

tkw_status tkw_feed_pad(tkw_world *world, int pad, const tkw_pad *axes)
{
    tkw_status status;
    const char *fault =
        pad < 0 || pad >= TKW_MAX_PADS || !axes
            ? "give a pad from 0 to 3, and its axes"
            : number_fault(axes->left_x + axes->left_y + axes->right_x + axes->right_y +
                           axes->left_trigger + axes->right_trigger);
    tw2_feed *feed = begin_feeding(world, "tkw_feed_pad", fault, &status);
    if (feed && axes) feed->pending.pads[pad] = *axes;
    return status;
}
