/* The sprites workload. Every subject draws the same sprites at the same whole pixels. */
#ifndef BENCH_SPRITES_H
#define BENCH_SPRITES_H

#include "harness/run.h"

enum { SCREEN_WIDTH = 1280, SCREEN_HEIGHT = 720, SPRITE_SIDE = 16, SPRITE_IMAGES = 16 };

/* Where a sprite's middle is in a step. A tenth are rotated, by a new angle each time. */
typedef struct bench_pose {
    int x, y;
    int degrees;
} bench_pose;

bench_pose sprite_pose(int sprite, int step);

/* A disc with a soft rim, in RGBA that is not premultiplied. A sprite has image `sprite` modulo
 * SPRITE_IMAGES. */
void sprite_pixels(int image, uint8_t pixels[SPRITE_SIDE * SPRITE_SIDE * 4]);

/* Renderers round edges differently, so this sums the last picture, which is 0x??RRGGBB, at the
 * middles of the sprites that no later one reaches. */
uint64_t sprite_checksum(const bench_run *run, const uint32_t *picture);

#endif
