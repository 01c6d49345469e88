/* What happens when two things meet. */
#include "game.h"

enum { JEWEL_POINTS = 50, JEWEL_WINDING = 3, STREAK_FOR_A_MULTIPLE = 15, HIGHEST_MULTIPLE = 8 };
enum { HIGHEST_SCORE = 999999999 };

int multiplier(const Game *game)
{
    const int earned = 1 + game->streak / STREAK_FOR_A_MULTIPLE;
    return earned < HIGHEST_MULTIPLE ? earned : HIGHEST_MULTIPLE;
}

static int score(Game *game, int points)
{
    points *= multiplier(game);
    game->score = game->score < HIGHEST_SCORE - points ? game->score + points : HIGHEST_SCORE;
    return points;
}

static void drop_jewels(tkw_world *world, tkw_point at, int count)
{
    for (int i = 0; i < count; i++) {
        const float angle = (tkw_random_float(tkw_world_rng(world)) - 0.5F) * 2.4F - TURN / 4;
        const float speed = 60 + (20 + 10 * (float)count) * tkw_random_float(tkw_world_rng(world));
        const tkw_entity jewel = launch(world, "jewel", at, angle, speed);
        tkw_get(world, jewel, tkw_transform2d)->rotation = 0;
        tkw_get(world, jewel, tkw_rigid_body2d)->drag = 0.8F;
    }
}

static void kill_enemy(tkw_world *world, tkw_entity entity)
{
    Game *game = game_of(world);
    const Foe enemy = *tkw_peek(world, entity, Foe);
    const tkw_point at = position(world, entity);
    if (tkw_has(world, entity, Boss)) {
        tkw_destroy_all(world, &(tkw_query){.all = TKW_TYPES(Bullet)});
        if (game->lives && game->lives < LIVES) game->lives++;
    }
    tkw_destroy(world, entity);
    explode(world, at, enemy.size);
    drop_jewels(world, at, enemy.jewels);
    show_points(world, at, score(game, enemy.points));
    game->streak++;
}

static void hit(tkw_world *world, tkw_entity shot, tkw_entity enemy)
{
    Foe *foe = tkw_get(world, enemy, Foe);
    if (!foe || position(world, enemy).y < 0) return; /* one that has yet to come in is safe */
    tkw_play_sound(world, shot, "hit", 1);
    make(world, "sparks", position(world, shot));
    tkw_destroy(world, shot);
    if (--foe->health > 0)
        tkw_act(world, enemy,
                TKW_PARALLEL(TKW_TWEEN(tkw_render_target2d, tint.g, 0.75, 1, MS(120)),
                             TKW_TWEEN(tkw_render_target2d, tint.b, 0.6, 1, MS(120))));
    else
        kill_enemy(world, enemy);
}

static void collect(tkw_world *world, tkw_entity jewel)
{
    Game *game = game_of(world);
    const int room = FULL_SPRING - spring_left(game);
    game->wound = game->spent + spring_left(game) + (room < JEWEL_WINDING ? room : JEWEL_WINDING);
    game->jewels++;
    score(game, JEWEL_POINTS);
    tkw_play_sound(world, jewel, "jewel", 1);
    make(world, "twinkle", position(world, jewel));
    tkw_destroy(world, jewel);
}

/* Alone, time slows for a moment, in which the player may think of rewinding. In co-op the other
 * player flies on, and coop/crew.c sees to what follows. */
static void lose_ship(tkw_world *world, tkw_entity ship)
{
    Game *game = game_of(world);
    game->lives--;
    game->streak = 0;
    game->jewels /= 2;
    explode(world, position(world, ship), 3);
    tkw_destroy(world, ship);
    if (is_coop(world)) return;
    tkw_clock_set_scale(world, TKW_CLOCK_MAIN, 1.0 / SLOW_MOTION);
    tkw_instantiate(world, "last moment");
}

static void carry_on(tkw_ctx *ctx, tkw_action action, tkw_entity moment)
{
    (void)action, (void)moment;
    tkw_clock_set_scale(ctx->world, TKW_CLOCK_MAIN, 1);
    if (game_of(ctx->world)->lives > 0)
        launch_ship(ctx->world);
    else
        set_mode(ctx->world, GAME_OVER);
}

/* Only shots and ships seek overlaps. */
static void meet(tkw_ctx *ctx, tkw_entity seeker, const void *event)
{
    tkw_world *world = ctx->world;
    const tkw_entity other = ((const tkw_overlap2d *)event)->other;
    if (tkw_has(world, seeker, Shot))
        hit(world, seeker, other);
    else if (tkw_has(world, other, Jewel))
        collect(world, other);
    else if (!tkw_has(world, seeker, Shielded))
        lose_ship(world, seeker);
}

void add_combat(tkw_world *world)
{
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(tkw_overlap2d), .received = meet});
    tkw_action_register(world, &(tkw_action_type){"carry on", .start = carry_on});
    tkw_prefab_add(
        world, &(tkw_prefab_desc){"last moment", .values = {TKW_JUST(InPlay)},
                                  .actions = TKW_ACTIONS(TKW_SERIAL(
                                      TKW_WAIT(MS(360)), TKW_CALL("carry on"), TKW_DESTROY()))});
}
