/* A world under the inspector, until it is killed: PROGRAM WORLD [PORT] */
#include <stdlib.h>
#include <string.h>
#include <tickwork/net.h>

#include "worlds.h"

tkw_entity spawn_named(tkw_world *world, const char *name)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set_name(world, entity, name);
    return entity;
}

/* The same program after a change that gives every entity another id. */
static void make_changed_lab(tkw_world *world, tkw_inspect_desc *desc)
{
    spawn_named(world, "newcomer");
    make_lab(world, desc);
}

static tkw_status run_in_real_time(tkw_world *world)
{
    return tkw_run(world, NULL);
}

static tkw_status run_flat_out(tkw_world *world)
{
    tkw_status status = TKW_OK;
    while (!status)
        if (tkw_inspect_due(world, 0)) status = tkw_step(world, TKW_SECOND / 60);
    return status;
}

static tkw_status run_fast_forward(tkw_world *world)
{
    return tkw_fast_forward(world, TKW_NEVER);
}

typedef struct {
    int32_t buttons;
} Pad;

TKW_COMPONENT(Pad, TKW_FIELDS(Pad, buttons));

static void read_pad(void *input, int seat, void *user)
{
    (void)input, (void)seat, (void)user;
}

static tkw_status run_in_session(tkw_world *world)
{
    const tkw_session_desc desc = {.input = TKW_TYPE_OF(Pad), .read_input = read_pad};
    tkw_session *session = tkw_session_open(world, &desc, NULL);
    while (session && (!tkw_inspect_due(world, TKW_SECOND / 60) ||
                       tkw_session_update(session, TKW_SECOND / 60)))
        continue;
    return TKW_ERROR_DESYNC;
}

static const struct {
    const char *name;
    world_maker *make;
    tkw_status (*run)(tkw_world *world);
} programs[] = {{"orchard", make_orchard, run_in_real_time},
                {"lab", make_lab, run_in_real_time},
                {"changed lab", make_changed_lab, run_in_real_time},
                {"tiled lab", make_tiled_lab, run_in_real_time},
                {"crowd", make_crowd, run_in_real_time},
                {"idle", make_idle, run_in_real_time},
                {"future", make_future, run_in_real_time},
                {"costly", make_costly, run_in_real_time},
                {"growing", make_growing, run_in_real_time},
                {"flat out", make_idle, run_flat_out},
                {"fast forward", make_idle, run_fast_forward},
                {"session", make_lab, run_in_session}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(argv[1], programs[i].name) != 0) continue;
        tkw_world *world = tkw_world_new(NULL);
        tkw_inspect_desc desc = {.port = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0};
        programs[i].make(world, &desc);
        return !tkw_inspect(world, &desc, NULL) || programs[i].run(world);
    }
    return 2;
}
