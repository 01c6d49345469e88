/* A number of any of the kinds that a field can have, held without loss. */
#ifndef TW_WORLD_NUMBER_H
#define TW_WORLD_NUMBER_H

#include <tickwork/type.h>

typedef struct tw_number {
    bool is_real;
    double real;
    bool negative;
    uint64_t magnitude;
} tw_number;

/* `kind` is from TKW_KIND_BOOL to TKW_KIND_F64. The bytes need no alignment. */
tw_number tw_read_number(tkw_kind kind, const void *from);

/* False, and writes nothing, unless the kind holds it exactly. */
bool tw_write_number(tkw_kind kind, void *to, tw_number number);

tw_number tw_whole_number(int64_t value);
double tw_number_to_double(tw_number number);

/* The first of an enum's constants with this value, or NULL. */
const tkw_constant *tw_constant_for(const tkw_type *type, tw_number number);

#endif
