/* The game's speakers. The simulation only names clips, so it is the same without these files. */
#ifndef GAME_SOUND_H
#define GAME_SOUND_H

#include <tickwork/audio.h>

/* sound.c: opens the audio, and starts the music. With no device, the game is silent. */
bool add_sound(tkw_world *world);

/* synth.c: makes every clip, so there are no files to find. */
bool add_clips(tkw_world *world);

#endif
