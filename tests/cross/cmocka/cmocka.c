#include "cmocka.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *filter = "*";
static jmp_buf end_of_test;

void cmocka_set_test_filter(const char *pattern)
{
    filter = pattern;
}

static bool matches(const char *pattern, const char *name)
{
    if (*pattern == '*') return matches(pattern + 1, name) || (*name && matches(pattern, name + 1));
    return *pattern == *name && (!*name || matches(pattern + 1, name + 1));
}

static bool passes(const struct CMUnitTest *test)
{
    void *state = test->initial_state;
    if (setjmp(end_of_test)) return false;
    test->test_func(&state);
    return true;
}

int shim_run(const char *suite, const struct CMUnitTest *tests, size_t count)
{
    int run = 0, failed = 0;
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name || !matches(filter, tests[i].name)) continue;
        print_message("%s: ", tests[i].name); /* first, so that a crash shows where it was */
        const bool passed = passes(&tests[i]);
        print_message("%s\n", passed ? "ok" : "FAILED");
        run++;
        failed += !passed;
    }
    print_message("%s: %d run, %d failed\n", suite, run, failed);
    return failed;
}

static void print_to(FILE *stream, const char *format, va_list arguments)
{
    (void)vfprintf(stream, format, arguments); /* NOLINT: the analyser loses va_start */
    (void)fflush(stream);
}

void print_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(stdout, format, arguments);
    va_end(arguments);
}

void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(stderr, format, arguments);
    va_end(arguments);
}

void shim_fail(const char *file, int line)
{
    print_error("%s:%d: the test failed here\n", file, line);
    longjmp(end_of_test, 1);
}

void shim_check(bool holds, const char *text, const char *file, int line)
{
    if (holds) return;
    print_error("it is not so that %s\n", text);
    shim_fail(file, line);
}

void shim_check_numbers(bool equal, uint64_t a, uint64_t b, const char *file, int line)
{
    if ((a == b) == equal) return;
    print_error("%" PRIu64 " %s %" PRIu64 "\n", a, equal ? "!=" : "==", b);
    shim_fail(file, line);
}

void shim_check_range(uint64_t value, uint64_t least, uint64_t most, const char *file, int line)
{
    if (value >= least && value <= most) return;
    print_error("%" PRIu64 " is not from %" PRIu64 " to %" PRIu64 "\n", value, least, most);
    shim_fail(file, line);
}

void shim_check_texts(bool equal, const char *a, const char *b, const char *file, int line)
{
    if ((strcmp(a, b) == 0) == equal) return;
    print_error("\"%s\" %s \"%s\"\n", a, equal ? "!=" : "==", b);
    shim_fail(file, line);
}

void shim_check_bytes(bool equal, const void *a, const void *b, size_t size, const char *file,
                      int line)
{
    shim_check((!size || memcmp(a, b, size) == 0) == equal,
               equal ? "the bytes are equal" : "the bytes differ", file, line);
}
