/* Prefetching for passes. None of it changes any result. */
#ifndef TW_SCHEDULE_FETCH_H
#define TW_SCHEDULE_FETCH_H

#include "schedule/schedule.h"

/* For a visitor, at `at` in the pass, that takes only part of its page. */
void tw_fetch_for_later_visitors(const tw_pass *pass, const tw_visit *visit, uint32_t at);

/* For one that takes it whole, in a pass with more pages than this. */
enum { TW_CACHED_PAGES = 32 };
void tw_fetch_for_later_pages(const tw_pass *pass, const tw_visit *visit, const tw_system *system);

#endif
