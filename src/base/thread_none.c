/* A platform with one thread. No other starts, so the thread that steps does every worker's share,
 * and a lock has nothing to keep out. */
#define _XOPEN_SOURCE 700

#include "base/thread.h"

#if defined(TW_NO_THREADS)

#include <time.h>

bool tw_thread_start(tw_thread *thread, void (*run)(void *data), void *data)
{
    (void)thread, (void)run, (void)data;
    return false;
}

void tw_thread_join(tw_thread *thread)
{
    (void)thread;
}

void tw_thread_yield(void)
{
}

void tw_mutex_init(tw_mutex *mutex)
{
    (void)mutex;
}

void tw_mutex_release(tw_mutex *mutex)
{
    (void)mutex;
}

void tw_lock(tw_mutex *mutex)
{
    (void)mutex;
}

void tw_unlock(tw_mutex *mutex)
{
    (void)mutex;
}

void tw_signal_init(tw_signal *signal)
{
    (void)signal;
}

void tw_signal_release(tw_signal *signal)
{
    (void)signal;
}

/* Nothing can send the signal, so this only keeps the caller's loop from spinning. */
void tw_signal_wait(tw_signal *signal, tw_mutex *mutex)
{
    tw_signal_wait_for(signal, mutex, 10000000);
}

void tw_signal_wait_for(tw_signal *signal, tw_mutex *mutex, uint64_t nanoseconds)
{
    (void)signal, (void)mutex;
    const struct timespec span = {(time_t)(nanoseconds / 1000000000U),
                                  (long)(nanoseconds % 1000000000U)};
    (void)nanosleep(&span, NULL);
}

void tw_signal_all(tw_signal *signal)
{
    (void)signal;
}

int tw_allowed_cores(void)
{
    return 1;
}

uint64_t tw_process_id(void)
{
    return 1;
}

uint64_t tw_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
