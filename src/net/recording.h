/* A recording is a save, and the confirmed frames from there on. docs/protocol.md has its layout.
 */
#ifndef TWN_RECORDING_H
#define TWN_RECORDING_H

#include <tickwork/net.h>

#include "base/memory.h"

#define TWN_RECORDING_MAGIC "\x89TKN\r\n\x1a\n"

enum {
    TWN_RECORDING_VERSION = 1,
    TWN_RECORDING_MAGIC_SIZE = 8,
    TWN_CHECKSUM_SIZE = 32,
    TWN_LARGEST_RECORDING = 1 << 30,
    TWN_MOST_UNRECORDED = 128 /* frames that wait, between updates, to be written as one run */
};

typedef struct twn_recording {
    tw_bytes bytes;
    uint32_t last; /* the step of its last frame */
    bool begun;
    tkw_status stopped; /* why it takes no more frames */
} twn_recording;

/* Does nothing unless the session has .record. The save is of the timeline's step. */
void twn_begin_recording(tkw_session *session, const void *save, size_t size);

/* After each update. */
void twn_go_on_recording(tkw_session *session);

void twn_checksum(unsigned char sum[TWN_CHECKSUM_SIZE], const void *bytes, size_t size);

#endif
