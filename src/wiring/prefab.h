/* Prefabs. */
#ifndef TW_WIRING_PREFAB_H
#define TW_WIRING_PREFAB_H

#include "wiring/wiring.h"

void tw_prefabs_release(tkw_world *world);

#endif
