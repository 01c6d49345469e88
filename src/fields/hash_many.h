/* Hashing up to 64 values of one type at a time. Like tw_hash_value, it leaves out padding and
 * skipped fields, and takes all NaNs as one. */
#ifndef TW_FIELDS_HASH_MANY_H
#define TW_FIELDS_HASH_MANY_H

#include "fields/describe.h"

enum { TW_MOST_HASHED = 64 };

/* Values that lie side by side, from `first`; or if that is NULL, wherever `each` says. Either way
 * they give the same hash. */
uint64_t tw_hash_many(const tw_definition *definition, const void *first, const void *const *each,
                      uint32_t count);

/* The same for values that own memory, and whose growable fields only `hasher` can read. */
typedef uint64_t tw_field_hasher(uint64_t hash, const tkw_field *field, const void *bytes);
uint64_t tw_hash_many_with(tw_field_hasher *hasher, const tkw_type *type, const void *first,
                           uint32_t count);

#endif
