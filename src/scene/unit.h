/* Durations and angles, which are numbers with an optional unit. */
#ifndef TW_SCENE_UNIT_H
#define TW_SCENE_UNIT_H

#include "json/number.h"

typedef enum tws_outcome { TWS_GOOD, TWS_MALFORMED, TWS_TOO_LARGE } tws_outcome;

tws_outcome tws_parse_duration(twj_span text, tkw_time *duration);

/* As a float or a double. Only an angle may have a unit. */
tws_outcome tws_parse_real(twj_span text, bool angle, bool single, double *value);

/* Seconds, with the fewest digits that read back as the same time. */
void tws_format_seconds(char text[TWJ_NUMBER_SIZE], tkw_time time);

twj_span tws_trim(twj_span text);

#endif
