/* A player for when there is none. It only looks at the world and presses keys. */
#include "game.h"

enum { HOME_Y = HEIGHT - 130, REWIND_STEPS = 30, ELBOW_ROOM = 90 };

static float squared(float x, float y)
{
    return x * x + y * y;
}

/* Under the lowest enemy that is still ahead, or failing that at a jewel. */
static tkw_point choose_goal(tkw_world *world, tkw_point ship)
{
    tkw_point goal = {MIDDLE_X, HOME_Y};
    float best = 0;
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.any = TKW_TYPES(Foe, Jewel)});
         tkw_next(&it);) {
        const tkw_point at = position(world, it.entity);
        const bool enemy = tkw_has(world, it.entity, Foe);
        const bool in_reach = enemy ? at.y > 0 && at.y < ship.y - 120 : at.y > 450 && at.y < HEIGHT;
        const float worth = (enemy ? 2.0F : 1.0F) / (squared(at.x - ship.x, 0) + 20000);
        if (!in_reach || worth <= best) continue;
        best = worth;
        goal = (tkw_point){at.x, enemy ? HOME_Y : at.y};
    }
    return goal;
}

/* How close a thing would come in the next third of a second, if the ship went this way. */
static float danger_from(tkw_world *world, tkw_entity thing, tkw_point gap, tkw_point way)
{
    const tkw_rigid_body2d *body = tkw_peek(world, thing, tkw_rigid_body2d);
    const tkw_point speed = {(body ? body->vx : 0) - way.x * SHIP_SPEED,
                             (body ? body->vy : 140) - way.y * SHIP_SPEED};
    const float reach = radius_of(world, thing) + (body ? 22.F : 50.F);
    float sum = 0;
    for (int moment = 1; moment <= 6; moment++) {
        const float t = 0.05F * (float)moment;
        const float then = squared(gap.x + speed.x * t, gap.y + speed.y * t);
        if (then < reach * reach) sum += (1 - then / (reach * reach)) / t;
    }
    return sum;
}

static float danger(tkw_world *world, tkw_point ship, tkw_point way)
{
    const tkw_query threats = {.all = TKW_TYPES(tkw_transform2d), .any = TKW_TYPES(Foe, Bullet)};
    float sum = 0;
    for (tkw_batch_iter it = tkw_batches(world, &threats); tkw_next_batch(&it);) {
        const tkw_transform2d *at = tkw_read(&it.batch, tkw_transform2d);
        for (int i = 0; i < it.batch.count; i++) {
            const tkw_point gap = {at[i].x - ship.x, at[i].y - ship.y};
            if (squared(gap.x, gap.y) <= squared(300, 0))
                sum += danger_from(world, tkw_batch_entity(&it.batch, i), gap, way);
        }
    }
    return sum;
}

static tkw_point choose_way(const Pilot *pilot, tkw_world *world, tkw_point ship)
{
    const tkw_point goal = choose_goal(world, ship);
    tkw_point best = {0, 0};
    float least = 0;
    for (int i = 0; i < 9; i++) {
        static const float parts[] = {0, -1, 1};
        const float length = i % 3 && i / 3 ? 0.71F : 1;
        const tkw_point way = {parts[i % 3] * length, parts[i / 3] * length};
        const float astray = (float)tkw_sqrt(
            squared(ship.x + way.x * 20 - goal.x - pilot->bias, ship.y + way.y * 20 - goal.y));
        const float cost = astray + 60 * danger(world, ship, way);
        if (i && cost >= least) continue;
        least = cost;
        best = way;
    }
    return best;
}

void fly(Pilot *pilot, tkw_world *world)
{
    const Game *game = game_of(world);
    const tkw_entity ship = ship_of(world, pilot->number);
    const bool playing = game->mode == PLAYING, alive = tkw_alive(world, ship);
    if (pilot->rewinding > 0) {
        pilot->rewinding--;
    } else if (playing && !alive && !is_coop(world) && spring_left(game) > REWIND_STEPS) {
        pilot->rewinding = REWIND_STEPS;
        pilot->bias = 120 * (tkw_random_float(&pilot->rng) - 0.5F); /* so as to do otherwise */
    }
    pilot->bias *= 0.99F;

    /* Two pilots would choose the same place, so each keeps to its own side of it. */
    if (tkw_alive(world, ship_of(world, !pilot->number)))
        pilot->bias = ELBOW_ROOM * ((float)pilot->number - 0.5F);

    const tkw_point way = choose_way(pilot, world, position(world, ship));
    tkw_feed_button(world, TKW_KEY_LEFT, playing && way.x < 0);
    tkw_feed_button(world, TKW_KEY_RIGHT, playing && way.x > 0);
    tkw_feed_button(world, TKW_KEY_UP, playing && way.y < 0);
    tkw_feed_button(world, TKW_KEY_DOWN, playing && way.y > 0);
    tkw_feed_button(world, TKW_KEY_R, pilot->rewinding > 0);
    tkw_feed_button(world, TKW_KEY_SPACE,
                    playing || (game->mode != PAUSED && tkw_steps(world) % 60 == 59));
}
