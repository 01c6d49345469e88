#include "workloads/sprites.h"

#include "harness/host.h"
#include "workloads/kernels.h"

bench_pose sprite_pose(int sprite, int step)
{
    const uint64_t bits = checksum_mix(checksum_mix(checksum_mix((uint64_t)sprite + 1)));
    const int x = (int)(bits & 0xfffff), y = (int)(bits >> 20 & 0xfffff);
    return (bench_pose){(x + step * (1 + sprite % 3)) % SCREEN_WIDTH, (y + step) % SCREEN_HEIGHT,
                        sprite % 10 == 9 ? 1 + 2 * ((x + step) % 180) : 0};
}

void sprite_pixels(int image, uint8_t pixels[SPRITE_SIDE * SPRITE_SIDE * 4])
{
    for (int i = 0; i < SPRITE_SIDE * SPRITE_SIDE; i++, pixels += 4) {
        const int x = 2 * (i % SPRITE_SIDE) - 15, y = 2 * (i / SPRITE_SIDE) - 15;
        const int alpha = 2 * (256 - x * x - y * y);
        for (int channel = 0; channel < 3; channel++)
            pixels[channel] = (uint8_t)(40 + 70 * ((image + channel * (image / 4 + 1)) % 4));
        pixels[3] = (uint8_t)(alpha < 0 ? 0 : alpha > 255 ? 255 : alpha);
    }
}

uint64_t sprite_checksum(const bench_run *run, const uint32_t *picture)
{
    enum { REACH = 11 };
    bool *covered = host_reserve((size_t)SCREEN_WIDTH * SCREEN_HEIGHT, sizeof *covered);
    memset(covered, 0, (size_t)SCREEN_WIDTH * SCREEN_HEIGHT * sizeof *covered);
    uint64_t sum = 0;
    for (int sprite = run->job.entities; sprite--;) {
        const bench_pose at = sprite_pose(sprite, run->job.warm_up + run->job.steps - 1);
        const int middle = at.y * SCREEN_WIDTH + at.x;
        if (!covered[middle]) sum = checksum_mix(sum + (picture[middle] & 0xe0e0e0));
        for (int y = at.y - REACH; y <= at.y + REACH; y++)
            for (int x = at.x - REACH; x <= at.x + REACH; x++)
                if (x >= 0 && x < SCREEN_WIDTH && y >= 0 && y < SCREEN_HEIGHT)
                    covered[y * SCREEN_WIDTH + x] = true;
    }
    return sum;
}
