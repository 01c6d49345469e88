/* Functions that give the same bits with every compiler, C library and CPU, which those of <math.h>
 * do not. Use them for whatever feeds the simulation. Any thread may call them.
 *
 * Angles are in radians. Infinities, NaNs and signed zeros give what <math.h> gives, and errno is
 * never set. The square root is correctly rounded, and the rest are within 3 units in the last
 * place of a double.
 */
#ifndef TICKWORK_MATHS_H
#define TICKWORK_MATHS_H

#include <tickwork/base.h>

/* Half a turn, in radians. */
#define TKW_PI 3.14159265358979323846

/* The sine of an angle in radians, with the same bits on every platform. In a batch: allowed. */
TKW_API double tkw_sin(double angle);

/* The cosine of an angle in radians, with the same bits on every platform. In a batch: allowed. */
TKW_API double tkw_cos(double angle);

/* The angle of the point (x, y), from -TKW_PI to TKW_PI, with the same bits on every platform.
 * In a batch: allowed. */
TKW_API double tkw_atan2(double y, double x);

/* The square root of x, correctly rounded. NaN if x is below zero. In a batch: allowed. */
TKW_API double tkw_sqrt(double x);

/* Two to the power of x, with the same bits on every platform. In a batch: allowed. */
TKW_API double tkw_exp2(double x);

/* The logarithm of x to base two, with the same bits on every platform. NaN if x is below zero.
 * In a batch: allowed. */
TKW_API double tkw_log2(double x);

#endif
