/* Checks of snapshots and hashes, which go by marks, against copies of all of `world`. */
#ifndef SUPPORT_ORACLE_H
#define SUPPORT_ORACLE_H

#include "support/fixture.h"

/* What tkw_hash should be. It neither reads the marks nor clears them. */
uint64_t full_hash(const tkw_world *of);

/* A save that owes nothing to the marks or to the world's allocator. Give it to tkw_buffer_free. */
tkw_buffer full_copy(void);

/* Fails unless the snapshot, or else the world as it is now, saves these bytes. */
void assert_snapshot_saves(const tkw_snapshot *snapshot, const tkw_buffer *expected);
void assert_world_saves(const tkw_buffer *expected);

/* Fails unless tkw_hash is the hash of every byte of the world. */
void assert_hash_is_exact(void);

/* Fails unless the snapshot hashes and saves as the world does now. */
void assert_is_of_now(const tkw_snapshot *snapshot);

#endif
