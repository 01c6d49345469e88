#include "base/float_mode.h"

#if defined(__GNUC__) && defined(__SSE__)

/* The x87, which does `long double`, has a mode of its own. That is the upper half. */
enum { SSE_EXCEPTION_FLAGS = 0x3f };

uint64_t tw_float_mode(void)
{
    uint16_t x87;
    __asm__ __volatile__("fnstcw %0" : "=m"(x87));
    return (uint64_t)x87 << 32 | (__builtin_ia32_stmxcsr() & ~(uint32_t)SSE_EXCEPTION_FLAGS);
}

void tw_set_float_mode(uint64_t mode)
{
    const uint16_t x87 = (uint16_t)(mode >> 32);
    __asm__ __volatile__("fldcw %0" : : "m"(x87));
    __builtin_ia32_ldmxcsr((uint32_t)mode | (__builtin_ia32_stmxcsr() & SSE_EXCEPTION_FLAGS));
}

#elif defined(_MSC_VER)

#include <float.h>

uint64_t tw_float_mode(void)
{
    unsigned mode = 0;
    (void)_controlfp_s(&mode, 0, 0);
    return mode;
}

void tw_set_float_mode(uint64_t mode)
{
    unsigned result;
    (void)_controlfp_s(&result, (unsigned)mode, _MCW_DN | _MCW_RC | _MCW_EM);
}

#else

#if defined(__GNUC__) && defined(__aarch64__)
#define READ_FLOAT_MODE "mrs %0, fpcr"
#define WRITE_FLOAT_MODE "msr fpcr, %0"
#elif defined(__GNUC__) && defined(__arm__) && defined(__ARM_FP)
#define READ_FLOAT_MODE "vmrs %0, fpscr"
#define WRITE_FLOAT_MODE "vmsr fpscr, %0"
#elif defined(__GNUC__) && defined(__riscv_flen)
#define READ_FLOAT_MODE "frrm %0"
#define WRITE_FLOAT_MODE "fsrm %0"
#endif

uint64_t tw_float_mode(void)
{
    uintptr_t mode = 0;
#ifdef READ_FLOAT_MODE
    __asm__ __volatile__(READ_FLOAT_MODE : "=r"(mode));
#endif
    return mode;
}

void tw_set_float_mode(uint64_t mode)
{
    (void)mode;
#ifdef WRITE_FLOAT_MODE
    __asm__ __volatile__(WRITE_FLOAT_MODE : : "r"((uintptr_t)mode));
#endif
}

#endif
