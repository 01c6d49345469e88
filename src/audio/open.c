/* Opening the device, and tying it to a world. */
#include "audio/audio.h"
#include "base/hash.h"

enum { BUFFER_FRAMES = 512, DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

static const tkw_type service = {.name = "tkw.Audio"};

twa_audio *twa_audio_of(tkw_world *world)
{
    return tkw_find_value(world, (tkw_entity){0, 0}, &service, NULL);
}

twa_audio *twa_need_audio(tkw_world *world, const char *call, tkw_status *status, tkw_error *error)
{
    *status = tw2_refuse_in_batch(world, call, error);
    twa_audio *audio = *status ? NULL : twa_audio_of(world);
    if (!audio && !*status)
        *status = tw2_fail(world, error, TKW_ERROR_MISSING,
                           "%s: the world has no audio; call tkw_audio_open first", call);
    return audio;
}

static void hear(tkw_ctx *ctx, const tkw_effect *effect)
{
    twa_play(ctx->user, effect->value, effect->id);
}

static void cancel(tkw_ctx *ctx, const tkw_effect *effect)
{
    twa_audio *audio = ctx->user;
    for (twa_voice *voice = audio->voices; voice < audio->voices + TWA_VOICES; voice++)
        if (voice->clip && voice->effect == effect->id) twa_stop_voice(audio, voice);
}

/* A replay may give the entity another handle, and that must not make it a second sound. */
static uint64_t by_clip(tkw_entity entity, const void *value)
{
    (void)entity;
    const char *clip = ((const tkw_sound *)value)->clip.text;
    return tw_hash_name(clip ? clip : "");
}

/* A local system runs in no replayed step, so what comes and goes in a rollback is never heard. */
static void follow(tkw_ctx *ctx)
{
    twa_follow_loops(ctx->user);
    twa_follow_music(ctx->user, ctx->delta);
}

static bool listen_to_world(twa_audio *audio)
{
    audio->listener = tkw_effect_listener_add(
        audio->world, &(tkw_effect_listener_desc){.type = TKW_TYPE_OF(tkw_sound),
                                                  .user = audio,
                                                  .heard = hear,
                                                  .cancelled = cancel,
                                                  .key = by_clip});
    if (!audio->listener.id) return false;
    audio->system = tkw_system_add(audio->world, &(tkw_system_desc){.name = "tkw.Speakers",
                                                                    .phase = TKW_PHASE_RENDER,
                                                                    .clock = TKW_CLOCK_REAL,
                                                                    .local = true,
                                                                    .user = audio,
                                                                    .update = follow});
    return audio->system.id != 0;
}

static void open_device(twa_audio *audio)
{
    /* Unless a window is open too, nobody would read the event that SDL makes of Ctrl-C. */
    const bool is_first =
        !SDL_WasInit(SDL_INIT_EVENTS) && !SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    SDL_SetMainReady();
    if (is_first) SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    audio->started_sdl = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (is_first) SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, NULL);

    /* The mixer asks to be started first. It loads any other decoder when a clip needs that. */
    if (audio->started_sdl) Mix_Init(MIX_INIT_OGG);
    audio->has_device = audio->started_sdl &&
                        Mix_OpenAudioDevice(TWA_RATE, AUDIO_S16SYS, 2, BUFFER_FRAMES, NULL, 0) == 0;
    if (audio->has_device) Mix_AllocateChannels(TWA_VOICES);
}

static void close_device(twa_audio *audio)
{
    twa_release_clips(audio);
    if (audio->has_device) Mix_CloseAudio();
    if (audio->started_sdl) Mix_Quit();
    if (audio->started_sdl) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    if (!SDL_WasInit(SDL_INIT_EVERYTHING)) SDL_Quit();
    audio->has_device = audio->started_sdl = false;
}

/* The world calls this only when its next step begins, so tkw_audio_close does not wait for it. */
static void release(void *resource)
{
    twa_audio *audio = resource;
    close_device(audio);
    tw_free(audio->allocator, audio, sizeof *audio);
}

