/* The types by which a simulation says what is heard. tickwork-audio plays them. */
#include <tickwork/2d.h>

TKW_DESCRIBE(tkw_sound, .name = "tkw.Sound",
             TKW_FIELDS(tkw_sound, TKW_STRING(clip), volume, placed, x, y),
             TKW_DEFAULTS(tkw_sound, {.volume = 1}));
TKW_COMPONENT(tkw_sound_loop, .name = "tkw.SoundLoop",
              TKW_FIELDS(tkw_sound_loop, TKW_STRING(clip), volume),
              TKW_DEFAULTS(tkw_sound_loop, {.volume = 1}));
TKW_COMPONENT(tkw_music, .name = "tkw.Music",
              TKW_FIELDS(tkw_music, TKW_STRING(clip), volume, once, paused, timed, TKW_TIME(start)),
              TKW_DEFAULTS(tkw_music, {.volume = 1}));

/* The place is taken now, as what explodes is gone by the time that it is heard. */
tkw_status tkw_play_sound(tkw_world *world, tkw_entity entity, const char *clip, float volume)
{
    tkw_sound sound = {.clip.text = clip, .volume = volume};
    if (entity.index && tkw_peek(world, entity, tkw_transform2d)) {
        const tkw_matrix place = tkw_world_matrix(world, entity);
        sound.placed = true;
        sound.x = place.x;
        sound.y = place.y;
    }
    return tkw_emit_value(world, entity, TKW_TYPE_OF(tkw_sound), &sound);
}
