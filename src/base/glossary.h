/* Names by their hashes. State holds only the hash of a registered name, and a save needs the text.
 */
#ifndef TW_BASE_GLOSSARY_H
#define TW_BASE_GLOSSARY_H

#include "base/map.h"

/* All zero is an empty one. */
typedef struct tw_glossary {
    tw_bytes text; /* each name, and a zero */
    tw_map places;
    uint64_t version;          /* rises when a name comes or goes */
    uint64_t prunes;           /* rises when one goes */
    struct tw_glossary *older; /* in an image: the names before these, which a search covers */
} tw_glossary;

/* A name that is there already is no failure. False if memory runs out. */
bool tw_glossary_add(tw_glossary *glossary, const tkw_allocator *allocator, const char *name);

/* The same for a name that lasts only as long as each prune finds it marked. */
bool tw_glossary_add_for_now(tw_glossary *glossary, const tkw_allocator *allocator,
                             const char *name);

/* Keeps a name through the next prune. One that is not there is ignored. */
void tw_glossary_mark(const tw_glossary *glossary, uint64_t hash);

/* Takes out the names that were added for now and are not marked. `dropped`, unless it is NULL, is
 * told of each. */
void tw_glossary_prune(tw_glossary *glossary, void (*dropped)(uint64_t hash, void *data),
                       void *data);

/* NULL if there is none. It holds until the glossary changes. */
const char *tw_glossary_find(const tw_glossary *glossary, uint64_t hash);

/* Gives an empty one the names from a place in another's text on. False if memory runs out. */
bool tw_glossary_copy_from(tw_glossary *to, const tw_glossary *from, uint32_t place,
                           const tkw_allocator *allocator);
void tw_glossary_release(tw_glossary *glossary, const tkw_allocator *allocator);

#endif
