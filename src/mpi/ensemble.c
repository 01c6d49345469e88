/* An ensemble from its descriptor to its results. */
#include <stdlib.h>

#include "base/hash.h"
#include "mpi/board.h"
#include "mpi/failure.h"
#include "mpi/plain.h"

enum { MOST_RUNS = 100000000 };

static void check_table_type(const tkw_type *type, const char *role, tkw_error *error)
{
    if (!twm_check_plain(type, role, error) && !type->fields)
        twm_fail(error, TKW_ERROR_TYPE, "%s: %s needs TKW_FIELDS", role, twm_name_of(type));
}

static size_t sets_of(const tkw_ensemble_desc *desc)
{
    return desc->parameter_type ? desc->parameter_count : 1;
}

static tkw_status check_ensemble(const tkw_ensemble_desc *desc, tkw_error *error)
{
    if (!desc->run || !desc->result_type || !desc->parameter_type != !desc->parameters ||
        !desc->parameters != !desc->parameter_count)
        return twm_fail(error, TKW_ERROR_ARGUMENT,
                        "tkw_ensemble_play: give .run and .result_type, and all or none of "
                        ".parameter_type, .parameters and .parameter_count");
    if (desc->csv && ((desc->journal && strcmp(desc->csv, desc->journal) == 0) ||
                      (desc->save && strcmp(desc->csv, desc->save) == 0)))
        return twm_fail(error, TKW_ERROR_ARGUMENT,
                        "tkw_ensemble_play: .csv would replace the .journal or the .save");
    if (sets_of(desc) > MOST_RUNS / twm_seeds_of(desc))
        return twm_fail(error, TKW_ERROR_LIMIT,
                        "tkw_ensemble_play: an ensemble has at most %d runs", MOST_RUNS);
    if (desc->parameter_type) check_table_type(desc->parameter_type, ".parameter_type", error);
    check_table_type(desc->result_type, ".result_type", error);
    return error->status;
}

tkw_ensemble_run twm_describe_run(const tkw_ensemble_desc *desc, size_t index)
{
    const size_t seeds = twm_seeds_of(desc);
    const char *sets = desc->parameters;
    return (tkw_ensemble_run){.index = index,
                              .seed = desc->first_seed + index % seeds,
                              .parameters =
                                  sets ? sets + index / seeds * desc->parameter_type->size : NULL,
                              .user = desc->user};
}

static uint64_t fingerprint_of(const twm_board *board)
{
    const tkw_ensemble_desc *desc = board->desc;
    const tkw_type *type = desc->parameter_type;
    const uint64_t words[] = {
        tw_hash_name(desc->model ? desc->model : ""), board->runs, desc->first_seed,
        board->save.size ? tw_checksum(0, board->save.at, board->save.size) : 0};
    uint64_t hash = tw_hash_bytes(0, words, sizeof words);
    hash = twm_hash_type(twm_hash_type(hash, type), desc->result_type);
    twm_bytes value = {0};
    for (size_t i = 0; type && i < desc->parameter_count; i++) {
        value.size = 0;
        twm_copy_plain(twm_put(&value, NULL, type->size), type,
                       (const char *)desc->parameters + i * type->size);
        hash = tw_hash_bytes(hash, value.at, value.size);
    }
    free(value.at);
    return hash;
}

/* Collective. */
static tkw_status prepare_board(twm_board *board, tkw_error *error)
{
    const tkw_ensemble_desc *desc = board->desc;
    if (!check_ensemble(desc, error) && desc->result_type) {
        board->runs = sets_of(desc) * twm_seeds_of(desc);
        board->results = calloc(TW_MAX(board->runs, 1), desc->result_type->size);
        board->done = calloc(TW_MAX(board->runs, 1), sizeof(bool));
        board->attempts = calloc(TW_MAX(board->runs, 1), 1);
        if (!board->results || !board->done || !board->attempts)
            twm_fail(error, TKW_ERROR_MEMORY, "tkw_ensemble_play: out of memory for the results");
        if (desc->save && !tkw_mpi_rank())
            twm_fail_file(error, desc->save, "read", twm_read_file(desc->save, &board->save));
    }
    if (twm_agree(error)) return error->status;
    twm_broadcast_bytes(&board->save);
    board->fingerprint = fingerprint_of(board);
    if (!twm_is_unanimous(board->fingerprint))
        return twm_fail(error, TKW_ERROR_ARGUMENT,
                        "tkw_ensemble_play: the ranks differ in their parameters, seeds or types; "
                        "give them all the same");
    if (desc->journal && !tkw_mpi_rank()) twm_open_journal(board, error);
    return twm_agree(error);
}

