/* Keeping a component's links, nodes and injected fields in step with its values. */
#ifndef TW_RELATIONS_LINKS_H
#define TW_RELATIONS_LINKS_H

#include "relations/relation.h"

/* The relation of a link field, or with `node` of a node field. It is NULL if the type is not
 * registered, which is no failure. Another kind of field is logged. */
tkw_status tw_relation_of(tkw_world *world, const char *call, tkw_key key, bool node,
                          tw_relation **relation);

#endif
