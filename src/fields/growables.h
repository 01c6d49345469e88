/* Where a type's strings and growable arrays lie, for looking at many of its values. */
#ifndef TW_FIELDS_GROWABLES_H
#define TW_FIELDS_GROWABLES_H

#include "fields/describe.h"

enum { TW_MOST_GROWABLES = 16 };

typedef struct tw_growables {
    const tkw_type *type;
    uint32_t count; /* if it is over TW_MOST_GROWABLES, .at does not have them all */
    struct {
        size_t offset;
        size_t item_size;    /* zero for a string */
    } at[TW_MOST_GROWABLES]; /* in order of offset */
} tw_growables;

void tw_list_growables(tw_growables *list, const tkw_type *type);

/* False if every array of the value is empty. Strings do not count. */
bool tw_may_have_items(const tw_growables *list, const void *value);

#endif
