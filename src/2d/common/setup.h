/* Adding the library's systems to a world. A function that takes a setup adds its systems to the
 * phase and clock of `where`. It returns false on failure, which has been logged. */
#ifndef TW_2D_SETUP_H
#define TW_2D_SETUP_H

#include <tickwork/2d.h>

/* The systems that one tkw_2d_add has added, which it removes if a later one fails. */
typedef struct tw2_setup {
    tkw_world *world;
    tkw_2d_desc where;
    tkw_phase_desc phase;
    tkw_system added[48];
    int count;
    tkw_status status;
} tw2_setup;

/* Gives the system the setup's phase and clock, unless it names a phase. */
bool tw2_add_system(tw2_setup *setup, tkw_system_desc desc);

/* Adds a shared system, and its twin named `twin`, which does the same for local entities. */
bool tw2_add_twins(tw2_setup *setup, tkw_system_desc desc, const char *twin);

/* A system's descriptor, changed so that it runs on local entities and no others. */
tkw_system_desc tw2_twin_of(tkw_system_desc desc, const char *name);

#endif
