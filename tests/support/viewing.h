/* The local types that the tests of local state use. */
#ifndef SUPPORT_VIEWING_H
#define SUPPORT_VIEWING_H

#include <tickwork/tickwork.h>

typedef struct {
    int32_t frame;
} Look;

/* Is .stable, and counts its hooks in `seen`. */
typedef struct {
    int32_t value;
} Widget;

/* Owns memory. */
typedef struct {
    tkw_string text;
} Caption;

/* Is .saved. */
typedef struct {
    int32_t level;
} Zoom;

/* Its entity is destroyed with .unit. */
typedef struct {
    tkw_entity unit;
} Bar;

TKW_EXTERN(Look);
TKW_EXTERN(Widget);
TKW_EXTERN(Caption);
TKW_EXTERN(Zoom);
TKW_EXTERN(Bar);
TKW_EXTERN(Selected); /* a tag */

#endif
