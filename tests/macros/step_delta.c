/* step_delta.cmake compiles this with each kind of DELTA. */
#include <tickwork/tickwork.h>

#ifndef DELTA
#define DELTA (TKW_SECOND / 60)
#endif

tkw_status step(tkw_world *world, const tkw_ctx *ctx);

tkw_status step(tkw_world *world, const tkw_ctx *ctx)
{
    (void)ctx;
    return tkw_step(world, DELTA);
}
