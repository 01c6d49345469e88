#include "harness/report.h"

#include <stdio.h>

enum { CELL_NAME, CELL_SUBJECTS, CELL_UNIT = 1 + SUBJECT_COUNT, CELL_RATIO, CELL_TARGET, CELL_MET };

static const bench_column row_columns[] = {
    {"workload", 30, false}, {"Tickwork", 8, true},  {"plain", 7, true},    {"flecs", 7, true},
    {"EnTT", 7, true},       {"SDL", 6, true},       {"Chipmunk", 8, true}, {"unit", 10, false},
    {"ratio", 26, false},    {"at most", 31, false}, {"met", 6, false},     {NULL, 0, false},
};

static const bench_column way_columns[] = {
    {"workload", 23, false}, {"subject", 8, false}, {"way", 36, false}, {"median", 8, true},
    {"unit", 10, false},     {"best", 4, false},    {NULL, 0, false},
};

/* In order of precedence, for a figure with several targets. */
typedef enum verdict { VERDICT_NONE, VERDICT_MET, VERDICT_UNKNOWN, VERDICT_MISSED } verdict;

static double figure_value(const bench_contest *contest, const bench_entrant *entrant,
                           const bench_figure *figure)
{
    return entrant_median(entrant, figure->metric) / unit_divisor(figure->unit, &contest->job);
}

/* The subject's fastest way, if it has this figure. */
static const bench_entrant *best_for(const bench_contest *contest, int subject,
                                     const bench_figure *figure)
{
    if (figure->metric == METRIC_SNAPSHOT && subject != SUBJECT_TICKWORK) return NULL;
    return contest_best(contest, subject);
}

/* The two runs of a round are close in time, so their ratio cancels most of the machine's drift. */
static double paired_ratio(const bench_entrant *ours, bench_metric our_metric,
                           const bench_entrant *theirs, bench_metric their_metric)
{
    double ratios[MAX_RUNS];
    for (int i = 0; i < ours->runs; i++)
        ratios[i] = ours->results[i].metrics[our_metric] / theirs->results[i].metrics[their_metric];
    return median(ratios, ours->runs);
}

/* NULL if no peer that the target speaks of took part. */
static const bench_entrant *find_peer(const bench_contest *contest, bench_yardstick against,
                                      bench_metric metric)
{
    const bench_entrant *flecs = contest_best(contest, SUBJECT_FLECS);
    const bench_entrant *entt = contest_best(contest, SUBJECT_ENTT);
    if (against == AGAINST_PLAIN) return contest_best(contest, SUBJECT_PLAIN);
    if (against == AGAINST_FLECS) return flecs;
    if (against == AGAINST_ENTT) return entt;
    if (against == AGAINST_SDL) return contest_best(contest, SUBJECT_SDL);
    if (against == AGAINST_CHIPMUNK) return contest_best(contest, SUBJECT_CHIPMUNK);
    if (!flecs || !entt) return flecs ? flecs : entt;
    const bool flecs_is_best = entrant_median(flecs, metric) < entrant_median(entt, metric);
    return flecs_is_best == (against == AGAINST_WORST_PEER) ? entt : flecs;
}

static void append_item(bench_text *cell, double number, const char *of)
{
    if (cell->chars[0]) text_append(cell, ", ");
    text_append(cell, text_of_number(number).chars);
    text_append(cell, of);
}

static verdict judge(const bench_contest *contest, const bench_figure *figure, bench_target target,
                     bench_text *cells)
{
    static const char *const yardsticks[] = {
        [AGAINST_NUMBER] = "",
        [AGAINST_PLAIN] = " x plain",
        [AGAINST_FLECS] = " x flecs",
        [AGAINST_ENTT] = " x EnTT",
        [AGAINST_SDL] = " x SDL",
        [AGAINST_CHIPMUNK] = " x Chipmunk",
        [AGAINST_BEST_PEER] = " x best peer",
        [AGAINST_WORST_PEER] = " x worst",
        [AGAINST_BEST_PEERS_MEAN] = " x best peer's mean",
    };
    if (target.against == AGAINST_NOTHING) return VERDICT_NONE;
    const bool judged = target.limit > 0;
    if (judged) append_item(&cells[CELL_TARGET], target.limit, yardsticks[target.against]);

    const bench_entrant *ours = contest_best(contest, SUBJECT_TICKWORK);
    if (!ours) return VERDICT_UNKNOWN;
    if (target.against == AGAINST_NUMBER)
        return figure_value(contest, ours, figure) <= target.limit ? VERDICT_MET : VERDICT_MISSED;

    const bench_metric metric =
        target.against == AGAINST_BEST_PEERS_MEAN ? METRIC_MEAN : figure->metric;
    const bench_entrant *peer = find_peer(contest, target.against, metric);
    if (!peer) return VERDICT_UNKNOWN;
    const double ratio = paired_ratio(ours, figure->metric, peer, metric);
    append_item(&cells[CELL_RATIO], ratio, " x ");
    text_append(&cells[CELL_RATIO], subject_get(peer->subject).title);
    if (!judged) return VERDICT_NONE;

    const bool names_its_peer =
        target.against >= AGAINST_PLAIN && target.against <= AGAINST_CHIPMUNK;
    const bool both = contest_best(contest, SUBJECT_FLECS) && contest_best(contest, SUBJECT_ENTT);
    if (!names_its_peer && !both) return VERDICT_UNKNOWN;
    return ratio <= target.limit ? VERDICT_MET : VERDICT_MISSED;
}