static tkw_status check(tkw_world *world, const tkw_audio_desc *desc, tkw_error *error)
{
    if (desc->view.width < 0 || desc->view.height < 0 || !(desc->reach >= 0))
        return tw2_fail(
            world, error, TKW_ERROR_ARGUMENT,
            "tkw_audio_open: a size or the .reach is negative; use zero for the default");
    if (twa_audio_of(world) || Mix_QuerySpec(NULL, NULL, NULL))
        return tw2_fail(world, error, TKW_ERROR_BUSY,
                        "tkw_audio_open: audio is open already, for this world or for another use "
                        "of SDL2_mixer; close that first");
    return TKW_OK;
}

/* False on failure, which has been logged. */
static bool start(tkw_world *world, tkw_audio_desc desc)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    twa_audio *audio = tw_alloc(allocator, sizeof *audio);
    if (!audio) return false;
    if (!desc.view.width) desc.view.width = DEFAULT_WIDTH;
    if (!desc.view.height) desc.view.height = DEFAULT_HEIGHT;
    if (desc.reach == 0) desc.reach = 1;
    *audio = (twa_audio){world, allocator, desc, .sound_volume = 1, .music_volume = 1};
    if (!tkw_service_add(world,
                         &(tkw_service_desc){&service, .resource = audio, .release = release})) {
        tw_free(allocator, audio, sizeof *audio);
        return false;
    }
    open_device(audio);
    if (!audio->has_device || listen_to_world(audio)) return true;
    tkw_audio_close(world);
    return false;
}

tkw_status tkw_audio_open(tkw_world *world, const tkw_audio_desc *desc, tkw_error *error)
{
    static const char call[] = "tkw_audio_open";
    const tkw_audio_desc given = desc ? *desc : (tkw_audio_desc){0};
    tw2_succeed(error);
    tkw_status status = tw2_refuse_in_batch(world, call, error);
    if (!status) status = check(world, &given, error);
    if (status) return status;

    tkw_error failure = {0};
    tkw_error *outer = tkw_divert_errors(world, &failure);
    const bool started = start(world, given);
    tkw_divert_errors(world, outer);
    if (started) return TKW_OK;
    return failure.status ? tw2_pass_on(world, error, &failure)
                          : tw2_fail_memory(world, error, call);
}

void tkw_audio_close(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_audio_close")) return;
    twa_audio *audio = twa_audio_of(world);
    if (!audio) return;
    if (audio->listener.id) tkw_effect_listener_remove(world, audio->listener);
    if (audio->system.id) tkw_system_remove(world, audio->system);
    tkw_service_remove(world, &service, NULL);
    close_device(audio);
}

const char *tkw_audio_driver(tkw_world *world)
{
    const twa_audio *audio = twa_audio_of(world);
    return audio && audio->has_device ? SDL_GetCurrentAudioDriver() : NULL;
}

tkw_status tkw_audio_play(tkw_world *world, const tkw_sound *sound)
{
    static const char call[] = "tkw_audio_play";
    const tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (!sound) return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT, "%s: the sound is NULL", call);
    if (!tkw_may_read_local(world))
        return tw2_fail(world, NULL, TKW_ERROR_ACCESS,
                        "%s: a replay would run this shared callback again; use tkw_play_sound",
                        call);
    twa_audio *audio = twa_audio_of(world);
    if (audio && audio->has_device) twa_play(audio, sound, 0);
    return TKW_OK;
}

tkw_status tkw_audio_set_volumes(tkw_world *world, float sounds, float music)
{
    tkw_status status;
    twa_audio *audio = twa_need_audio(world, "tkw_audio_set_volumes", &status, NULL);
    if (!audio || !audio->has_device) return status;
    audio->sound_volume = twa_share(sounds);
    audio->music_volume = twa_share(music);
    for (twa_voice *voice = audio->voices; voice < audio->voices + TWA_VOICES; voice++)
        twa_set_gains(audio, voice, voice->gains);
    twa_set_music_volume(audio);
    return TKW_OK;
}
