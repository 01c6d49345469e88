/* A *manifest* says what a program simulates, so that a host can refuse a guest that would not stay
 * in step. It is a list of texts, each ended by a zero: a subject, what there is to say of it, the
 * next subject, and so on. */
#ifndef TWN_MANIFEST_H
#define TWN_MANIFEST_H

#include <tickwork/net.h>

#include "base/memory.h"
#include "net/wire.h"

enum { TWN_LARGEST_MANIFEST = 512 << 10 };

/* These return false if memory runs out. */
bool twn_write_manifest(tkw_world *world, const tkw_type *input, const char *version,
                        tw_bytes *manifest);
bool twn_write_layout(const tkw_allocator *allocator, const tkw_type *type, tw_bytes *text);

/* Whether two programs can play together. If not, `difference` says why. */
bool twn_manifests_agree(const tw_bytes *hosts, const tw_bytes *guests,
                         char difference[TWN_TEXT_SIZE]);

#endif
