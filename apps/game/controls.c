/* Which keys and buttons do what. */
#include "game.h"

#define DEAD_ZONE 0.2F

/* Zero is no key, and is never down. */
static const int bindings[][4] = {
    [LEFT] = {TKW_KEY_LEFT, TKW_KEY_A, TKW_PAD_LEFT},
    [RIGHT] = {TKW_KEY_RIGHT, TKW_KEY_D, TKW_PAD_RIGHT},
    [UP] = {TKW_KEY_UP, TKW_KEY_W, TKW_PAD_UP},
    [DOWN] = {TKW_KEY_DOWN, TKW_KEY_S, TKW_PAD_DOWN},
    [FIRE] = {TKW_KEY_SPACE, TKW_KEY_Z, TKW_PAD_SOUTH},
    [CONFIRM] = {TKW_KEY_SPACE, TKW_KEY_Z, TKW_PAD_SOUTH, TKW_KEY_ENTER},
    [REWIND] = {TKW_KEY_R, TKW_KEY_X, TKW_PAD_WEST, TKW_PAD_LEFT_SHOULDER},
    [PAUSE] = {TKW_KEY_ESCAPE, TKW_KEY_P, TKW_PAD_START},
    [SAVE] = {TKW_KEY_F5},
    [LOAD] = {TKW_KEY_F9},
};

/* In co-op the devices are local, and are read between steps. */
static const tkw_input *devices(tkw_world *world)
{
    return is_coop(world) ? tkw_pending_input(world) : tkw_step_input(world);
}

static bool any(tkw_world *world, Control control, bool (*is)(const tkw_input *, int))
{
    const tkw_input *input = devices(world);
    for (size_t i = 0; i < LENGTH(bindings[control]); i++)
        if (is(input, bindings[control][i])) return true;
    return false;
}

bool pressed(tkw_world *world, Control control)
{
    return any(world, control, tkw_pressed);
}

/* A tap that is over within one step counts too. */
bool held(tkw_world *world, Control control)
{
    return any(world, control, tkw_down) || pressed(world, control);
}

static tkw_point within_reach(float x, float y)
{
    const float length = (float)tkw_sqrt(x * x + y * y);
    if (length < DEAD_ZONE) return (tkw_point){0, 0};
    return length > 1 ? (tkw_point){x / length, y / length} : (tkw_point){x, y};
}

static tkw_point stick(tkw_world *world)
{
    const tkw_pad *pad = &devices(world)->pads[0];
    return within_reach(pad->left_x + (float)(held(world, RIGHT) - held(world, LEFT)),
                        pad->left_y + (float)(held(world, DOWN) - held(world, UP)));
}

/* A pad can come from another machine, so it too is kept within reach. */
tkw_point steering(tkw_world *world, tkw_entity ship)
{
    if (!is_coop(world)) return stick(world);
    const Pad *pad = pad_of(world, ship);
    return pad ? within_reach((float)pad->x / FULL_TILT, (float)pad->y / FULL_TILT)
               : (tkw_point){0, 0};
}

bool is_firing(tkw_world *world, tkw_entity ship)
{
    if (!is_coop(world)) return held(world, FIRE);
    const Pad *pad = pad_of(world, ship);
    return pad && pad->fire;
}

/* It tells what is held and not what was pressed, as a session repeats an input that is late. */
Pad read_pad(tkw_world *world)
{
    const tkw_point way = stick(world);
    return (Pad){(int8_t)(way.x * FULL_TILT), (int8_t)(way.y * FULL_TILT), held(world, FIRE),
                 held(world, CONFIRM)};
}

bool wants_to_quit(tkw_world *world)
{
    return tkw_pressed(devices(world), TKW_KEY_ESCAPE);
}
