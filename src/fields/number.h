/* What the library itself needs of numbers, beside <tickwork/field.h>. */
#ifndef TW_FIELDS_NUMBER_H
#define TW_FIELDS_NUMBER_H

#include <tickwork/field.h>

tkw_number tw_whole_number(int64_t value);

/* The first of an enum's constants with this value, or NULL. */
const tkw_constant *tw_constant_for(const tkw_type *type, tkw_number number);

#endif
