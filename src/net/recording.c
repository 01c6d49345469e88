#include "net/recording.h"

#include <errno.h>
#include <sodium.h>

#include "net/manifest.h"
#include "net/session.h"

void twn_checksum(unsigned char sum[TWN_CHECKSUM_SIZE], const void *bytes, size_t size)
{
    crypto_generichash(sum, TWN_CHECKSUM_SIZE, bytes, size, NULL, 0);
}

/* It leaves room for the checksum, so that a recording can always be saved. */
static bool append(tkw_session *session, const void *bytes, size_t size)
{
    twn_recording *recording = &session->recording;
    const uint64_t total = (uint64_t)recording->bytes.count + size + TWN_CHECKSUM_SIZE;
    if (!recording->stopped && total > TWN_LARGEST_RECORDING) recording->stopped = TKW_ERROR_LIMIT;
    if (!recording->stopped && !TW_RESERVE(session->allocator, recording->bytes, (size_t)total))
        recording->stopped = TKW_ERROR_MEMORY;
    if (recording->stopped) return false;
    memcpy(recording->bytes.at + recording->bytes.count, bytes, size);
    recording->bytes.count += (uint32_t)size;
    return true;
}

void twn_begin_recording(tkw_session *session, const void *save, size_t size)
{
    twn_recording *recording = &session->recording;
    if (!session->desc.record) return;
    tw_bytes layout = {0};
    if (!twn_write_layout(session->allocator, session->input.type, &layout))
        recording->stopped = TKW_ERROR_MEMORY;
    twn_message head = {0};
    twn_put_bytes(&head, TWN_RECORDING_MAGIC, TWN_RECORDING_MAGIC_SIZE);
    twn_put(&head, TWN_RECORDING_VERSION, 4);
    twn_put(&head, session->timeline.unchecked ? 0 : TKW_HASH_VERSION, 4);
    twn_put(&head, (uint64_t)session->desc.delta, 8);
    twn_put(&head, session->frames.players, 1);
    twn_put(&head, recording->last = session->timeline.step, 4);
    twn_put(&head, layout.count, 4);
    twn_put(&head, size, 4);
    recording->begun = append(session, head.bytes, head.size) &&
                       append(session, layout.at, layout.count) && append(session, save, size);
    TW_RELEASE(session->allocator, layout);
}

static void record_frames(tkw_session *session)
{
    twn_recording *recording = &session->recording;
    while (recording->begun && !recording->stopped &&
           recording->last < session->timeline.confirmed) {
        twn_message run = {0};
        const uint32_t next = twn_put_frames(&run, &session->frames, recording->last + 1,
                                             session->timeline.confirmed);
        if (append(session, run.bytes, run.size)) recording->last = next - 1;
    }
}

void twn_go_on_recording(tkw_session *session)
{
    if (session->timeline.confirmed - session->recording.last >= TWN_MOST_UNRECORDED)
        record_frames(session);
}

static tkw_status save_recording(tkw_session *session, const char *path, tkw_error *error)
{
    const twn_recording *recording = &session->recording;
    if (!path || !session->desc.record)
        return twn_explain(error, TKW_ERROR_ARGUMENT,
                           "tkw_session_save_recording: give a path, and a session with .record");
    record_frames(session);
    const char *cause = recording->stopped == TKW_ERROR_LIMIT ? "it has reached 1 GiB"
                        : recording->stopped                  ? "memory has run out"
                                                              : "the session has not been joined";
    if (!recording->begun)
        return twn_explain(error, recording->stopped ? recording->stopped : TKW_ERROR_MISSING,
                           "%.400s: there is no recording, as %s", path, cause);
    const tw_bytes *bytes = &recording->bytes;
    twn_checksum(bytes->at + bytes->count, bytes->at, bytes->count);
    const int failure = tkw_file_replace(path, bytes->at, bytes->count + TWN_CHECKSUM_SIZE);
    if (failure)
        return twn_explain(error, failure == ENOMEM ? TKW_ERROR_MEMORY : TKW_ERROR_FILE,
                           "%.400s: cannot write it: %s", path, strerror(failure));
    if (!recording->stopped) return TKW_OK;
    return twn_explain(error, recording->stopped,
                       "%.400s: it is written, but ends after %u steps of the session, as %s", path,
                       (unsigned)recording->last, cause);
}

tkw_status tkw_session_save_recording(tkw_session *session, const char *path, tkw_error *error)
{
    tkw_error failure = {.status = TKW_ERROR_ARGUMENT, .message = "the session is NULL"};
    if (session && tkw_refuse_in_batch(session->world, "tkw_session_save_recording"))
        twn_explain(&failure, TKW_ERROR_BUSY, "tkw_session_save_recording: refused in a batch");
    else if (session && !save_recording(session, path, &failure))
        failure = (tkw_error){0};
    else if (session && !error)
        tkw_report(session->world, failure.status, failure.message);
    if (error) *error = failure;
    return failure.status;
}
