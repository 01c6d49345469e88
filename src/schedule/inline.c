/* As world/inline.c, for the inline functions of batches. */
#include <tickwork/batch.h>

#ifdef TKW_INLINE_IS_EXTERNAL_
/* NOLINTBEGIN(readability-redundant-declaration) */
TKW_API void *tkw_access_(uint64_t key, tkw_batch *batch, const tkw_type *type, bool writes);
TKW_API void *tkw_write_values_(uint64_t key, tkw_batch *batch, const tkw_type *type);
TKW_API const void *tkw_read_values_(uint64_t key, tkw_batch *batch, const tkw_type *type);
TKW_API tkw_entity tkw_batch_entity_(tkw_batch *batch, int index);
/* NOLINTEND(readability-redundant-declaration) */
#endif
