/* Every sprite, as a function from a point to its layers, back to front. There are no files. */
#include <math.h>

#include "paint.h"

enum { BRASS = 0xe0a848, COPPER = 0xd9703c, STEEL = 0xb8c4dc, IRON = 0x2c2848, IVORY = 0xf4ead2 };
enum { TEAL = 0x2a8fc4, PLUM = 0x9648d0, RUBY = 0xd8304c, AMBER = 0xff9424, MINT = 0x3cf0a0 };

#define AT(x, y) ((tkw_point){x, y})

static float wave(const Dab *d)
{
    return sinf(d->phase * TURN);
}

static void eye(Dab *d, float x, float y, float radius, uint32_t rgb)
{
    lamp(d, disc(x, y, radius), rgb, 1.6F * radius);
    lamp(d, disc(x, y, 0.4F * radius), WHITE, radius);
}

static void hull(Dab *d, uint32_t lamps, uint32_t wings, uint32_t stripes, uint32_t body)
{
    const float x = fabsf(d->x), y = d->y, flame = 34 + 3 * wave(d);
    lamp(d, rod(x, y, AT(0, 22), AT(0, flame), 4.5F, 0.5F), lamps, 7);
    lamp(d, rod(x, y, AT(0, 22), AT(0, flame - 5), 2.5F, 0.5F), WHITE, 3);
    plate(d, rod(x, y, AT(16, 8), AT(16, -15), 2.6F, 1.6F), BRASS, 2);
    plate(d, POLYGON(x, y, {0, -16}, {31, 10}, {33, 25}, {18, 17}, {0, 19}), wings, 3);
    plate(d, POLYGON(x, y, {11, 0}, {27, 12}, {28, 18}, {18, 13}, {11, 13}), stripes, 1.5F);
    plate(d, rod(x, y, AT(32, 23), AT(31, 2), 2.6F, 1), BRASS, 2);
    plate(d, rod(x, y, AT(0, 14), AT(0, 20), 7, 5.5F), BRASS, 4);
    plate(d,
          fminf(rod(x, y, AT(0, 2), AT(0, -33), 9.5F, 1), rod(x, y, AT(0, 2), AT(0, 14), 9.5F, 5)),
          body, 8);
    plate(d, disc(x, y, 6.5F), IRON, 1);
    eye(d, x, y, 4.6F, lamps);
}

static void ship(Dab *d)
{
    hull(d, CYAN, STEEL, TEAL, 0xf4f8ff);
}

static void green_ship(Dab *d)
{
    hull(d, LIME, 0x4cb82c, IVORY, LIME);
}

static void cog(Dab *d)
{
    plate(d, gear(d, 21, 6.5F, 10, d->phase), BRASS, 3);
    plate(d, disc(d->x, d->y, 16), IRON, 1);
    const tkw_point spoke = sector(d, 10, d->phase);
    plate(d, rod(spoke.x, spoke.y, AT(0, -9), AT(0, -15), 1.3F, 1.3F), COPPER, 1.3F);
    plate(d, disc(d->x, d->y, 9.5F), BRASS, 3);
    eye(d, d->x, d->y, 6, PINK);
}

static void moth(Dab *d)
{
    const float x = fabsf(d->x), y = d->y, spread = x / (0.88F + 0.12F * cosf(d->phase * TURN));
    const float hind = rod(spread, y, AT(4, -2), AT(21, -20), 3, 10);
    const float fore = POLYGON(spread, y, {4, -2}, {30, -8}, {39, 8}, {38, 22}, {6, 8}) - 3;
    plate(d, hind, BRASS, 2);
    plate(d, hind + 2.5F, RUBY, 5);
    plate(d, fore, BRASS, 2);
    plate(d, fore + 2.5F, PLUM, 6);
    plate(d, disc(spread - 28, y - 7, 6), BRASS, 2);
    eye(d, spread - 28, y - 7, 3.4F, PINK);
    plate(d, rod(x, y, AT(2, 16), AT(11, 31), 1, 1.4F), BRASS, 1);
    for (int i = 0; i < 4; i++)
        plate(d, disc(x, y + 20 - 7 * (float)i, 4 + (float)i), i % 2 ? BRASS : COPPER, 5);
    plate(d, disc(x, y - 12, 7), STEEL, 6);
    eye(d, x - 3.6F, y - 14, 2.2F, PINK);
}

