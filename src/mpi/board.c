/* Sharing out the runs. A rank that comes free sends its report to rank 0, and gets the next index.
 * Rank 0 does runs too, so a second thread of it answers the others. */
#include "mpi/board.h"

#include <inttypes.h>
#include <stdlib.h>

enum { NANOSECONDS = 1000000000 };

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

static void end_run(twm_board *board, const twm_bytes *bytes)
{
    twm_report report;
    memcpy(&report, bytes->at, sizeof report);
    if (report.index == TWM_NO_RUN) return;
    take_report(board, bytes);
    twm_set_attempts(board, report.index, TWM_FRESH);
    if (report.index == board->retrying) board->retrying = TWM_NO_RUN;
}

/* Takes the first run that is left with so many attempts, or gives TWM_NO_RUN. */
static uint64_t take_run(twm_board *board, int attempts)
{
    size_t *next = &board->next[attempts];
    while (*next < board->runs && (board->done[*next] || board->attempts[*next] != attempts))
        ++*next;
    if (*next == board->runs) return TWM_NO_RUN;
    board->done[*next] = true;
    if (attempts < TWM_GIVEN_UP) twm_set_attempts(board, *next, attempts + 1);
    return *next;
}

/* While there is other work, the runs that were cut short go one at a time. So if one of them ends
 * the job again, the others do not become suspects with it. */
static uint64_t choose_run(twm_board *board)
{
    if (board->retrying == TWM_NO_RUN) {
        board->retrying = take_run(board, TWM_CUT_SHORT);
        if (board->retrying != TWM_NO_RUN) return board->retrying;
    }
    const uint64_t fresh = take_run(board, TWM_FRESH);
    return fresh != TWM_NO_RUN ? fresh : take_run(board, TWM_CUT_SHORT);
}

/* Takes a rank's report, and gives it its next run. */
static uint64_t trade(twm_board *board, const twm_bytes *report)
{
    tw_lock(&board->lock);
    end_run(board, report);
    const uint64_t index = choose_run(board);
    tw_unlock(&board->lock);
    return index;
}

static void serve_ranks(void *data)
{
    twm_board *board = data;
    twm_bytes bytes = {0};
    for (int working = tkw_mpi_ranks() - 1; working;) {
        const int rank = twm_serve(TWM_ENSEMBLE, &bytes);
        const uint64_t index = trade(board, &bytes);
        bytes.size = 0;
        twm_put_u64(&bytes, index);
        twm_answer(rank, TWM_ENSEMBLE, &bytes);
        working -= index == TWM_NO_RUN;
    }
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

static void report_given_up(twm_board *board)
{
    static const char message[] = "the job has ended three times during this run; to try it again, "
                                  "remove the journal's .attempts file";
    twm_bytes report = {0};
    for (uint64_t index; (index = take_run(board, TWM_GIVEN_UP)) != TWM_NO_RUN; report.size = 0) {
        twm_put(&report, &(twm_report){index, TKW_ERROR_LIMIT, sizeof message}, sizeof(twm_report));
        twm_put(&report, message, sizeof message);
        take_report(board, &report);
    }
    free(report.at);
}

/* Rank 0 does them once all other runs have ended. */
static void do_suspects(twm_board *board)
{
    twm_bytes report = {0};
    for (uint64_t index; (index = take_run(board, TWM_SUSPECT)) != TWM_NO_RUN;) {
        twm_play_run(board, index, &report);
        end_run(board, &report);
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
    board->retrying = TWM_NO_RUN;
    report_given_up(board);
    tw_thread server;
    if (tkw_mpi_ranks() == 1) {
        do_runs(board);
    } else if (twm_may_call_from_thread() && tw_thread_start(&server, serve_ranks, board)) {
        do_runs(board);
        tw_thread_join(&server);
    } else {
        serve_ranks(board);
    }
    do_suspects(board);
    show_progress(board, true);
    tw_mutex_release(&board->lock);
}
