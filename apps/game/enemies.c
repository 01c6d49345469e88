/* The enemies. Each is a prefab, and all that it does is its action list. */
#include "game.h"

/* The state of the action "fire". */
typedef struct Volley {
    int count;
    float speed;
    float gap;  /* the angle between two bullets. Zero: they make a ring */
    float spin; /* radians a second by which its direction turns. Zero: it is aimed at a ship */
    bool amber;
} Volley;

TKW_DESCRIBE(Volley, TKW_FIELDS(Volley, count, speed, TKW_ANGLE(gap), TKW_ANGLE(spin), amber));
TKW_COMPONENT(Foe, TKW_FIELDS(Foe, health, full_health, points, jewels, size));
TKW_TAG(Boss);
TKW_TAG(Bullet);

#define FIRE(...) TKW_CALL_WITH("fire", Volley, {__VA_ARGS__})
#define MOVE(field, by, ms, curve) \
    TKW_TWEEN_BY(tkw_transform2d, field, by, MS(ms), .ease = TKW_EASE_##curve)

static float angle_to_ship(tkw_world *world, tkw_entity enemy)
{
    const tkw_point from = position(world, enemy), to = position(world, nearest_ship(world, from));
    return (float)tkw_atan2(to.y - from.y, to.x - from.x);
}

/* Each day is harder than the last. */
static float haste(tkw_world *world)
{
    return 0.75F + 0.25F * (float)game_of(world)->day;
}

static void fire(tkw_ctx *ctx, tkw_action action, tkw_entity enemy)
{
    (void)action;
    tkw_world *world = ctx->world;
    const Volley *volley = ctx->state;
    const float gap = volley->gap != 0 ? volley->gap : TURN / (float)volley->count;
    const float middle = volley->spin != 0 ? volley->spin * (float)tkw_to_seconds(ctx->due)
                                           : angle_to_ship(world, enemy);
    const float rim = 0.8F * radius_of(world, enemy);
    const tkw_point at = position(world, enemy);
    tkw_play_sound(world, enemy, "volley", 1);
    for (int i = 0; i < volley->count; i++) {
        const float angle = middle + gap * ((float)i - (float)(volley->count - 1) / 2);
        const tkw_point muzzle = {at.x + rim * (float)tkw_cos(angle),
                                  at.y + rim * (float)tkw_sin(angle)};
        launch(world, volley->amber ? "amber bullet" : "bullet", muzzle, angle,
               volley->speed * haste(world));
    }
}

static void take_aim(tkw_ctx *ctx, tkw_action action, tkw_entity dart)
{
    const float down = TURN / 4, angle = angle_to_ship(ctx->world, dart);
    tkw_action_insert(
        ctx->world, TKW_AFTER, action,
        TKW_TWEEN_TO(tkw_transform2d, rotation, angle - down, MS(450), .ease = TKW_EASE_OUT_BACK));
}

static void dash(tkw_ctx *ctx, tkw_action action, tkw_entity dart)
{
    (void)action;
    const tkw_transform2d *at = tkw_peek(ctx->world, dart, tkw_transform2d);
    const float angle = (at ? at->rotation : 0) + TURN / 4;
    const float push = 900 * haste(ctx->world);
    tkw_set(ctx->world, dart, tkw_rigid_body2d,
            {.ax = push * (float)tkw_cos(angle), .ay = push * (float)tkw_sin(angle)});
}

/* clang-format off */

#define BODY(image, side, reach, life, ...)                               \
    TKW_JUST(InPlay), TKW_JUST(tkw_animation2d),                          \
    TKW_WITH(tkw_render_target2d, sprite(image, side, side, Z_ENEMY)),    \
    TKW_WITH(tkw_collider2d, {.radius = (reach), .layers = ENEMY_LAYER}), \
    TKW_WITH(Foe, {.health = (life), .full_health = (life), __VA_ARGS__})

/* `way` is 1 for one that sets off to the right, and -1 for the left. */
static void add_cog(tkw_world *world, const char *name, float way)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){name, .values = {
        BODY("cog", 64, 23, 2, .points = 100, .jewels = 1, .size = 1)},
        .actions = TKW_ACTIONS(
            TKW_REPEAT(TKW_FOREVER, MOVE(x, way * 260, 1400, IN_OUT_SINE),
                                    MOVE(x, way * -260, 1400, IN_OUT_SINE)),
            TKW_SERIAL(MOVE(y, HEIGHT + 130, 6000, LINEAR), TKW_DESTROY()))});
}

static void add_moth(tkw_world *world, const char *name, float way)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){name, .values = {
        BODY("moth", 104, 32, 6, .points = 250, .jewels = 1, .size = 1.3F)},
        .actions = TKW_ACTIONS(
            MOVE(x, way * 760, 6000, IN_OUT_SINE),
            TKW_SERIAL(MOVE(y, 300, 3000, OUT_CUBIC), MOVE(y, -300, 3000, IN_CUBIC), TKW_DESTROY()),
            TKW_REPEAT(4, TKW_WAIT(MS(1100)), FIRE(.count = 3, .speed = 220, .gap = 0.2F)))});
}

