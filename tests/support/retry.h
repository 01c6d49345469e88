/* For scenarios in which memory runs out. A call that fails must say so and change nothing. It is
 * then made again, with memory. */
#ifndef SUPPORT_RETRY_H
#define SUPPORT_RETRY_H

#include "support/fixture.h"

/* `measure` is what the failed call must leave as it was. */
#define insist_by(measure, succeeded)                      \
    do {                                                   \
        before_attempt(measure);                           \
        if (must_retry(succeeded)) assert_true(succeeded); \
    } while (0)
#define insist(succeeded) insist_by(tkw_hash, succeeded)
#define insist_ok(call) insist((call) == TKW_OK)

/* What the failure's line of the log must have; by default, "out of memory". */
extern const char *refusal_words;

void before_attempt(uint64_t (*measure)(tkw_world *));
bool must_retry(bool succeeded);

#endif
