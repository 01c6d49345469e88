/* An ensemble's journal: a heading, and then a record for each run that has succeeded. Records are
 * of one size and each has a checksum, so a torn or damaged one costs only its own run.
 * See docs/formats.md. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "mpi/board.h"
#include "mpi/failure.h"

enum { JOURNAL_VERSION = 1 };

static const char journal_magic[8] = "\x89TKJ\r\n\x1a\n";

typedef struct journal_heading {
    char magic[8];
    uint64_t version, fingerprint;
} journal_heading;

static tkw_status check_journal(const twm_board *board, twm_span *in, tkw_error *error)
{
    const char *path = board->desc->journal;
    journal_heading heading;
    if (!twm_take(in, &heading, sizeof heading) ||
        memcmp(heading.magic, journal_magic, sizeof journal_magic) != 0)
        return twm_fail(error, TKW_ERROR_DATA, "%.400s: it is not a journal; name another file",
                        path);
    if (heading.version > JOURNAL_VERSION)
        return twm_fail(error, TKW_ERROR_VERSION,
                        "%.400s: the journal is of format %" PRIu64
                        ", and this Tickwork reads up to %d; use a newer one",
                        path, heading.version, JOURNAL_VERSION);
    if (heading.fingerprint != board->fingerprint)
        return twm_fail(error, TKW_ERROR_DATA,
                        "%.400s: the journal is of another model, save, seeds, parameters or type "
                        "of result; name another file, or remove it to begin again",
                        path);
    return TKW_OK;
}

/* Copies the records that are sound to `kept`. */
static void take_records(twm_board *board, twm_span in, twm_bytes *kept)
{
    const size_t result = board->desc->result_type->size, size = result + 2 * sizeof(uint64_t);
    for (const unsigned char *record; (record = twm_take(&in, NULL, size));) {
        uint64_t index;
        memcpy(&index, record, sizeof index);
        if (!twm_is_sealed(record, size) || index >= board->runs || board->done[index]) continue;
        memcpy(board->results + index * result, record + sizeof index, result);
        board->done[index] = true;
        board->finished = ++board->resumed;
        twm_put(kept, record, size);
    }
}

static tkw_status read_journal(twm_board *board, twm_bytes *file, twm_bytes *kept, tkw_error *error)
{
    const char *path = board->desc->journal;
    const int cause = twm_read_file(path, file);
    if (cause != ENOENT && twm_fail_file(error, path, "read", cause)) return error->status;
    twm_span in = {file->at, file->size};
    if (in.left && check_journal(board, &in, error)) return error->status;
    twm_put(kept, journal_magic, sizeof journal_magic);
    twm_put_u64(kept, JOURNAL_VERSION);
    twm_put_u64(kept, board->fingerprint);
    take_records(board, in, kept);
    return kept->size == file->size
               ? TKW_OK
               : twm_fail_file(error, path, "write", tkw_file_replace(path, kept->at, kept->size));
}

tkw_status twm_open_journal(twm_board *board, tkw_error *error)
{
    twm_bytes file = {0}, kept = {0};
    if (!read_journal(board, &file, &kept, error) &&
        !twm_open_attempts(board, file.size > 0, error)) {
        board->journal = fopen(board->desc->journal, "ab");
        if (!board->journal) twm_fail_file(error, board->desc->journal, "write", errno);
    }
    free(file.at);
    free(kept.at);
    return error->status;
}

/* After a failure no more is written, as a part of a record would put the rest out of step. */
void twm_note_in_journal(twm_board *board, uint64_t index)
{
    if (!board->journal || board->error.status) return;
    const size_t size = board->desc->result_type->size;
    twm_bytes record = {0};
    twm_put_u64(&record, index);
    twm_put(&record, board->results + index * size, size);
    twm_seal(&record, 0);
    if (fwrite(record.at, record.size, 1, board->journal) != 1 || fflush(board->journal))
        twm_fail_file(&board->error, board->desc->journal, "write", errno ? errno : EIO);
    free(record.at);
}

void twm_close_journal(twm_board *board)
{
    if (board->journal && fclose(board->journal))
        twm_fail_file(&board->error, board->desc->journal, "write", errno ? errno : EIO);
    board->journal = NULL;
    twm_close_attempts(board);
}
