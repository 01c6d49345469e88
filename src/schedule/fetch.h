/* Prefetching for passes. None of it changes any result. */
#ifndef TW_SCHEDULE_FETCH_H
#define TW_SCHEDULE_FETCH_H

#include "schedule/schedule.h"

/* A pass with no more pages than this finds them in the cache. */
enum { TW_CACHED_PAGES = 32, TW_PAGES_AHEAD = 2 };

/* For a visitor, at `at` in the pass, that takes only part of its page. */
void tw_fetch_for_later_visitors(const tw_pass *pass, const tw_visit *visit, uint32_t at);

/* For the same, and those of its components that no earlier system of its pass has. */
void tw_fetch_for_later_pages(const tw_pass *pass, const tw_visit *visit, const tw_system *system);

#endif
