/* How often each run has been begun without ending, which tells of one that ends the whole job.
 * The counts are in a file beside the journal: a heading, and then a byte for each run, which is
 * changed in place. See docs/formats.md. */
#include <errno.h>
#include <stdlib.h>

#include "mpi/board.h"
#include "mpi/failure.h"

typedef struct attempts_heading {
    char magic[8];
    uint64_t fingerprint;
} attempts_heading;

static const char attempts_magic[8] = "\x89TKA\r\n\x1a\n";

static void take_counts(twm_board *board, twm_span in)
{
    attempts_heading heading;
    if (!twm_take(&in, &heading, sizeof heading) || heading.fingerprint != board->fingerprint)
        return;
    for (size_t i = 0; i < TW_MIN(in.left, board->runs); i++)
        board->attempts[i] = board->done[i] ? 0 : (uint8_t)TW_MIN(in.at[i], TWM_GIVEN_UP);
}

static tkw_status read_attempts(twm_board *board, bool resumes, twm_bytes *file, tkw_error *error)
{
    const char *path = board->attempts_path;
    const int cause = twm_read_file(path, file);
    if (cause != ENOENT && twm_fail_file(error, path, "read", cause)) return error->status;
    if (file->size &&
        memcmp(file->at, attempts_magic, TW_MIN(file->size, sizeof attempts_magic)) != 0)
        return twm_fail(
            error, TKW_ERROR_DATA,
            "%.400s: the journal needs this name; move the file, or name another journal", path);
    if (resumes) take_counts(board, (twm_span){file->at, file->size});
    file->size = 0;
    twm_put(file, attempts_magic, sizeof attempts_magic);
    twm_put_u64(file, board->fingerprint);
    twm_put(file, board->attempts, board->runs);
    return twm_fail_file(error, path, "write", tkw_file_replace(path, file->at, file->size));
}

tkw_status twm_open_attempts(twm_board *board, bool resumes, tkw_error *error)
{
    const size_t size = strlen(board->desc->journal) + sizeof ".attempts";
    board->attempts_path = twm_allocate(size, 1);
    (void)snprintf(board->attempts_path, size, "%s.attempts", board->desc->journal);
    twm_bytes file = {0};
    if (!read_attempts(board, resumes, &file, error)) {
        board->attempts_file = fopen(board->attempts_path, "r+b");
        if (!board->attempts_file) twm_fail_file(error, board->attempts_path, "write", errno);
    }
    free(file.at);
    return error->status;
}

void twm_set_attempts(twm_board *board, uint64_t index, int count)
{
    FILE *file = board->attempts_file;
    board->attempts[index] = (uint8_t)count;
    if (file && (fseek(file, (long)(sizeof(attempts_heading) + index), SEEK_SET) ||
                 fputc(count, file) == EOF || fflush(file)))
        twm_fail_file(&board->error, board->attempts_path, "write", errno ? errno : EIO);
}

/* The file stays while it keeps some run from being tried again. */
void twm_close_attempts(twm_board *board)
{
    if (board->attempts_file) {
        (void)fclose(board->attempts_file); /* each byte has been flushed */
        if (!memchr(board->attempts, TWM_GIVEN_UP, board->runs)) (void)remove(board->attempts_path);
    }
    free(board->attempts_path);
    board->attempts_file = NULL;
    board->attempts_path = NULL;
}
