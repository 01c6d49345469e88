/* Plain values, whose bytes mean the same in any world and on any rank. */
#ifndef TWM_PLAIN_H
#define TWM_PLAIN_H

#include <tickwork/tickwork.h>

/* Refuses a type that is faulty or not plain. `role` is as ".events". */
tkw_status twm_check_plain(const tkw_type *type, const char *role, tkw_error *error);

static inline const char *twm_name_of(const tkw_type *type)
{
    return type->name ? type->name : type->c_name;
}

/* Folds a type's name, version and layout into a hash. NULL is allowed. */
uint64_t twm_hash_type(uint64_t hash, const tkw_type *type);

/* Copies a value onto zeros, without its padding or what follows the end of a string. So equal
 * values give equal bytes. NULL is the type's defaults. */
void twm_copy_plain(void *to, const tkw_type *type, const void *value);

#endif
