/* Hints to the compiler, and the few things that differ between compilers. */
#ifndef TW_BASE_COMPILER_H
#define TW_BASE_COMPILER_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define TW_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TW_INLINE static inline __attribute__((always_inline))
#define TW_NOINLINE __attribute__((noinline))
#define TW_COLD __attribute__((cold, noinline))
#define TW_PREFETCH(address) __builtin_prefetch(address)
#else
#define TW_LIKELY(condition) (condition)
#define TW_UNLIKELY(condition) (condition)
#define TW_INLINE static inline
#define TW_NOINLINE
#define TW_COLD
#define TW_PREFETCH(address) ((void)(address))
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define TW_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define TW_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TW_PRINTF(text, first)
#endif

#define TW_CACHE_LINE 64
#define TW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TW_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* `align` is a power of two. */
static inline size_t tw_round_up(size_t size, size_t align)
{
    return (size + align - 1) & ~(align - 1);
}

/* Copies one value. The common sizes cost a few moves and no call. */
TW_INLINE void tw_copy(void *to, const void *from, size_t size)
{
    unsigned char *t = to;
    const unsigned char *f = from;
    if (size - 8 <= 8) {
        memcpy(t, f, 8);
        memcpy(t + size - 8, f + size - 8, 8);
    } else if (size == 4) {
        memcpy(t, f, 4);
    } else if (size - 16 <= 16) {
        memcpy(t, f, 16);
        memcpy(t + size - 16, f + size - 16, 16);
    } else {
        memcpy(t, f, size);
    }
}

#endif
