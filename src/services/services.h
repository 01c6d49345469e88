/* What names and services keep in a world. Their simulation state lies in hidden components and
 * parts; this is only the way to it. */
#ifndef TW_SERVICES_SERVICES_H
#define TW_SERVICES_SERVICES_H

#include "state/image.h"
#include "world/keeper.h"

typedef struct tw_services {
    tw_store *names;
    tw_map named[2];         /* a name's hash to its entity */
    uint32_t names_expected; /* by the restore that is being planned */

    tw_map services;
    TW_ROSTER(struct tw_service) service_list; /* with those that have been removed in this step */
    TW_ARRAY(tw_ranked) removed;               /* by .serial; it has room for them all */
    uint64_t last_serial;
} tw_services;

extern const tw_module tw_name_module, tw_service_module;

#endif
