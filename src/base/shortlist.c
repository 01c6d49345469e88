/* Until it is finished, the array is a heap with the latest name on top. */
#include "base/shortlist.h"

static const void *listed_at(const tw_shortlist *list, size_t at)
{
    const void *item;
    memcpy((void *)&item, (unsigned char *)list->items + at * sizeof item, sizeof item);
    return item;
}

static void list_at(const tw_shortlist *list, size_t at, const void *item)
{
    memcpy((unsigned char *)list->items + at * sizeof item, (const void *)&item, sizeof item);
}

static bool comes_before(const tw_shortlist *list, const void *a, const void *b)
{
    return (list->name_of ? strcmp(list->name_of(a), list->name_of(b)) : strcmp(a, b)) < 0;
}

static void replace_top(const tw_shortlist *list, size_t count, const void *item)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count &&
                 comes_before(list, listed_at(list, child), listed_at(list, child + 1));
        if (!comes_before(list, item, listed_at(list, child))) break;
        list_at(list, at, listed_at(list, child));
    }
    list_at(list, at, item);
}

void tw_shortlist_offer(tw_shortlist *list, const void *item)
{
    size_t at = list->offered++;
    if (!list->items || !list->most) return;
    if (at >= list->most) {
        if (comes_before(list, item, listed_at(list, 0))) replace_top(list, list->most, item);
        return;
    }
    for (; at && comes_before(list, listed_at(list, (at - 1) / 2), item); at = (at - 1) / 2)
        list_at(list, at, listed_at(list, (at - 1) / 2));
    list_at(list, at, item);
}

size_t tw_shortlist_finish(const tw_shortlist *list)
{
    for (size_t count = list->items ? TW_MIN(list->offered, list->most) : 0; count-- > 1;) {
        const void *last = listed_at(list, count);
        list_at(list, count, listed_at(list, 0));
        replace_top(list, count, last);
    }
    return list->offered;
}
