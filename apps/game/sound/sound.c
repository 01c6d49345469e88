/* What is heard for as long as something lasts. A local system works that out from the game's
 * state, so it is right after a rewind, a load and a late join. */
#include "sound.h"

#include "game.h"

static void sound_loop(tkw_world *world, const char *clip, float volume, tkw_point at)
{
    tkw_entity source = tkw_named(world, clip);
    if (!source.index) tkw_set_name(world, source = tkw_spawn_local(world), clip);
    tkw_set(world, source, tkw_transform2d, tkw_at(at.x, at.y));
    tkw_set(world, source, tkw_sound_loop, {{.text = clip}, volume});
}

static void conduct(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    const Game *game = game_of(world);
    const bool playing = game->mode == PLAYING;
    const bool rewinding = playing && !is_coop(world) && held(world, REWIND) && spring_left(game);
    tkw_entity boss = {0};
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Boss)}); tkw_next(&it);)
        boss = it.entity;

    sound_loop(world, "drone", playing && boss.index ? 0.5F : 0, position(world, boss));
    sound_loop(world, "ratchet", rewinding ? 0.6F : 0, (tkw_point){MIDDLE_X, MIDDLE_Y});
    tkw_set(world, tkw_named(world, "ratchet"), tkw_music,
            {{.text = "tune"}, playing ? 0.55F : 0.3F, .paused = rewinding});
}

bool add_sound(tkw_world *world)
{
    const tkw_audio_desc desc = {.view = {.width = WIDTH, .height = HEIGHT}};
    if (tkw_audio_open(world, &desc, NULL)) return false;
    if (!tkw_audio_driver(world)) return true;
    tkw_audio_set_volumes(world, 0.55F, 0.8F); /* which leaves room for a crowd of explosions */
    const tkw_system_desc conductor = {.name = "conduct",
                                       .phase = TKW_PHASE_LATE,
                                       .clock = MENU_CLOCK,
                                       .local = true,
                                       .update = conduct};
    return add_clips(world) && tkw_system_add(world, &conductor).id;
}
