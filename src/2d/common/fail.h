/* Failures, which go to the caller's tkw_error if there is one, and otherwise to the log. */
#ifndef TW_2D_FAIL_H
#define TW_2D_FAIL_H

#include <stdarg.h>
#include <stdio.h>
#include <tickwork/local.h>
#include <tickwork/module.h>
#include <tickwork/world.h>

#include "base/compiler.h"

/* Every call that takes an error begins with this. */
static inline void tw2_succeed(tkw_error *error)
{
    if (error) *error = (tkw_error){0};
}

TW_PRINTF(4, 5)
static inline void tw2_say(tkw_world *world, tkw_error *error, tkw_status status,
                           const char *format, ...)
{
    tkw_error failure = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    for (char *at = failure.message; *at; at++)
        if ((unsigned char)*at < ' ') *at = '?';
    if (error)
        *error = failure;
    else
        tkw_report(world, status, failure.message);
}

static inline tkw_status tw2_status(tkw_status status)
{
    return status;
}

/* Gives `status`. As a macro, it shows the analyser that it does. */
#define tw2_fail(world, error, status, ...) \
    (tw2_say(world, error, status, __VA_ARGS__), tw2_status(status))

#define tw2_fail_memory(world, error, what) \
    tw2_fail(world, error, TKW_ERROR_MEMORY, "%s: out of memory", what)

/* For calls that change what a world keeps outside its storage. The core logs the refusal. */
static inline tkw_status tw2_refuse_in_batch(tkw_world *world, const char *call, tkw_error *error)
{
    const tkw_status status = tkw_refuse_in_batch(world, call);
    if (status && error) tw2_say(world, error, status, "%s: refused in a batch", call);
    return status;
}

/* For calls that read local state. */
static inline tkw_status tw2_refuse_if_shared(tkw_world *world, const char *call, tkw_error *error)
{
    if (tkw_may_read_local(world)) return TKW_OK;
    return tw2_fail(world, error, TKW_ERROR_ACCESS,
                    "%s: a shared callback cannot read local state; call it from a local system, "
                    "or between steps",
                    call);
}

/* Hands on a failure that was kept in a tkw_error. */
static inline tkw_status tw2_pass_on(tkw_world *world, tkw_error *error, const tkw_error *failure)
{
    if (error)
        *error = *failure;
    else if (failure->status)
        tkw_report(world, failure->status, failure->message);
    return failure->status;
}

#endif