static bench_text figure_name(const bench_row *row, const bench_figure *figure)
{
    bench_text name = {""};
    text_append(&name, row->name);
    text_append(&name, figure->suffix);
    return name;
}

static void print_figure(bench_report *report, const bench_contest *contest,
                         const bench_figure *figure)
{
    static const char *const words[] = {"", "yes", "?", "**no**"};
    bench_text cells[CELL_MET + 1] = {figure_name(contest->row, figure)};
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        const bench_entrant *best = best_for(contest, subject, figure);
        if (best)
            cells[CELL_SUBJECTS + subject] = text_of_number(figure_value(contest, best, figure));
    }
    text_append(&cells[CELL_UNIT], unit_name(figure->unit));

    verdict overall = VERDICT_NONE;
    for (int i = 0; i < MAX_TARGETS; i++) {
        const verdict one = judge(contest, figure, figure->targets[i], cells);
        if (one > overall) overall = one;
    }
    if (report->options->quick || report->options->in_process) overall = VERDICT_NONE;
    report->met += overall == VERDICT_MET;
    report->missed += overall == VERDICT_MISSED;
    text_append(&cells[CELL_MET], words[overall]);
    table_line(row_columns, cells);
}

static void print_json(bench_report *report, const bench_contest *contest,
                       const bench_figure *figure)
{
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        const bench_entrant *best = best_for(contest, subject, figure);
        if (!best) continue;
        json_item(&report->json, figure_name(contest->row, figure).chars, subject_get(subject).name,
                  figure_value(contest, best, figure), unit_name(figure->unit));
    }
}

static void print_ways(const bench_contest *contest)
{
    const bench_figure *figure = &contest->row->figures[0];
    for (int i = 0; i < contest->entrant_count; i++) {
        const bench_entrant *entrant = &contest->entrants[i];
        bench_text cells[6] = {figure_name(contest->row, figure)};
        text_append(&cells[1], subject_get(entrant->subject).title);
        text_append(&cells[2], entrant->way->name);
        cells[3] = text_of_number(figure_value(contest, entrant, figure));
        text_append(&cells[4], unit_name(figure->unit));
        text_append(&cells[5], entrant == contest_best(contest, entrant->subject) ? "yes" : "");
        table_line(way_columns, cells);
    }
}

void report_begin(const bench_report *report)
{
    if (!report->options->json) table_begin(report->options->ways ? way_columns : row_columns);
}

void report_row(bench_report *report, const bench_contest *contest)
{
    if (report->options->ways) {
        print_ways(contest);
        return;
    }
    for (int i = 0; i < row_figure_count(contest->row); i++)
        (report->options->json ? print_json : print_figure)(report, contest,
                                                            &contest->row->figures[i]);
}

void report_failure(const bench_report *report, const bench_row *row)
{
    if (report->options->json) return;
    bench_text cells[CELL_MET + 1] = {figure_name(row, &row->figures[0]), {"FAILED"}};
    table_line(report->options->ways ? way_columns : row_columns, cells);
}

void report_end(const bench_report *report)
{
    if (report->options->json) {
        json_end(&report->json);
        return;
    }
    printf("\nLower is better. Figures are medians of %d interleaved run%s", report->options->runs,
           report->options->runs == 1 ? "" : "s");
    puts(report->options->ways ? "."
                               : ", each subject used in its fastest way\n(see --ways). A ratio is "
                                 "the median of Tickwork's figure over the peer's in each round.");
    if (report->met + report->missed)
        printf("Targets: %d met, %d missed.\n", report->met, report->missed);
}
