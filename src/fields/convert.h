/* Converting a value from one description of its type to another, field by field. */
#ifndef TW_FIELDS_CONVERT_H
#define TW_FIELDS_CONVERT_H

#include "fields/describe.h"

typedef struct tw_conversion {
    const tkw_allocator *allocator; /* for what the new value owns */
    const tkw_allocator *scratch;
    bool verbatim; /* skipped fields are carried over */

    /* After a failure: where, and words that follow the field's name. With no type, a copy hook
     * failed. With no words, a .migrate did, or the old value's version is the higher. */
    const tkw_type *type;
    const tkw_field *field;
    const char *fault;
} tw_conversion;

/* Makes `to` a value of `type`, which is no tag. After a failure it owns nothing. */
tkw_status tw_convert(tw_conversion *job, const tkw_type *type, void *to, const tkw_old_value *old);

#endif
