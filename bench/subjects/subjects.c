#include "subjects/subjects.h"

bench_subject subject_get(int id)
{
    static const bench_subject subjects[SUBJECT_COUNT] = {
        {"tickwork", "Tickwork", tickwork_version, tickwork_ways},
        {"plain", "plain", "C arrays", plain_ways},
#ifdef BENCH_HAS_FLECS
        {"flecs", "flecs", flecs_version, flecs_ways},
#else
        {"flecs", "flecs", "4.1", NULL},
#endif
#ifdef BENCH_HAS_ENTT
        {"entt", "EnTT", entt_version, entt_ways},
#else
        {"entt", "EnTT", "3.16", NULL},
#endif
#ifdef BENCH_HAS_SDL
        {"sdl", "SDL", sdl_version, sdl_ways},
#else
        {"sdl", "SDL", "2", NULL},
#endif
#ifdef BENCH_HAS_CHIPMUNK
        {"chipmunk", "Chipmunk", chipmunk_version, chipmunk_ways},
#else
        {"chipmunk", "Chipmunk", "7", NULL},
#endif
    };
    return subjects[id];
}
