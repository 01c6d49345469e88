#include "paint.h"

#include <math.h>
#include <stdlib.h>

float disc(float x, float y, float radius)
{
    return sqrtf(x * x + y * y) - radius;
}

float ring(const Dab *dab, float radius, float width)
{
    return fabsf(dab->radius - radius) - width / 2;
}

float gear(const Dab *dab, float radius, float depth, int teeth, float turned)
{
    const float wave = cosf(dab->angle * (float)teeth - turned * TURN);
    return 0.8F * (dab->radius - radius - depth * clamp(0.5F + 1.1F * wave, 0, 1));
}

float rod(float x, float y, tkw_point from, tkw_point to, float first, float second)
{
    const float dx = to.x - from.x, dy = to.y - from.y;
    const float along = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy), 0, 1);
    return disc(x - from.x - dx * along, y - from.y - dy * along, first + (second - first) * along);
}

float outline(float x, float y, const tkw_point *corners, size_t count)
{
    float nearest = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        const tkw_point a = corners[i], b = corners[(i + 1) % count];
        nearest = fminf(nearest, rod(x, y, a, b, 0, 0));
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    }
    return inside ? -nearest : nearest;
}

tkw_point sector(const Dab *dab, int count, float turned)
{
    const float sectors = dab->angle / TURN * (float)count - turned;
    const float angle = (sectors - roundf(sectors)) * TURN / (float)count;
    return (tkw_point){dab->radius * sinf(angle), -dab->radius * cosf(angle)};
}

static void cover(Dab *dab, float *layer, uint32_t rgb, float alpha)
{
    if (alpha <= 0) return;
    for (int i = 0; i < 3; i++) {
        dab->lit[i] *= 1 - alpha;
        dab->glowing[i] *= 1 - alpha;
        layer[i] += alpha * (float)(rgb >> (16 - 8 * i) & 255) / 255;
    }
    dab->alpha += (1 - dab->alpha) * alpha;
}

static float coverage(const Dab *dab, float distance)
{
    return clamp(0.5F - distance * dab->density, 0, 1);
}

void plate(Dab *dab, float distance, uint32_t rgb, float bevel)
{
    if (distance > 2) return;
    cover(dab, dab->lit, 0x0a0614, 0.75F * clamp(1 - distance / 2, 0, 1));
    const float share = coverage(dab, distance), edge = clamp(1 + distance / bevel, 0, 1);
    cover(dab, dab->lit, rgb, share);
    dab->height += (0.7F * bevel * (1 - edge * edge) - dab->height) * share;
}

void shine(Dab *dab, uint32_t rgb, float alpha)
{
    cover(dab, dab->glowing, rgb, clamp(alpha, 0, 1));
}

void lamp(Dab *dab, float distance, uint32_t rgb, float halo)
{
    const float near = clamp(1 - distance / halo, 0, 1);
    shine(dab, rgb, 0.6F * near * near * near);
    shine(dab, rgb, coverage(dab, distance));
}

/* The light comes from the top left. `across` and `down` are the slopes of the surface. */
static void develop(const Dab *dab, float across, float down, uint8_t *pixel)
{
    const float length = sqrtf(across * across + down * down + 1);
    const float facing = fmaxf((0.45F * across + 0.6F * down + 0.66F) / length, 0);
    const float gloss = powf(fmaxf((0.25F * across + 0.33F * down + 0.91F) / length, 0), 36);
    for (int i = 0; i < 3 && dab->alpha > 0; i++) {
        const float value = dab->lit[i] * (0.3F + 0.85F * facing) +
                            0.2F * gloss * (dab->lit[0] + dab->lit[1] + dab->lit[2]) +
                            dab->glowing[i];
        pixel[i] = (uint8_t)lroundf(255 * clamp(value / dab->alpha, 0, 1));
    }
    pixel[3] = (uint8_t)lroundf(255 * dab->alpha);
}

/* `above` has room for the heights of one row. */
static void paint_frame(const Picture *picture, float phase, tkw_rect size, float *above,
                        uint8_t *pixels)
{
    const float density = picture->density;
    for (int row = 0; row < size.height; row++)
        for (int column = 0; column < size.width; column++, pixels += 4) {
            const float x = ((float)column + 0.5F - (float)size.width / 2) / density;
            const float y = ((float)row + 0.5F - (float)size.height / 2) / density;
            Dab dab = {x, y, disc(x, y, 0), atan2f(x, -y), phase, .density = density};
            picture->paint(&dab);
            develop(&dab, column ? (dab.height - above[column - 1]) * density : 0,
                    row ? (dab.height - above[column]) * density : 0, pixels);
            above[column] = dab.height;
        }
}

bool add_picture(tkw_world *world, const Picture *picture)
{
    const tkw_rect size = {.width = (int)(picture->width * picture->density),
                           .height = (int)(picture->height * picture->density)};
    const size_t frame_bytes = 4 * (size_t)size.width * (size_t)size.height;
    uint8_t *pixels = calloc((size_t)picture->frames, frame_bytes);
    float *above = calloc((size_t)size.width, sizeof *above);
    tkw_status status = TKW_OK;
    if (!pixels || !above) status = tkw_report(world, TKW_ERROR_MEMORY, "no memory to paint in");
    for (int frame = 0; frame < picture->frames && pixels && above; frame++)
        paint_frame(picture, (float)frame / (float)picture->frames, size, above,
                    pixels + (size_t)frame * frame_bytes);

    const tkw_image_desc image = {.name = picture->name,
                                  .pixels = pixels,
                                  .width = size.width,
                                  .height = size.height * picture->frames,
                                  .frame_height = size.height,
                                  .frame_time = MS(picture->frame_ms)};
    if (!status) status = tkw_image_add(world, &image, NULL);
    free(above);
    free(pixels);
    return !status;
}
