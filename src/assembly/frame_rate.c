/* The system that reports the loop's frame rate. */
#include <stdio.h>

#include "assembly/loop.h"
#include "world/report.h"

static tkw_frame unreported(const tw_loop *loop)
{
    return (tkw_frame){loop->total.count - loop->reported.count,
                       loop->total.measured - loop->reported.measured,
                       loop->total.idle - loop->reported.idle};
}

static bool report_is_due(tkw_ctx *ctx)
{
    const tw_loop *loop = ctx->world->loop;
    return unreported(loop).measured >= loop->report_every;
}

static void make_report(tkw_ctx *ctx)
{
    tw_loop *loop = ctx->world->loop;
    const tkw_frame frames = unreported(loop);
    loop->reported = loop->total;
    loop->report(frames, ctx->user);
}

static void print_report(tkw_frame frames, void *user)
{
    (void)user;
    printf("%.1f frames a second, %.0f%% idle\n",
           (double)frames.count / tkw_to_seconds(frames.measured),
           100 * (double)frames.idle / (double)frames.measured);
}

tkw_system(tkw_report_frame_rate)(tkw_world *world, tkw_time every,
                                  void (*report)(tkw_frame, void *), void *user)
{
    if (every <= 0) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_report_frame_rate: the period must be above zero");
        return (tkw_system){0};
    }
    const tkw_system system = tkw_system_add(world, &(tkw_system_desc){.name = TW_FRAME_RATE_SYSTEM,
                                                                       .phase = TKW_PHASE_RENDER,
                                                                       .clock = TKW_CLOCK_REAL,
                                                                       .user = user,
                                                                       .condition = report_is_due,
                                                                       .update = make_report});
    if (!system.id) return system;
    tw_loop *loop = world->loop;
    loop->reported = loop->total;
    loop->report_every = every;
    loop->report = report ? report : print_report;
    return system;
}
