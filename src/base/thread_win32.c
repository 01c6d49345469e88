#include "base/thread.h"

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

static unsigned __stdcall thread_main(void *data)
{
    const tw_thread *thread = data;
    thread->run(thread->data);
    return 0;
}

bool tw_thread_start(tw_thread *thread, void (*run)(void *data), void *data)
{
    thread->run = run;
    thread->data = data;
    const uintptr_t handle = _beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    thread->handle = (void *)handle;
    return handle != 0;
}

void tw_thread_join(tw_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void tw_thread_yield(void)
{
    SwitchToThread();
}

void tw_mutex_init(tw_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void tw_mutex_release(tw_mutex *mutex)
{
    (void)mutex;
}

void tw_lock(tw_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void tw_unlock(tw_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void tw_signal_init(tw_signal *signal)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)signal);
}

void tw_signal_release(tw_signal *signal)
{
    (void)signal;
}

void tw_signal_wait(tw_signal *signal, tw_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)signal, (SRWLOCK *)mutex, INFINITE, 0);
}

void tw_signal_wait_for(tw_signal *signal, tw_mutex *mutex, uint64_t nanoseconds)
{
    const uint64_t milliseconds = TW_MIN((nanoseconds + 999999) / 1000000, INFINITE - 1);
    SleepConditionVariableSRW((CONDITION_VARIABLE *)signal, (SRWLOCK *)mutex, (DWORD)milliseconds,
                              0);
}

void tw_signal_all(tw_signal *signal)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)signal);
}

int tw_allowed_cores(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return (int)info.dwNumberOfProcessors;
}

uint64_t tw_process_id(void)
{
    return GetCurrentProcessId();
}

uint64_t tw_nanoseconds(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)count.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000U + ticks % rate * 1000000000U / rate;
}

#endif
