/* A log callback that keeps its lines until a test claims them. */
#ifndef SUPPORT_LOG_H
#define SUPPORT_LOG_H

#include <tickwork/base.h>

void log_capture(tkw_status status, const char *message, void *user);
void log_clear(void);

/* The lines that have not been claimed. */
size_t log_count(void);

/* Each of these claims every line, and prints them if it returns false. `words` ends at a NULL. */
bool log_claim_none(void);
bool log_claim_one(tkw_status status, const char *const *words);

/* At least one line, all with this status, and one of them with all the words. */
bool log_claim_some(tkw_status status, const char *const *words);

#endif
