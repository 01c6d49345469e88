/* One source for plugins that differ only in their type, so that its descriptor has one place. */
#include "plugin.h"

#ifndef ELEMENT
#define ELEMENT Fire
#define COUNT 1
#endif

/* So that ELEMENT is expanded before a macro pastes it. */
#define EXPANDED(macro, ...) macro(__VA_ARGS__)

typedef struct {
    int32_t values[COUNT];
} ELEMENT;
TKW_COMPONENT(ELEMENT, TKW_FIELDS(ELEMENT, values));

int give_element(tkw_world *world, tkw_entity entity)
{
    ELEMENT element;
    for (int i = 0; i < COUNT; i++)
        element.values[i] = i + 1;
    if (EXPANDED(tkw_has, world, entity, ELEMENT) ||
        EXPANDED(tkw_set, world, entity, ELEMENT, element))
        return -1;
    const ELEMENT *stored = EXPANDED(tkw_get, world, entity, ELEMENT);
    int sum = 0;
    for (int i = 0; stored && i < COUNT; i++)
        sum += stored->values[i];
    return sum;
}
