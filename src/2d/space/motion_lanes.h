/* move_plain in vectors, operation for operation. motion.c includes this once for each width, with
 * MOVER, BODIES, TARGET and EACH_BODY. A vector holds the x and the y of each of BODIES bodies,
 * and is loaded and stored in those pairs. */
#ifdef MOVER

#define PAIR(at, array, field) pair_at(&(array)[i + (at)].field)
#define PAIRS(array, field) ((floats)(pairs){EACH_BODY(PAIR, array, field)})
#define TWICE(at, array, field) (array)[i + (at)].field, (array)[i + (at)].field
#define SELECT(test, yes, no) ((floats)(((test) & (masks)(yes)) | (~(test) & (masks)(no))))

#ifndef TW_2D_MOTION_LANES_H
#define TW_2D_MOTION_LANES_H

/* The bits of two floats, in the type that moves them straight to a vector register. */
TW_INLINE double pair_at(const void *floats)
{
    double pair;
    memcpy(&pair, floats, sizeof pair);
    return pair;
}

TW_INLINE void put_pair(void *floats, double pair)
{
    memcpy(floats, &pair, sizeof pair);
}

#endif

TARGET static void MOVER(tkw_transform2d *transform, tkw_rigid_body2d *body,
                         const tkw_gravity2d *gravity, int count, float dt)
{
    typedef float floats __attribute__((vector_size(8 * BODIES)));
    typedef double pairs __attribute__((vector_size(8 * BODIES)));
    typedef int32_t masks __attribute__((vector_size(8 * BODIES)));
    const floats zero = {0}, one = zero + 1;
    int i = 0;
    for (; i + BODIES <= count; i += BODIES) {
        floats speed = PAIRS(body, vx) + PAIRS(body, ax) * dt;
        if (gravity) {
            const floats pull = PAIRS(gravity, x), terminal = PAIRS(gravity, terminal_x);
            const floats sign = SELECT(pull < zero, -one, one);
            const floats before = speed * sign, after = (speed + pull * dt) * sign;
            const floats most = SELECT(before > terminal, before, terminal);
            speed = SELECT((terminal >= zero) & (after > most), most, after) * sign;
        }
        const floats left = one - (floats){EACH_BODY(TWICE, body, drag)} * dt;
        speed *= SELECT(left < zero, zero, left);
        const floats place = PAIRS(transform, x) + speed * dt;
        _Pragma("GCC unroll 4") for (int at = 0; at < BODIES; at++)
        {
            put_pair(&body[i + at], ((pairs)speed)[at]);
            put_pair(&transform[i + at], ((pairs)place)[at]);
            transform[i + at].rotation += body[i + at].spin * dt;
        }
    }
    move_plain(transform + i, body + i, gravity ? gravity + i : NULL, count - i, dt);
}

#undef PAIR
#undef PAIRS
#undef TWICE
#undef SELECT
#undef MOVER
#undef BODIES
#undef TARGET
#undef EACH_BODY

#endif
