/* Reading a whole file, and replacing one safely. Paths are UTF-8. These are exported for the
 * optional libraries, and are not API. Both return zero, or a value of errno. */
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include "base/memory.h"

/* EFBIG past `limit` bytes, and ENOMEM if the allocator refuses. A zero follows the bytes. The
 * caller frees `bytes`, with TW_RELEASE or as a block of .room bytes, unless this fails. */
TKW_API int tkw_file_read_(const char *path, size_t limit, const tkw_allocator *allocator,
                           tw_bytes *bytes);

/* Writes beside the target, flushes to the disk, and renames. So after a failure or a crash the
 * old file is whole. A symbolic link is followed, and a file's permissions are kept. What is not a
 * regular file, such as a pipe, is written directly. */
TKW_API int tkw_file_replace_(const char *path, const void *bytes, size_t size);

#endif
