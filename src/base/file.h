/* Reading a whole file. <tickwork/module.h> has the public calls. */
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include <tickwork/module.h>

#include "base/memory.h"

/* tkw_file_read, into an array that the caller frees with TW_RELEASE, unless this fails. */
int tw_file_read(const char *path, size_t limit, const tkw_allocator *allocator, tw_bytes *bytes);

#endif
