/* A player's ship: steering, its guns, and the jewels that it draws in. */
#include "game.h"

enum { SHOT_SPEED = 1000, MARGIN = 26, JEWELS_FOR_A_GUN = 20, MOST_GUNS = 5 };
enum { PULL_REACH = 130, PULL_SPEED = 520 };

TKW_TAG(Ship);
TKW_TAG(Shielded);
TKW_TAG(Shot);
TKW_TAG(Jewel);

static void steer(tkw_ctx *ctx, tkw_entity ship)
{
    tkw_transform2d *at = tkw_get(ctx->world, ship, tkw_transform2d);
    const tkw_point way = steering(ctx->world, ship);
    at->x = clamp(at->x + way.x * SHIP_SPEED * ctx->dt, MARGIN, WIDTH - MARGIN);
    at->y = clamp(at->y + way.y * SHIP_SPEED * ctx->dt, 3 * MARGIN, HEIGHT - MARGIN);
    at->rotation += (way.x * 0.2F - at->rotation) * 14 * ctx->dt;
}

static tkw_time at_once(tkw_ctx *ctx, tkw_entity ship)
{
    (void)ctx, (void)ship;
    return 0;
}

/* It returns how long the guns take to reload. */
static tkw_time shoot(tkw_ctx *ctx, tkw_entity ship)
{
    if (!is_firing(ctx->world, ship)) return STEP;
    const int earned = 2 + game_of(ctx->world)->jewels / JEWELS_FOR_A_GUN;
    const int guns = earned < MOST_GUNS ? earned : MOST_GUNS;
    const tkw_point at = position(ctx->world, ship);
    const char *shot = tkw_same(ship, ship_of(ctx->world, 1)) ? "green shot" : "shot";
    for (int gun = 0; gun < guns; gun++) {
        const float side = (float)gun - (float)(guns - 1) / 2;
        const tkw_point muzzle = {at.x + side * 14, at.y - 26 + side * side * 6};
        launch(ctx->world, shot, muzzle, side * 0.045F - TURN / 4, SHOT_SPEED);
    }
    tkw_play_sound(ctx->world, ship, "shot", 1);
    return MS(130);
}

static void pull_jewels(tkw_batch *batch)
{
    const tkw_transform2d *at = tkw_read(batch, tkw_transform2d);
    tkw_rigid_body2d *body = tkw_write(batch, tkw_rigid_body2d);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity nearest = nearest_ship(batch->world, (tkw_point){at[i].x, at[i].y});
        const tkw_transform2d *ship = tkw_peek(batch->world, nearest, tkw_transform2d);
        if (!ship) return;
        const float dx = ship->x - at[i].x, dy = ship->y - at[i].y;
        const float distance = (float)tkw_sqrt(dx * dx + dy * dy);
        if (distance < 1 || distance > PULL_REACH) continue;
        body[i].vx = dx / distance * PULL_SPEED;
        body[i].vy = dy / distance * PULL_SPEED;
    }
}

void launch_ship(tkw_world *world)
{
    game_of(world)->ship = make(world, "ship", position(world, (tkw_entity){0}));
}

static void add_prefabs(tkw_world *world)
{
    /* clang-format off */
    tkw_prefab_add(world, &(tkw_prefab_desc){"exhaust", .values = {
        TKW_WITH(tkw_transform2d, tkw_at(0, 26)),
        TKW_WITH(tkw_render_target2d, light("glow", 26, 26, Z_SHOT, WHITE)),
        TKW_WITH(tkw_emitter2d, {.rate = 90, .life = MS(250), .life_max = MS(450),
            .speed = 180, .speed_max = 260, .direction = TURN / 4, .spread = 0.3F,
            .size = 1, .size_end = 0.2F,
            .colour = {0.3F, 0.85F, 1, 0.8F}, .colour_end = {0.4F, 0.2F, 1, 0}})}});

    tkw_prefab_add(world, &(tkw_prefab_desc){"shield", .values = {
        TKW_JUST(tkw_transform2d),
        TKW_WITH(tkw_render_target2d, light("bubble", 104, 104, Z_BLAST, CYAN))},
        .actions = TKW_ACTIONS(TKW_SERIAL(
            TKW_TWEEN_TO(tkw_render_target2d, opacity, 0, MS(2500), .ease = TKW_EASE_IN_CUBIC),
            TKW_DESTROY()))});

    tkw_prefab_add(world, &(tkw_prefab_desc){"ship", .values = {
        TKW_JUST(Ship), TKW_JUST(Shielded), TKW_JUST(InPlay),
        TKW_JUST(tkw_animation2d),
        TKW_WITH(tkw_render_target2d, sprite("ship", 88, 88, Z_SHIP)),
        TKW_WITH(tkw_collider2d, {.radius = 7, .layers = SHIP_LAYER,
                                  .seeks = ENEMY_LAYER | BULLET_LAYER | JEWEL_LAYER})},
        .children = {"exhaust", "shield"},
        .actions = TKW_ACTIONS(TKW_SERIAL(TKW_WAIT(MS(2500)), TKW_REMOVE(Shielded)))});

    tkw_prefab_add(world, &(tkw_prefab_desc){"shot", .values = {
        TKW_JUST(Shot), TKW_JUST(InPlay),
        TKW_WITH(tkw_render_target2d, light("streak", 64, 20, Z_SHOT, CYAN)),
        TKW_WITH(tkw_collider2d, {.radius = 7, .layers = SHIP_LAYER, .seeks = ENEMY_LAYER}),
        TKW_WITH(tkw_lifetime, {MS(700)})}});

    tkw_prefab_add(world, &(tkw_prefab_desc){"jewel", .values = {
        TKW_JUST(Jewel), TKW_JUST(InPlay), TKW_JUST(tkw_animation2d),
        TKW_WITH(tkw_render_target2d, sprite("jewel", 36, 36, Z_JEWEL)),
        TKW_WITH(tkw_collider2d, {.radius = 16, .layers = JEWEL_LAYER}),
        TKW_WITH(tkw_gravity2d, {.y = 300, .terminal_y = 150}),
        TKW_WITH(tkw_lifetime, {MS(7000)})}});
    /* clang-format on */
}

void add_ship(tkw_world *world)
{
    add_prefabs(world);
    const tkw_query ships = {.all = TKW_TYPES(Ship, tkw_transform2d)};
    tkw_system_add(world, &(tkw_system_desc){.name = "steer", .query = ships, .each = steer});
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "shoot", .query = ships, .delay = at_once, .expired = shoot});
    tkw_system_add(world, &(tkw_system_desc){.name = "pull jewels",
                                             .query.all = TKW_TYPES(Jewel),
                                             .reads = TKW_TYPES(tkw_transform2d),
                                             .writes = TKW_TYPES(tkw_rigid_body2d),
                                             .looks_up = TKW_TYPES(tkw_transform2d),
                                             .batch = pull_jewels});
}
