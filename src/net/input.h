/* A player's input as it travels: its fields side by side, with no padding. */
#ifndef TWN_INPUT_H
#define TWN_INPUT_H

#include <tickwork/net.h>

/* Room for the struct itself. */
typedef struct twn_value {
    _Alignas(64) unsigned char bytes[256];
} twn_value;

typedef struct twn_input {
    const tkw_type *type;
    size_t size; /* when it is packed */
    size_t field_count;
    tkw_field fields[TKW_MAX_INPUT]; /* with offsets from the start of the whole value */
    unsigned char defaults[TKW_MAX_INPUT];
} twn_input;

/* Returns NULL, or words that say why the type cannot serve. */
const char *twn_describe_input(twn_input *input, const tkw_type *type);

void twn_pack_input(const twn_input *input, const void *value, unsigned char *packed);

/* Any bytes give a value that is safe to use, and the same one on every peer. */
void twn_unpack_input(const twn_input *input, const unsigned char *packed, twn_value *value);

#endif
