/* The names in a save that the program lacks, gathered so that one message can list them. */
#ifndef TW_STATE_UNKNOWNS_H
#define TW_STATE_UNKNOWNS_H

#include "world/world.h"

typedef struct tw_unknowns {
    tw_map noted;
    char text[sizeof((tkw_error *)0)->message];
    size_t length, room;
    uint32_t listed;  /* how many the text has room for */
    const char *kind; /* of the last that was listed */
    const char *remedy;
} tw_unknowns;

/* Release .noted afterwards. */
void tw_unknowns_init(tw_unknowns *unknowns, const tkw_world *world);

/* `kind` and `remedy` are static. False if memory runs out. */
bool tw_note_unknown(tw_unknowns *unknowns, const tkw_allocator *allocator, const char *kind,
                     const char *name, const char *remedy);

/* Logs them as TKW_ERROR_NAME, if there are any. */
tkw_status tw_fail_unknowns(tkw_world *world, const tw_unknowns *unknowns);

#endif
