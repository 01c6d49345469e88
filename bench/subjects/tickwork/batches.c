/* The batch systems that several workloads share. */
#include "subjects/tickwork/world.h"

void batch_move(tkw_batch *batch)
{
    kernel_move(tkw_write(batch, Position), tkw_read(batch, Velocity), batch->count, batch->dt);
}

void batch_accelerate(tkw_batch *batch)
{
    kernel_accelerate(tkw_write(batch, Velocity), tkw_read(batch, Acceleration), batch->count,
                      batch->dt);
}

void batch_drag(tkw_batch *batch)
{
    kernel_drag(tkw_write(batch, Velocity), batch->count, batch->dt);
}

void batch_bound(tkw_batch *batch)
{
    kernel_bound(tkw_write(batch, Bounds), tkw_read(batch, Position), batch->count);
}

void batch_heal(tkw_batch *batch)
{
    kernel_heal(tkw_write(batch, Health), batch->count, batch->dt);
}

void batch_tint(tkw_batch *batch)
{
    kernel_tint(tkw_write(batch, Colour), tkw_read(batch, Health), batch->count, batch->dt);
}

void batch_fade(tkw_batch *batch)
{
    kernel_fade(tkw_write(batch, Colour), batch->count, batch->dt);
}
