/* The things that are measured. Each lists the ways in which it can run the workloads. */
#ifndef BENCH_SUBJECTS_H
#define BENCH_SUBJECTS_H

#include "harness/run.h"

typedef enum bench_subject_id {
    SUBJECT_TICKWORK,
    SUBJECT_PLAIN,
    SUBJECT_FLECS,
    SUBJECT_ENTT,
    SUBJECT_SDL,
    SUBJECT_CHIPMUNK,
    SUBJECT_COUNT
} bench_subject_id;

typedef struct bench_subject {
    const char *name;  /* on the command line and in JSON */
    const char *title; /* in tables */
    const char *version;
    /* Lists that each end at a NULL name; the last list is NULL. NULL if it was not built in. */
    const bench_way *const *ways;
} bench_subject;

bench_subject subject_get(int id);

#define BENCH_VERSION(major, minor, patch) BENCH_VERSION_TEXT(major, minor, patch)
#define BENCH_VERSION_TEXT(major, minor, patch) #major "." #minor "." #patch

extern const bench_way *const tickwork_ways[], *const plain_ways[];
extern const bench_way *const flecs_ways[], *const entt_ways[], *const sdl_ways[];
extern const char tickwork_version[], flecs_version[], entt_version[], sdl_version[];
extern const bench_way *const chipmunk_ways[];
extern const char chipmunk_version[];

/* The yardstick of WORK_QUIET_MEMORY, which is reported as plain C's figure. */
void tickwork_quiet_without_history(bench_run *run);

/* The same, for WORK_NET_FRAME. */
void tickwork_bare_steps_and_copy(bench_run *run);

/* WORK_REGIONS, on as many ranks as its way's variant says. */
void tickwork_epidemic(bench_run *run);

#endif
