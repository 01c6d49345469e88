/* Keys, the mouse and gamepads, as simulation state. Part of tickwork-2d.
 *
 * A window or a program feeds the world at any time. The system "tkw.Input" takes what has been
 * fed at the start of each step, so that all of the step sees the same.
 *
 * With .local in tkw_2d_add, input is local instead. The three calls that give it are then
 * TKW_ERROR_ACCESS in a shared callback, and give NULL.
 */
#ifndef TICKWORK_INPUT_H
#define TICKWORK_INPUT_H

#include <tickwork/type.h>

/* clang-format off */
/* The buttons of the keyboard, the mouse and gamepads. Keys go by where they are on a US keyboard,
 * whatever the layout. Their numbers are USB's usages, and any below 256 works. */
enum {
    TKW_KEY_A = 4, TKW_KEY_B, TKW_KEY_C, TKW_KEY_D, TKW_KEY_E, TKW_KEY_F, TKW_KEY_G, TKW_KEY_H,
    TKW_KEY_I, TKW_KEY_J, TKW_KEY_K, TKW_KEY_L, TKW_KEY_M, TKW_KEY_N, TKW_KEY_O, TKW_KEY_P,
    TKW_KEY_Q, TKW_KEY_R, TKW_KEY_S, TKW_KEY_T, TKW_KEY_U, TKW_KEY_V, TKW_KEY_W, TKW_KEY_X,
    TKW_KEY_Y, TKW_KEY_Z,
    TKW_KEY_1 = 30, TKW_KEY_2, TKW_KEY_3, TKW_KEY_4, TKW_KEY_5, TKW_KEY_6, TKW_KEY_7, TKW_KEY_8,
    TKW_KEY_9, TKW_KEY_0,
    TKW_KEY_ENTER = 40, TKW_KEY_ESCAPE, TKW_KEY_BACKSPACE, TKW_KEY_TAB, TKW_KEY_SPACE,
    TKW_KEY_MINUS, TKW_KEY_EQUALS, TKW_KEY_LEFT_BRACKET, TKW_KEY_RIGHT_BRACKET, TKW_KEY_BACKSLASH,
    TKW_KEY_SEMICOLON = 51, TKW_KEY_APOSTROPHE, TKW_KEY_GRAVE, TKW_KEY_COMMA, TKW_KEY_PERIOD,
    TKW_KEY_SLASH, TKW_KEY_CAPS_LOCK,
    TKW_KEY_F1 = 58, TKW_KEY_F2, TKW_KEY_F3, TKW_KEY_F4, TKW_KEY_F5, TKW_KEY_F6, TKW_KEY_F7,
    TKW_KEY_F8, TKW_KEY_F9, TKW_KEY_F10, TKW_KEY_F11, TKW_KEY_F12,
    TKW_KEY_PAUSE = 72, TKW_KEY_INSERT, TKW_KEY_HOME, TKW_KEY_PAGE_UP, TKW_KEY_DELETE, TKW_KEY_END,
    TKW_KEY_PAGE_DOWN, TKW_KEY_RIGHT, TKW_KEY_LEFT, TKW_KEY_DOWN, TKW_KEY_UP,
    TKW_KEY_LEFT_CTRL = 224, TKW_KEY_LEFT_SHIFT, TKW_KEY_LEFT_ALT, TKW_KEY_LEFT_SUPER,
    TKW_KEY_RIGHT_CTRL, TKW_KEY_RIGHT_SHIFT, TKW_KEY_RIGHT_ALT, TKW_KEY_RIGHT_SUPER,

    TKW_MOUSE_LEFT = 256, TKW_MOUSE_MIDDLE, TKW_MOUSE_RIGHT, TKW_MOUSE_BACK, TKW_MOUSE_FORWARD,

