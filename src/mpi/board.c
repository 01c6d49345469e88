/* Sharing out the runs. A rank that comes free sends its report to rank 0, and gets the next index.
 * Rank 0 does runs too, so a second thread of it answers the others. */
#include "mpi/board.h"

#include <inttypes.h>
#include <stdlib.h>

/* MPI's own wait would spin, on the core that rank 0 does its runs on. */
enum { NAP_NANOSECONDS = 200000, NANOSECONDS = 1000000000 };

/* The line is written over itself, once a second. */
static void show_progress(twm_board *board, bool last)
{
    const uint64_t now = tw_nanoseconds();
    if (board->desc->quiet || (!last && now - board->last_shown < NANOSECONDS)) return;
    board->last_shown = now;
    const double seconds = (double)(now - board->began) / NANOSECONDS;
    const double left = last ? 0
                             : seconds * (double)(board->runs - board->finished) /
                                   (double)(board->finished - board->resumed);
    (void)fprintf(stderr, "\r%zu of %zu runs, %zu failed, %.0f s %-12s%s", board->finished,
                  board->runs, board->failed, last ? seconds : left, last ? "in all" : "left",
                  last ? "\n" : "");
    (void)fflush(stderr);
}

static void take_report(twm_board *board, const twm_bytes *bytes)
{
    twm_report report;
    memcpy(&report, bytes->at, sizeof report);
    if (report.index == TWM_NO_RUN) return;
    const unsigned char *body = bytes->at + sizeof report;
    board->finished++;
    if (report.status) {
        board->failed++;
        twm_put(&board->failures, bytes->at, bytes->size);
        if (!board->desc->quiet)
            (void)fprintf(stderr, "\rtickwork: run %" PRIu64 " failed: %-24s\n", report.index,
                          (const char *)body);
    } else {
        memcpy(board->results + report.index * report.size, body, report.size);
        twm_note_in_journal(board, report.index);
    }
    show_progress(board, false);
}

/* Takes a rank's report, and gives it its next run. */
static uint64_t trade(twm_board *board, const twm_bytes *report)
{
    tw_lock(&board->lock);
    take_report(board, report);
    while (board->next < board->runs && board->done[board->next])
        board->next++;
    const uint64_t index = board->next < board->runs ? board->next++ : TWM_NO_RUN;
    tw_unlock(&board->lock);
    return index;
}

static void serve_ranks(void *data)
{
    twm_board *board = data;
    twm_bytes bytes = {0};
    tw_signal never;
    tw_signal_init(&never);
    for (int working = tkw_mpi_ranks() - 1; working;) {
        tw_lock(&board->lock);
        while (!twm_has_message(TWM_ENSEMBLE))
            tw_signal_wait_for(&never, &board->lock, NAP_NANOSECONDS);
        tw_unlock(&board->lock);
        const int rank = twm_receive(TWM_ANY_RANK, TWM_ENSEMBLE, &bytes);
        const uint64_t index = trade(board, &bytes);
        bytes.size = 0;
        twm_put_u64(&bytes, index);
        twm_send(rank, TWM_ENSEMBLE, &bytes);
        working -= index == TWM_NO_RUN;
    }
    tw_signal_release(&never);
    free(bytes.at);
}

static uint64_t trade_with_rank_0(twm_bytes *report)
{
    uint64_t index;
    twm_send(0, TWM_ENSEMBLE, report);
    twm_receive(0, TWM_ENSEMBLE, report);
    memcpy(&index, report->at, sizeof index);
    return index;
}

static void do_runs(twm_board *board)
{
    twm_bytes report = {0};
    twm_put(&report, &(twm_report){.index = TWM_NO_RUN}, sizeof(twm_report));
    for (;;) {
        const uint64_t index = tkw_mpi_rank() ? trade_with_rank_0(&report) : trade(board, &report);
        if (index == TWM_NO_RUN) break;
        twm_play_run(board, index, &report);
    }
    free(report.at);
}

void twm_share_runs(twm_board *board)
{
    if (tkw_mpi_rank()) {
        do_runs(board);
        return;
    }
    tw_mutex_init(&board->lock);
    board->began = board->last_shown = tw_nanoseconds();
    tw_thread server;
    if (tkw_mpi_ranks() == 1) {
        do_runs(board);
    } else if (twm_may_call_from_thread() && tw_thread_start(&server, serve_ranks, board)) {
        do_runs(board);
        tw_thread_join(&server);
    } else {
        serve_ranks(board);
    }
    show_progress(board, true);
    tw_mutex_release(&board->lock);
}
