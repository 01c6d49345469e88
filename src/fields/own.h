/* Values that own memory: through growable fields, or through copy and drop hooks. */
#ifndef TW_FIELDS_OWN_H
#define TW_FIELDS_OWN_H

#include "fields/describe.h"

bool tw_type_owns(const tkw_type *type);
bool tw_has_copy_hook(const tkw_type *type);

/* Whether a copy of one value would do for the other, padding and skipped fields too. That can
 * never be known of a type with a copy hook, so do not ask. */
bool tw_same_value(const tkw_type *type, const void *a, const void *b);

/* Makes `to` a copy of `from`, or with NULL of the defaults, that has memory of its own. After a
 * failure it owns nothing. Nothing is logged. */
tkw_status tw_own_copy(const tkw_allocator *allocator, const tkw_type *type, void *to,
                       const void *from);
void tw_own_drop(const tkw_allocator *allocator, const tkw_type *type, void *value);

/* Gives an array a new block with room for `room` items, and copies the first `kept` into it. The
 * old block is the caller's to free. False if memory runs out. */
bool tw_rehouse_items(const tkw_allocator *allocator, tw_growable *array, size_t item_size,
                      size_t kept, size_t room);
void tw_free_items(const tkw_allocator *allocator, tw_growable array, size_t item_size);

/* Writes a string's header, with a copy of the text. False if memory runs out. */
bool tw_own_text(const tkw_allocator *allocator, void *header, const char *text);

#endif