    /* The first pad's. For the second, add TKW_NEXT_PAD, and so on. */
    TKW_PAD_SOUTH = 288, TKW_PAD_EAST, TKW_PAD_WEST, TKW_PAD_NORTH, TKW_PAD_BACK, TKW_PAD_GUIDE,
    TKW_PAD_START, TKW_PAD_LEFT_STICK, TKW_PAD_RIGHT_STICK, TKW_PAD_LEFT_SHOULDER,
    TKW_PAD_RIGHT_SHOULDER, TKW_PAD_UP, TKW_PAD_DOWN, TKW_PAD_LEFT, TKW_PAD_RIGHT,

    TKW_NEXT_PAD = 32, TKW_MAX_PADS = 4, TKW_MAX_BUTTONS = 416
};
/* clang-format on */

/* A gamepad's sticks and triggers. */
typedef struct tkw_pad {
    float left_x, left_y, right_x, right_y; /* from -1 to 1, with no dead zone. y points down */
    float left_trigger, right_trigger;      /* from 0 to 1 */
} tkw_pad;

/* "tkw.Input". The movement and the wheel are those since the last step. */
typedef struct tkw_input {
    uint32_t down[TKW_MAX_BUTTONS / 32], pressed[TKW_MAX_BUTTONS / 32];
    uint32_t released[TKW_MAX_BUTTONS / 32];
    float mouse_x, mouse_y; /* in the view; see tkw_view_to_world */
    float mouse_dx, mouse_dy;
    float wheel_x, wheel_y; /* in notches, to the right and away from the user */
    tkw_pad pads[TKW_MAX_PADS];
} tkw_input;

/* The descriptor of tkw_input. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_input);

/* This step's input. It is NULL if tkw_2d_add has not provided it, and otherwise holds until the
 * next step. In a batch: allowed. */
TKW_API const tkw_input *tkw_step_input(tkw_world *world);

/* The input since the last run of the fixed phase, for that phase's systems. It is NULL if
 * tkw_2d_add has not provided it, and otherwise holds until the next step. In a batch: allowed. */
TKW_API const tkw_input *tkw_fixed_input(tkw_world *world);

/* The input that the next step would take, for code outside the simulation. From a restore until
 * the step after it, the presses and movements from before the restore are left out. It is NULL if
 * tkw_2d_add has not provided it, and otherwise holds until the next step. In a batch: allowed. */
TKW_API const tkw_input *tkw_pending_input(tkw_world *world);

/* Whether a button has been pressed since the last step, for code outside the simulation. It takes
 * the press away, so that it is answered once though no step follows, and no step sees it.
 * In a batch: refused. */
TKW_API bool tkw_take_press(tkw_world *world, int button);

/* Whether a button is held down. One that went down and up between two steps is not. False with a
 * NULL input or an unknown button. In a batch: allowed. */
TKW_API bool tkw_down(const tkw_input *input, int button);

/* Whether a button went down since the last step, even if it came up again. False with a NULL input
 * or an unknown button. In a batch: allowed. */
TKW_API bool tkw_pressed(const tkw_input *input, int button);

/* Whether a button came up since the last step, even if it was only down between two steps. False
 * with a NULL input or an unknown button. In a batch: allowed. */
TKW_API bool tkw_released(const tkw_input *input, int button);

/* Feeds the world a button's state. Feeding the state that it has does nothing. What is fed is not
 * simulation state until a step takes it, so a restore leaves it alone. A world that takes no input
 * is TKW_ERROR_MISSING. In a batch: refused. */
TKW_API tkw_status tkw_feed_button(tkw_world *world, int button, bool down);

/* Feeds the world the mouse's place in the view; see tkw_feed_button. In a batch: refused. */
TKW_API tkw_status tkw_feed_mouse(tkw_world *world, float x, float y);

/* Feeds the world a turn of the mouse's wheel, in notches; see tkw_feed_button. In a batch:
 * refused. */
TKW_API tkw_status tkw_feed_wheel(tkw_world *world, float x, float y);

/* Feeds the world the sticks and triggers of a gamepad, counted from zero; see tkw_feed_button.
 * In a batch: refused. */
TKW_API tkw_status tkw_feed_pad(tkw_world *world, int pad, const tkw_pad *axes);

#endif