static tkw_status play_world(const twm_board *board, const tkw_ensemble_run *run)
{
    const tkw_ensemble_desc *desc = board->desc;
    tkw_status status = tkw_seed(run->world, run->seed);
    if (!status && desc->set_up) status = desc->set_up(run);
    if (!status && desc->save) {
        const tkw_load_desc save = {.bytes = board->save.at, .size = board->save.size};
        status = tkw_load_with(run->world, &save, NULL);
        if (!status) status = tkw_seed(run->world, run->seed);
    }
    return status ? status : desc->run(run);
}

void twm_play_run(const twm_board *board, uint64_t index, twm_bytes *report)
{
    const tkw_type *type = board->desc->result_type;
    tkw_ensemble_run run = twm_describe_run(board->desc, (size_t)index);
    run.result = twm_allocate(1, type->size);
    twm_copy_plain(run.result, type, NULL);
    run.world = twm_world_new(&board->desc->world);
    const tkw_status status = run.world ? play_world(board, &run) : TKW_ERROR_MEMORY;
    const char *message = twm_heard(status);
    const twm_report heading = {index, status,
                                (uint32_t)(status ? strlen(message) + 1 : type->size)};
    report->size = 0;
    twm_put(report, &heading, sizeof heading);
    unsigned char *body = twm_put(report, status ? message : NULL, heading.size);
    if (!status) twm_copy_plain(body, type, run.result);
    tkw_world_free(run.world);
    free(run.result);
}

/* Collective. The outcomes and their messages are one block. */
static void hand_out_results(twm_board *board, tkw_ensemble *ensemble)
{
    const size_t runs = board->runs, size = runs * sizeof(tkw_ensemble_outcome);
    twm_broadcast(board->results, runs * board->desc->result_type->size);
    twm_broadcast(&board->resumed, sizeof board->resumed);
    twm_broadcast_bytes(&board->failures);
    *ensemble = (tkw_ensemble){.runs = runs,
                               .resumed = board->resumed,
                               .results = board->results,
                               .outcomes = twm_allocate(1, size + board->failures.size)};
    board->results = NULL;
    for (size_t i = 0; i < runs; i++)
        ensemble->outcomes[i].message = "";
    char *text = (char *)ensemble->outcomes + size;
    twm_span in = {board->failures.at, board->failures.size};
    for (twm_report report; twm_take(&in, &report, sizeof report); text += report.size) {
        twm_take(&in, text, report.size);
        ensemble->outcomes[report.index] = (tkw_ensemble_outcome){(tkw_status)report.status, text};
        ensemble->failures++;
    }
}

tkw_status tkw_ensemble_play(const tkw_ensemble_desc *desc, tkw_ensemble *ensemble,
                             tkw_error *error)
{
    tkw_error failure = {0};
    tkw_ensemble own = {0};
    const tkw_ensemble_desc none = {0};
    twm_board board = {.desc = desc ? desc : &none};
    if (!prepare_board(&board, &failure)) {
        twm_share_runs(&board);
        twm_close_journal(&board);
        hand_out_results(&board, &own);
        if (board.desc->csv && !tkw_mpi_rank()) twm_write_csv(board.desc, &own, &failure);
        if (!failure.status) failure = board.error;
        twm_agree(&failure);
    }
    twm_close_journal(&board); /* in case it was opened only in part */
    free(board.results);
    free(board.attempts);
    free(board.done);
    free(board.save.at);
    free(board.failures.at);
    if (ensemble)
        *ensemble = own;
    else
        tkw_ensemble_free(&own);
    return twm_hand_back(&failure, error);
}

void tkw_ensemble_free(tkw_ensemble *ensemble)
{
    if (!ensemble) return;
    free(ensemble->results);
    free(ensemble->outcomes);
    *ensemble = (tkw_ensemble){0};
}
