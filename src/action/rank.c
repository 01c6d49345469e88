#include "action/rank.h"

/* The next in a list, where the first follows the last. */
static uint32_t next_around(const tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    return act->next ? act->next : tw_see(table, act->list)->first;
}

/* The new action and the few after it are spread evenly over the first gap that is wider than the
 * square of their count. Nearly always that is the new one alone, and on average the count is at
 * most logarithmic in the list's length. */
void tw_give_rank(const tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    const uint32_t before = act->previous ? act->previous : tw_see(table, act->list)->last;
    if (before == index) return;
    uint64_t rank = tw_see(table, before)->rank, gap, count = 1;
    for (uint32_t end = next_around(table, index);; end = next_around(table, end)) {
        gap = end == before ? UINT64_MAX : tw_see(table, end)->rank - rank;
        count++;
        if (gap > count * count) break;
    }
    uint64_t step = gap / count;
    if (count == 2 && step > TW_RANK_STEP) step = act->previous ? TW_RANK_STEP : gap - TW_RANK_STEP;
    for (; --count; index = next_around(table, index))
        tw_at(table, index)->rank = rank += step;
}

static uint32_t count_lists_above(const tw_table *table, uint32_t index)
{
    uint32_t count = 0;
    while ((index = tw_see(table, index)->list))
        count++;
    return count;
}

static uint32_t climb(const tw_table *table, uint32_t index, uint32_t lists)
{
    for (; lists; lists--)
        index = tw_see(table, index)->list;
    return index;
}

bool tw_comes_before(const tw_table *table, uint32_t a, uint32_t b)
{
    if (tw_see(table, a)->list != tw_see(table, b)->list) {
        const uint32_t above_a = count_lists_above(table, a), above_b = count_lists_above(table, b);
        const uint32_t common = TW_MIN(above_a, above_b);
        a = climb(table, a, above_a - common);
        b = climb(table, b, above_b - common);
        if (a == b) return above_a < above_b;
    }
    while (tw_see(table, a)->list != tw_see(table, b)->list) {
        a = tw_see(table, a)->list;
        b = tw_see(table, b)->list;
    }
    const tw_act *list = tw_see(table, tw_see(table, a)->list);
    const uint64_t base = tw_see(table, list->first)->rank;
    return tw_see(table, a)->rank - base < tw_see(table, b)->rank - base;
}
