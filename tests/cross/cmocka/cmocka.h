/* The part of cmocka's interface that the core's tests use, for platforms that have no cmocka. */
#ifndef CROSS_CMOCKA_H
#define CROSS_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    void *initial_state;
};

/* Only the tests whose names match are run. In the pattern, * stands for any text. */
void cmocka_set_test_filter(const char *pattern);

/* Returns how many failed. An entry with no name is passed over. */
int shim_run(const char *suite, const struct CMUnitTest *tests, size_t count);
#define cmocka_run_group_tests_name(suite, tests, set_up, tear_down) \
    shim_run(suite, tests, sizeof(tests) / sizeof(tests)[0])

void print_message(const char *format, ...);
void print_error(const char *format, ...);

/* Each of these ends the running test if it does not hold. */
_Noreturn void shim_fail(const char *file, int line);
void shim_check(bool holds, const char *text, const char *file, int line);
void shim_check_numbers(bool equal, uint64_t a, uint64_t b, const char *file, int line);
void shim_check_range(uint64_t value, uint64_t least, uint64_t most, const char *file, int line);
void shim_check_texts(bool equal, const char *a, const char *b, const char *file, int line);
void shim_check_bytes(bool equal, const void *a, const void *b, size_t size, const char *file,
                      int line);

#define SHIM_HERE __FILE__, __LINE__

#define fail() shim_fail(SHIM_HERE)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())
#define _assert_true(holds, text, file, line) shim_check(holds, text, file, line) /* NOLINT */
#define assert_true(holds) shim_check(!!(holds), #holds, SHIM_HERE)
#define assert_false(holds) shim_check(!(holds), "!(" #holds ")", SHIM_HERE)
#define assert_null(pointer) shim_check(!(uintptr_t)(pointer), #pointer " == NULL", SHIM_HERE)
#define assert_non_null(pointer) shim_check((uintptr_t)(pointer), #pointer " != NULL", SHIM_HERE)
#define assert_int_equal(a, b) shim_check_numbers(true, (uint64_t)(a), (uint64_t)(b), SHIM_HERE)
#define assert_int_not_equal(a, b) \
    shim_check_numbers(false, (uint64_t)(a), (uint64_t)(b), SHIM_HERE)
#define assert_ptr_equal(a, b) assert_int_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_int_not_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_in_range(value, least, most) \
    shim_check_range((uint64_t)(value), (uint64_t)(least), (uint64_t)(most), SHIM_HERE)
#define assert_string_equal(a, b) shim_check_texts(true, a, b, SHIM_HERE)
#define assert_string_not_equal(a, b) shim_check_texts(false, a, b, SHIM_HERE)
#define assert_memory_equal(a, b, size) shim_check_bytes(true, a, b, size, SHIM_HERE)
#define assert_memory_not_equal(a, b, size) shim_check_bytes(false, a, b, size, SHIM_HERE)

#define test_malloc malloc
#define test_free free

#endif
