/* Where a particle is follows from its age, so any moment between two steps can be drawn. */
#include <math.h>

#include "2d/drawing/renderer.h"

static float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* From the particle's space to the world's. It solves v' = gravity - drag * v. */
static tkw_matrix place(const tkw_emitter2d *emitter, const tkw_particle *particle, float age,
                        float size)
{
    const float drag = emitter->drag;
    const bool slows = drag * age > 1e-3F;
    const float coasted = slows ? -expm1f(-drag * age) / drag : age;
    const float fallen = slows ? (age - coasted) / drag : age * age / 2;
    float angle = particle->rotation + particle->spin * age;
    if (emitter->aligned) {
        const float kept = slows ? 1 - drag * coasted : 1;
        angle = atan2f(particle->vy * kept + emitter->gravity_y * coasted,
                       particle->vx * kept + emitter->gravity_x * coasted);
    }
    const float across = cosf(angle) * size, down = sinf(angle) * size;
    return (tkw_matrix){across,
                        down,
                        -down,
                        across,
                        particle->x + particle->vx * coasted + emitter->gravity_x * fallen,
                        particle->y + particle->vy * coasted + emitter->gravity_y * fallen};
}

void tw2_draw_particles(const tw2_pen *pen, const tkw_emitter2d *emitter, float lag)
{
    const tkw_colour tint = pen->target->tint, from = emitter->colour, to = emitter->colour_end;
    for (uint32_t i = 0; i < emitter->particles.count; i++) {
        const tkw_particle *particle = &emitter->particles.items[i];
        const float age = particle->age - lag, lived = age / particle->life;
        if (!(lived >= 0 && lived <= 1)) continue;
        tw2_pen own = *pen;
        own.progress = lived;
        own.matrix = tw2_multiply(pen->matrix, place(emitter, particle, age,
                                                     mix(emitter->size, emitter->size_end, lived)));
        tw2_draw(&own, (tkw_colour){
                           tint.r * mix(from.r, to.r, lived), tint.g * mix(from.g, to.g, lived),
                           tint.b * mix(from.b, to.b, lived), tint.a * mix(from.a, to.a, lived)});
    }
}
