/* Finding what a user has typed in a name, whatever its case and its accents. */
#ifndef TW_INSPECT_WORDS_H
#define TW_INSPECT_WORDS_H

#include <stdbool.h>

/* The text in lower case, with no accents and no spaces at its ends, for free. NULL if memory runs
 * out. */
char *twi_fold(const char *text);

/* Whether a name has in it a text that twi_fold has given. */
bool twi_contains(const char *name, const char *folded);

#endif
