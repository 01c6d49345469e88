/* What a world is waiting for. */
#ifndef TW_ASSEMBLY_DUE_H
#define TW_ASSEMBLY_DUE_H

#include "schedule/schedule.h"

/* Whether any system or action that can run wants every step. */
bool tw_wants_every_step(tkw_world *world);

#endif