static void dart(Dab *d)
{
    const float x = fabsf(d->x), y = d->y;
    lamp(d, rod(x, y, AT(0, -20), AT(0, -31 - 2 * wave(d)), 3.5F, 0.5F), AMBER, 6);
    plate(d, POLYGON(x, y, {0, -14}, {14, -28}, {11, -10}, {0, -2}), RUBY, 3);
    plate(d, POLYGON(d->x, y, {0, 36}, {-14, 3}, {0, -4}, {14, 3}), STEEL, 9);
    plate(d, disc(x, y + 8, 10), BRASS, 4);
    eye(d, x, y + 8, 5, PINK);
}

static void alarm_clock(Dab *d)
{
    const float x = fabsf(d->x), y = d->y, swing = 6 * wave(d);
    plate(d, rod(x, y, AT(18, 30), AT(28, 46), 4, 3), BRASS, 3);
    plate(d, rod(d->x, y, AT(0, -26), AT(swing, -44), 1.5F, 1.5F), STEEL, 1.5F);
    plate(d, disc(d->x - swing, y + 45, 4), STEEL, 4);
    plate(d, fmaxf(disc(x - 23, y + 27, 19), 0.6F * (21 - x) + 0.8F * (y + 25)), BRASS, 10);
    plate(d, disc(x, y - 5, 36), RUBY, 9);
    plate(d, disc(x, y - 5, 28), BRASS, 2);
    plate(d, disc(x, y - 5, 25), IVORY, 2);
    Dab face = {.radius = disc(d->x, y - 5, 0), .angle = atan2f(d->x, 5 - y)};
    const tkw_point mark = sector(&face, 12, 0);
    shine(d, IRON, 0.5F - 2 * rod(mark.x, mark.y, AT(0, -19), AT(0, -22), 1, 1));
    plate(d, rod(x, y, AT(0, 5), AT(14, -6), 2.2F, 1), IRON, 1);
    eye(d, x, y - 5, 5, AMBER);
}

static void crown(Dab *d)
{
    const tkw_point spike = sector(d, 12, 0), stud = sector(d, 12, 0.5F);
    lamp(d, d->radius - 104, PINK, 46);
    if (d->radius < 96 || d->radius > 146) return;
    plate(d, POLYGON(spike.x, spike.y, {0, -143}, {12, -114}, {0, -90}, {-12, -114}), STEEL, 9);
    plate(d, gear(d, 108, 8, 36, 0), COPPER, 3);
    eye(d, stud.x, stud.y + 123, 3.6F, PINK);
}

static void midnight(Dab *d)
{
    const tkw_point hour = sector(d, 12, 0), minute = sector(d, 60, 0), rivet = sector(d, 24, 0.5F);
    plate(d, d->radius - 103, BRASS, 10);
    plate(d, disc(rivet.x, rivet.y + 93, 2.6F), IVORY, 2.6F);
    plate(d, d->radius - 84, 0x2a1650, 5);
    if (d->radius > 84) return;
    shine(d, 0xb02878, 0.8F * (1 - d->radius / 84));
    plate(d, fmaxf(gear(d, 42, 6, 18, 0), 36 - d->radius), 0x7a4a6c, 2);
    lamp(d, rod(minute.x, minute.y, AT(0, -76), AT(0, -79), 0.5F, 0.5F), GOLD, 1);
    lamp(d, rod(hour.x, hour.y, AT(0, -60), AT(0, -76), 1.2F, 2.6F), GOLD, 7);
}

/* It turns about its middle. */
static void hand(Dab *d)
{
    const float stem = rod(d->x, d->y, AT(0, 36), AT(0, -110), 5, 2.5F);
    const float tip = POLYGON(d->x, d->y, {0, -147}, {13, -108}, {0, -98}, {-13, -108});
    const float loop = fabsf(disc(d->x, d->y + 82, 12)) - 3;
    const float shaft = fmaxf(stem, -disc(d->x, d->y + 82, 10));
    plate(d, fminf(fminf(shaft, d->radius - 13), fminf(tip, loop)), IVORY, 4);
}