static void add_dart_and_alarm(tkw_world *world)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){"dart", .values = {
        BODY("dart", 80, 17, 3, .points = 150, .size = 1)},
        .actions = TKW_ACTIONS(TKW_SERIAL(
            MOVE(y, 170, 600, OUT_CUBIC), TKW_CALL("take aim"), TKW_CALL("dash"),
            TKW_WAIT(MS(1700)), TKW_DESTROY()))});

    tkw_prefab_add(world, &(tkw_prefab_desc){"alarm", .values = {
        BODY("alarm", 116, 38, 40, .points = 1000, .jewels = 5, .size = 2)},
        .actions = TKW_ACTIONS(TKW_SERIAL(
            MOVE(y, 240, 1200, OUT_BACK),
            TKW_REPEAT(6, FIRE(.count = 20, .speed = 150, .spin = 1, .amber = true),
                          TKW_TWEEN(tkw_transform2d, rotation, 0.4, 0, MS(1300),
                                    .ease = TKW_EASE_OUT_ELASTIC)),
            MOVE(y, -260, 900, IN_BACK), TKW_DESTROY()))});
}

static void add_midnight(tkw_world *world)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){"long hand", .values = {
        TKW_JUST(tkw_transform2d), TKW_WITH(tkw_rigid_body2d, {.spin = 2.4F}),
        TKW_WITH(tkw_render_target2d, sprite("hand", 28, 176, Z_ENEMY + 0.1F))}});
    tkw_prefab_add(world, &(tkw_prefab_desc){"short hand", .inherits = "long hand", .values = {
        TKW_WITH(tkw_rigid_body2d, {.spin = -0.7F}),
        TKW_WITH(tkw_render_target2d, sprite("hand", 28, 130, Z_ENEMY + 0.1F))}});
    tkw_prefab_add(world, &(tkw_prefab_desc){"eye", .values = {
        TKW_JUST(tkw_transform2d), TKW_JUST(tkw_animation2d),
        TKW_WITH(tkw_render_target2d, sprite("cog", 52, 52, Z_ENEMY + 0.2F))}});
    tkw_prefab_add(world, &(tkw_prefab_desc){"crown", .values = {
        TKW_JUST(tkw_transform2d), TKW_WITH(tkw_rigid_body2d, {.spin = 0.5F}),
        TKW_WITH(tkw_render_target2d, sprite("crown", 300, 300, Z_ENEMY - 0.1F))}});

    tkw_prefab_add(world, &(tkw_prefab_desc){"midnight", .values = {
        BODY("midnight", 220, 100, 900, .points = 20000, .jewels = 24, .size = 5),
        TKW_JUST(Boss)},
        .children = {"crown", "short hand", "long hand", "eye"},
        .actions = TKW_ACTIONS(TKW_SERIAL(
            TKW_TWEEN(tkw_transform2d, y, -160, 215, MS(2500), .ease = TKW_EASE_OUT_CUBIC),
            TKW_PARALLEL(
                TKW_REPEAT(TKW_FOREVER, MOVE(x, 200, 2500, IN_OUT_SINE),
                                        MOVE(x, -400, 5000, IN_OUT_SINE),
                                        MOVE(x, 200, 2500, IN_OUT_SINE)),
                TKW_REPEAT(TKW_FOREVER,
                    TKW_REPEAT(30, FIRE(.count = 5, .speed = 170, .spin = 1.1F), TKW_WAIT(MS(130))),
                    TKW_WAIT(MS(700)),
                    TKW_REPEAT(4, FIRE(.count = 7, .speed = 260, .gap = 0.17F), TKW_WAIT(MS(550))),
                    TKW_REPEAT(3, FIRE(.count = 36, .speed = 150, .spin = 1, .amber = true),
                                  TKW_WAIT(MS(800)))))))});
}

static void add_bullets(tkw_world *world)
{
    tkw_prefab_add(world, &(tkw_prefab_desc){"bullet", .values = {
        TKW_JUST(Bullet), TKW_JUST(InPlay), TKW_JUST(tkw_animation2d),
        TKW_WITH(tkw_render_target2d, sprite("bullet", 40, 40, Z_BULLET)),
        TKW_WITH(tkw_collider2d, {.radius = 6, .layers = BULLET_LAYER}),
        TKW_WITH(tkw_lifetime, {MS(6500)})}});
    tkw_prefab_add(world, &(tkw_prefab_desc){"amber bullet", .inherits = "bullet", .values = {
        TKW_WITH(tkw_render_target2d, sprite("amber bullet", 40, 40, Z_BULLET))}});
}

/* clang-format on */

void add_enemies(tkw_world *world)
{
    tkw_action_register(world, &(tkw_action_type){"fire", TKW_TYPE_OF(Volley), .start = fire});
    tkw_action_register(world, &(tkw_action_type){"take aim", .start = take_aim});
    tkw_action_register(world, &(tkw_action_type){"dash", .start = dash});
    add_bullets(world);
    add_cog(world, "left cog", 1);
    add_cog(world, "right cog", -1);
    add_moth(world, "left moth", 1);
    add_moth(world, "right moth", -1);
    add_dart_and_alarm(world);
    add_midnight(world);
}
