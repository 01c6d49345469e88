#include "mpi/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <tickwork/mpi.h>

tkw_status twm_fail(tkw_error *error, tkw_status status, const char *format, ...)
{
    if (error->status) return error->status;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = status;
}

tkw_status twm_fail_file(tkw_error *error, const char *path, const char *verb, int cause)
{
    if (!cause) return error->status;
    return twm_fail(error, cause == ENOMEM ? TKW_ERROR_MEMORY : TKW_ERROR_FILE,
                    "%.400s: cannot %s it: %s", path, verb, strerror(cause));
}

tkw_status twm_hand_back(const tkw_error *error, tkw_error *to)
{
    if (to)
        *to = *error;
    else if (error->status && !tkw_mpi_rank())
        (void)fprintf(stderr, "tickwork: %s\n", error->message);
    return error->status;
}

enum { STATUSES = 32 };

/* A world's .user belongs to the program's hooks, so the log callback finds its state here. A rank
 * works on one world at a time. */
static struct {
    tkw_log *log;
    char messages[STATUSES][sizeof((tkw_error *)0)->message];
} heard;

static void hear(tkw_status status, const char *message, void *user)
{
    char *kept = heard.messages[(unsigned)status % STATUSES];
    if (!*kept) (void)snprintf(kept, sizeof heard.messages[0], "%s", message);
    if (heard.log)
        heard.log(status, message, user);
    else
        (void)fprintf(stderr, "tickwork: rank %d: %s\n", tkw_mpi_rank(), message);
}

void twm_listen(const tkw_world_desc *desc)
{
    heard.log = desc->log;
    for (int i = 0; i < STATUSES; i++)
        heard.messages[i][0] = 0;
}

tkw_world *twm_world_new(const tkw_world_desc *desc)
{
    tkw_world_desc own = *desc;
    own.log = hear;
    twm_listen(desc);
    return tkw_world_new(&own);
}

const char *twm_heard(tkw_status status)
{
    const char *message = heard.messages[(unsigned)status % STATUSES];
    return *message ? message : tkw_status_name(status);
}
