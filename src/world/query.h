/* The inside of an iterator over a query, which loops over batches share. */
#ifndef TW_WORLD_QUERY_H
#define TW_WORLD_QUERY_H

#include "world/world.h"

/* Sets up all of an iterator, which need not be zeros. */
void tw_begin_query(tkw_iter *iter, tkw_world *world, const char *call, const tkw_query *query);

/* Brings it up to date with the world, and on to the next word of rows if it has none left in this
 * one. False at the end. */
bool tw_refill(tkw_iter *iter, const char *call);

/* How many of a page's rows were in use when the loop began. */
uint32_t tw_older_rows(const tkw_iter *iter, const tw_page *page);

/* Goes to a word of a page, if that has any rows to yield. */
bool tw_enter_word(tkw_iter *iter, const tw_page *page, uint32_t word);

#endif
