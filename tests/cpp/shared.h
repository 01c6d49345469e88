/* What a file of C shares with the tests of C++. */
#ifndef CPP_SHARED_H
#define CPP_SHARED_H

#include <tickwork/tickwork.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int32_t litres;
} Fuel;

typedef struct Parked Parked;

TKW_EXTERN(Fuel);
TKW_EXTERN(Parked);

/* Adds a number to the entity's "Diary" and retitles it, through C's own description of that. */
tkw_status write_diary_in_c(tkw_world *world, tkw_entity entity, int32_t number);

#ifdef __cplusplus
}
#endif

#endif