static void wheel(Dab *d)
{
    if (d->radius > 150) return;
    const tkw_point spoke = sector(d, 6, 0);
    const float window = fmaxf(ring(d, 72, 66), 9 - fabsf(spoke.x));
    plate(d, fmaxf(fmaxf(gear(d, 131, 15, 24, 0), -window), 12 - d->radius), WHITE, 5);
    plate(d, ring(d, 118, 4), STEEL, 2);
    plate(d, ring(d, 21, 10), WHITE, 4);
}

static void scrap(Dab *d)
{
    plate(d, fmaxf(gear(d, 9, 4, 7, 0), 4 - d->radius), BRASS, 2);
}

static void jewel(Dab *d)
{
    const float half = 2.5F + 5.5F * fabsf(cosf(d->phase * TURN / 2));
    const float shape = POLYGON(d->x, d->y, {0, -11}, {half, 0}, {0, 11}, {-half, 0});
    lamp(d, shape + 2, MINT, 9);
    plate(d, shape, MINT, 8);
    shine(d, WHITE, 0.6F * (1 - d->radius / 5));
}

static void orb(Dab *d, uint32_t rgb)
{
    lamp(d, d->radius - 7.5F, rgb, 11 + wave(d));
    lamp(d, d->radius - 4 - 0.7F * wave(d), WHITE, 3);
}

static void bullet(Dab *d)
{
    orb(d, PINK);
}

static void amber_bullet(Dab *d)
{
    orb(d, AMBER);
}

/* The rest are white, and are tinted where they are used. */

static void glow(Dab *d)
{
    const float near = fmaxf(1 - d->radius * d->radius / (32 * 32), 0);
    shine(d, WHITE, near * near * near);
}

static void streak(Dab *d)
{
    lamp(d, rod(d->x, d->y, AT(-24, 0), AT(20, 0), 0, 3), WHITE, 7);
}

static void bubble(Dab *d)
{
    if (d->radius < 44) shine(d, WHITE, 0.4F * powf(d->radius / 44, 4));
    lamp(d, ring(d, 44, 1), WHITE, 6);
}

static void blast(Dab *d)
{
    const float left = 1 - d->phase, front = 10 + 34 * (1 - left * left * left);
    const float off = (d->radius - front) / (d->radius < front ? 7 * left + 1 : 1.2F);
    shine(d, WHITE, left * expf(-off * off));
    shine(d, WHITE, 1.6F * powf(left, 5) * fmaxf(1 - d->radius / 28, 0));
}

static void veil(Dab *d)
{
    shine(d, WHITE, 0.1F + 0.5F * powf(d->radius / 150, 3) + 0.04F * cosf(d->y * TURN / 3));
}

bool add_art(tkw_world *world, float detail)
{
    /* clang-format off */
    static const Picture pictures[] = {
        /* name          paint         width height density frames ms */
        {"ship",         ship,          88,   88,   1.5F,    3,    40},
        {"green ship",   green_ship,    88,   88,   1.5F,    3,    40},
        {"cog",          cog,           64,   64,   1.5F,    6,    30},
        {"moth",         moth,          92,   92,   1.25F,   6,    55},
        {"dart",         dart,          80,   80,   1.25F,   3,    40},
        {"alarm",        alarm_clock,  116,  116,   1.25F,   4,    35},
        {"crown",        crown,        300,  300,   1.25F,   1,     0},
        {"midnight",     midnight,     220,  220,   1.25F,   1,     0},
        {"hand",         hand,          40,  300,   1.5F,    1,     0},
        {"wheel",        wheel,        300,  300,   1.25F,   1,     0},
        {"scrap",        scrap,         30,   30,   1.5F,    1,     0},
        {"jewel",        jewel,         36,   36,   1.5F,    8,    70},
        {"bullet",       bullet,        40,   40,   1.5F,    4,    70},
        {"amber bullet", amber_bullet,  40,   40,   1.5F,    4,    70},
        {"glow",         glow,          64,   64,   2,       1,     0},
        {"streak",       streak,        64,   20,   1.5F,    1,     0},
        {"bubble",       bubble,       104,  104,   1,       1,     0},
        {"blast",        blast,         96,   96,   1.25F,  12,    33},
        {"veil",         veil,         240,  180,   1,       1,     0},
    };
    /* clang-format on */
    for (size_t i = 0; i < LENGTH(pictures); i++) {
        Picture picture = pictures[i];
        picture.density *= detail;
        if (!add_picture(world, &picture)) return false;
    }
    return true;
}
