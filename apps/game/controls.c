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

static bool any(tkw_world *world, Control control, bool (*is)(const tkw_input *, int))
{
    const tkw_input *input = tkw_step_input(world);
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

tkw_point steering(tkw_world *world)
{
    const tkw_pad *pad = &tkw_step_input(world)->pads[0];
    const float x = pad->left_x + (float)(held(world, RIGHT) - held(world, LEFT));
    const float y = pad->left_y + (float)(held(world, DOWN) - held(world, UP));
    const float length = (float)tkw_sqrt(x * x + y * y);
    if (length < DEAD_ZONE) return (tkw_point){0, 0};
    return length > 1 ? (tkw_point){x / length, y / length} : (tkw_point){x, y};
}
