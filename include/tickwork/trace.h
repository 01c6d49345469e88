/* Traces: what ran when, and on which thread, as a file for Perfetto. See docs/profiling.md.
 *
 * A trace is wall time, and not simulation state.
 */
#ifndef TICKWORK_TRACE_H
#define TICKWORK_TRACE_H

#include <tickwork/base.h>

/* Begins a trace, in place of any other. It keeps the latest `events`, at 32 bytes each, so it can
 * be left running. Zero: 262,144. Inside a callback other than that of tkw_after_step, and
 * in a batch: refused. */
TKW_API tkw_status tkw_trace_begin(tkw_world *world, size_t events);

/* Frees the trace, if there is one. Inside a callback other than that of tkw_after_step, and
 * in a batch: refused. */
TKW_API tkw_status tkw_trace_end(tkw_world *world);

/* Writes the trace as JSON in the Trace Event Format, and the trace goes on. With no trace it is
 * TKW_ERROR_MISSING. The file is replaced whole or not at all. `error` may be NULL. Inside a
 * callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_trace_save(tkw_world *world, const char *path, tkw_error *error);

#endif
