/* Destroying what cannot outlive an entity: its children, and the holders of DESTROY links to it.
 */
#ifndef TW_RELATIONS_CASCADE_H
#define TW_RELATIONS_CASCADE_H

#include "relations/relation.h"

void tw_destroy_dependents(tkw_world *world, tkw_entity root);

#endif
