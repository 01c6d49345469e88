/* A thread's floating-point mode: how it rounds, and whether it flushes tiny numbers to zero. The
 * registers are used directly, since <fenv.h> needs libm and knows nothing of flushing. */
#ifndef TW_BASE_FLOAT_MODE_H
#define TW_BASE_FLOAT_MODE_H

#include "base/compiler.h"

/* Zero on a processor that this does not know. */
uint64_t tw_float_mode(void);
void tw_set_float_mode(uint64_t mode);

#endif
