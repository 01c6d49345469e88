/* What the rest of this folder needs of emitters. */
#ifndef TW_2D_PARTICLES_H
#define TW_2D_PARTICLES_H

#include <tickwork/2d.h>

static inline bool tw2_has_local_emitters(const tkw_world *world)
{
    return tkw_type_is_local(world, TKW_TYPE_OF(tkw_emitter2d));
}

/* Keeps the entity's emitter, if it has one, from spreading particles along a jump. */
void tw2_break_stream(tkw_world *world, tkw_entity entity);

#endif
