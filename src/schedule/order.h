/* The order in which systems run, and how they group into stages and passes. */
#ifndef TW_SCHEDULE_ORDER_H
#define TW_SCHEDULE_ORDER_H

#include "schedule/schedule.h"

/* Logs a cycle, or a constraint against the order of the phases. It leaves `order` alone. */
tkw_status tw_check_order(tkw_world *world);

/* Makes `order` anew. It needs no memory, and no system may be running. */
void tw_reorder(tkw_world *world);

#endif
