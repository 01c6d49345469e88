/* Gathering the injected fields that an entity or a prefab cannot fill from its own components. */
#include "scene/loader.h"

/* Lists are shared between shapes, so each is copied to grow. They are as short as the program's
 * injected fields are few. */
static bool add_need(tws_loader *loader, const twj_place *place, tws_shape *shape, tws_need need)
{
    const size_t count = shape->need_count;
    for (size_t i = 0; i < count; i++)
        if (shape->needs[i].field == need.field && shape->needs[i].of_child == need.of_child)
            return true;
    tws_need *needs = tws_spend(&loader->reader, place, (count + 1) * sizeof need)
                          ? tws_keep(&loader->reader, count + 1, sizeof need)
                          : NULL;
    if (!needs) return false;
    if (count) memcpy(needs, shape->needs, count * sizeof need);
    needs[count] = need;
    shape->needs = needs;
    shape->need_count++;
    return true;
}

bool tws_add_child_needs(tws_loader *loader, const twj_place *place, tws_shape *shape,
                         const tws_shape *child)
{
    tws_shape own = *child;
    shape->has_hook |= child->has_hook;
    if (!tws_add_own_needs(loader, place, &own)) return false;
    for (size_t i = 0; i < own.need_count; i++)
        if (!add_need(loader, place, shape,
                      (tws_need){own.needs[i].holder, own.needs[i].field, true}))
            return false;
    return true;
}

static bool is_sibling(const tws_loader *loader, const tws_shape *shape, const tkw_type *holder,
                       const tkw_field *field)
{
    const tkw_type *wanted = tkw_type_find(loader->reader.world, field->type->name);
    return !field->source && wanted != holder && tws_shape_has(shape, wanted);
}

bool tws_add_own_needs(tws_loader *loader, const twj_place *place, tws_shape *shape)
{
    for (size_t i = 0; i < shape->type_count; i++) {
        const tkw_type *holder = shape->types[i];
        for (const tkw_field *field = holder->fields; field && field->name; field++)
            if ((field->meaning == TKW_MEANS_NEEDS || field->meaning == TKW_MEANS_WANTS) &&
                !is_sibling(loader, shape, holder, field) &&
                !add_need(loader, place, shape, (tws_need){holder, field, false}))
                return false;
    }
    return true;
}
