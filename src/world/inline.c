/* The one outside definition of each of the public headers' inline functions, for the calls that a
 * compiler does not inline. */
#include <tickwork/tickwork.h>

#ifdef TKW_INLINE_IS_EXTERNAL_
/* NOLINTBEGIN(readability-redundant-declaration) */
TKW_API uint64_t tkw_key_(const tkw_type *type, const char *name, size_t length);
TKW_API const tkw_front_ *tkw_front_of_(const tkw_world *world);
TKW_API size_t tkw_shortcut_index_(const void *type);
TKW_API const tkw_gate_ *tkw_gate_of_(const tkw_front_ *front, const void *type);
TKW_API uint64_t tkw_bits_of_(const void *handle_or_record);
TKW_API tkw_entity tkw_handle_(const tkw_front_ *front, uint64_t index);
TKW_API bool tkw_find_in_arrays_(const tkw_front_ *front, const tkw_arrays_ *arrays, uint64_t key,
                                 uint64_t handle, size_t stride, bool writes, void **value);
TKW_API void *tkw_find_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                              const tkw_type *type, bool writes);
TKW_API void *tkw_get_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                             const tkw_type *type);
TKW_API const void *tkw_peek_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                                    const tkw_type *type);
TKW_API void *tkw_lookup_get_(const tkw_lookup *lookup, tkw_entity entity, const tkw_type *type,
                              bool writes);
TKW_API bool tkw_next_(tkw_iter *iter);
/* NOLINTEND(readability-redundant-declaration) */
#endif
