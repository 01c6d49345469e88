/* Earlier poses, for drawing a moment between two steps. They are a cache: after a restore or a
 * load there are none, and the world is drawn as it is. */
#ifndef TW_2D_BLEND_H
#define TW_2D_BLEND_H

#include <tickwork/2d.h>

typedef struct tw2_poses tw2_poses;

/* Chooses the moment to draw. NULL if that is now. */
tw2_poses *tw2_blend_begin(tkw_world *world, float lag);

/* Takes a transform back to that moment. It suits a tw2_placer. */
void tw2_blend_pose(tkw_entity entity, tkw_transform2d *transform, void *poses);

/* How many of the emitter's seconds ago that moment was. */
float tw2_blend_emitter(const tw2_poses *poses, tkw_entity entity, const tkw_emitter2d *emitter);

#endif
