/* Threads, locks and the wall clock, on pthreads or Win32, or with no threads at all. C11's own
 * threads crash under ThreadSanitizer, and MinGW lacks them. */
#ifndef TW_BASE_THREAD_H
#define TW_BASE_THREAD_H

#include "base/compiler.h"

#if defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define TW_NO_THREADS
#endif

#if defined(_WIN32) || defined(TW_NO_THREADS)
typedef void *tw_thread_handle;
typedef struct tw_mutex {
    void *native; /* on Windows, an SRWLOCK */
} tw_mutex;
typedef struct tw_signal {
    void *native; /* and a CONDITION_VARIABLE */
} tw_signal;
#else
#include <pthread.h>
typedef pthread_t tw_thread_handle;
typedef struct tw_mutex {
    pthread_mutex_t native;
} tw_mutex;
typedef struct tw_signal {
    pthread_cond_t native;
} tw_signal;
#endif

/* It must stay where it is until it has been joined. */
typedef struct tw_thread {
    void (*run)(void *data);
    void *data;
    tw_thread_handle handle;
} tw_thread;

bool tw_thread_start(tw_thread *thread, void (*run)(void *data), void *data);
void tw_thread_join(tw_thread *thread);
void tw_thread_yield(void);

void tw_mutex_init(tw_mutex *mutex);
void tw_mutex_release(tw_mutex *mutex);
void tw_lock(tw_mutex *mutex);
void tw_unlock(tw_mutex *mutex);

/* A condition variable. A wait can end for no reason. */
void tw_signal_init(tw_signal *signal);
void tw_signal_release(tw_signal *signal);
void tw_signal_wait(tw_signal *signal, tw_mutex *mutex);
void tw_signal_wait_for(tw_signal *signal, tw_mutex *mutex, uint64_t nanoseconds);
void tw_signal_all(tw_signal *signal);

/* The cores that this process may run on. See also tw_core_count. */
int tw_allowed_cores(void);

uint64_t tw_process_id(void);

/* From a clock that never goes back. */
uint64_t tw_nanoseconds(void);

/* For the body of a loop that spins. */
static inline void tw_relax(void)
{
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    __builtin_ia32_pause();
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__ __volatile__("yield");
#endif
}

#endif
