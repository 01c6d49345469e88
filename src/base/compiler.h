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
/* The empty asm keeps gcc from deleting a loop or a function that does nothing but prefetch. */
#define TW_PREFETCH(address)         \
    do {                             \
        __builtin_prefetch(address); \
        __asm__ __volatile__("");    \
    } while (0)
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

/* Before a loop that does so little that its own counting shows. */
#if defined(__GNUC__)
#define TW_UNROLL _Pragma("GCC unroll 4")
#else
#define TW_UNROLL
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

/* `start` may be NULL. */
static inline void tw_prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; start && at < size; at += TW_CACHE_LINE)
        TW_PREFETCH((const char *)start + at);
}

/* Copies the first and the last `piece` bytes of a value of up to twice that size. */
TW_INLINE void tw_copy_ends(void *to, const void *from, size_t size, size_t piece)
{
    unsigned char head[16], tail[16];
    memcpy(head, from, piece);
    memcpy(tail, (const unsigned char *)from + size - piece, piece);
    memcpy(to, head, piece);
    memcpy((unsigned char *)to + size - piece, tail, piece);
}

/* Copies a value of 4 to 32 bytes with a few moves and no call. False for any other size. */
TW_INLINE bool tw_copy_small(void *to, const void *from, size_t size)
{
    if (size - 8 <= 8)
        tw_copy_ends(to, from, size, 8);
    else if (size - 4 < 4)
        tw_copy_ends(to, from, size, 4);
    else if (size - 16 <= 16)
        tw_copy_ends(to, from, size, 16);
    else
        return false;
    return true;
}

TW_INLINE void tw_copy(void *to, const void *from, size_t size)
{
    if (!tw_copy_small(to, from, size)) memcpy(to, from, size);
}

#endif
