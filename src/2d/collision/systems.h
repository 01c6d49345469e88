/* The systems that part solids, and find overlaps and contacts. */
#ifndef TW_2D_COLLISION_SYSTEMS_H
#define TW_2D_COLLISION_SYSTEMS_H

#include "2d/common/setup.h"

#define TW2_SOLIDS_SYSTEM "tkw.Solids2D"
#define TW2_OVERLAPS_SYSTEM "tkw.Overlaps2D"

bool tw2_add_solids(tw2_setup *setup);
bool tw2_add_overlaps(tw2_setup *setup);

/* It adds the system for overlaps too, if the world lacks that. */
bool tw2_add_contacts(tw2_setup *setup);

#endif
