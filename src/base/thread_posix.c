#define _GNU_SOURCE /* NOLINT: for clock_gettime and sched_getaffinity */

#include "base/thread.h"

#if !defined(_WIN32) && !defined(TW_NO_THREADS)

#include <sched.h>
#include <time.h>
#include <unistd.h>

static void *thread_main(void *data)
{
    const tw_thread *thread = data;
    thread->run(thread->data);
    return NULL;
}

bool tw_thread_start(tw_thread *thread, void (*run)(void *data), void *data)
{
    thread->run = run;
    thread->data = data;
    return pthread_create(&thread->handle, NULL, thread_main, thread) == 0;
}

void tw_thread_join(tw_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void tw_thread_yield(void)
{
    sched_yield();
}

void tw_mutex_init(tw_mutex *mutex)
{
    pthread_mutex_init(&mutex->native, NULL);
}

void tw_mutex_release(tw_mutex *mutex)
{
    pthread_mutex_destroy(&mutex->native);
}

void tw_lock(tw_mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

void tw_unlock(tw_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

void tw_signal_init(tw_signal *signal)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#if !defined(__APPLE__)
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&signal->native, &attributes);
    pthread_condattr_destroy(&attributes);
}

void tw_signal_release(tw_signal *signal)
{
    pthread_cond_destroy(&signal->native);
}

void tw_signal_wait(tw_signal *signal, tw_mutex *mutex)
{
    pthread_cond_wait(&signal->native, &mutex->native); /* NOLINT: the caller loops */
}

static struct timespec to_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / 1000000000U),
                             (long)(nanoseconds % 1000000000U)};
}

void tw_signal_wait_for(tw_signal *signal, tw_mutex *mutex, uint64_t nanoseconds)
{
#if defined(__APPLE__)
    const struct timespec span = to_timespec(nanoseconds);
    pthread_cond_timedwait_relative_np(&signal->native, &mutex->native, &span);
#else
    const struct timespec end = to_timespec(tw_nanoseconds() + nanoseconds);
    pthread_cond_timedwait(&signal->native, &mutex->native, &end); /* NOLINT: the caller loops */
#endif
}

void tw_signal_all(tw_signal *signal)
{
    pthread_cond_broadcast(&signal->native);
}

int tw_allowed_cores(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

uint64_t tw_process_id(void)
{
    return (uint64_t)getpid();
}

uint64_t tw_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
