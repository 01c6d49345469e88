/* tkw_assets_check: whether every render target names an image, a tag and a font that exist. */
#include "2d/assets/assets.h"

static void add_user(tkw_error *failure, const char *kind, const char *name)
{
    const size_t length = strlen(failure->message);
    (void)snprintf(failure->message + length, sizeof failure->message - length, " (for %s \"%s\")",
                   kind, name);
}

static void check_target(tw2_assets *assets, const tkw_render_target2d *target, tkw_error *failure)
{
    tw2_sprite sprite;
    if (target->kind == TKW_TEXT) tw2_find_font(assets, target->font.text, failure);
    if (target->kind == TKW_SPRITE && tw2_find_sprite(assets, target, &sprite, failure))
        tw2_find_frame(assets, target, &sprite, target->frame, failure);
}

static bool is_empty(tkw_string string)
{
    return !string.text || !*string.text;
}

/* The default kind is a sprite, so a shape or a text with none would be silently left out. */
static bool lacks_kind(const tkw_render_target2d *target)
{
    return target->kind == TKW_SPRITE && is_empty(target->image) &&
           (!is_empty(target->text) || target->points.count || target->width != 0);
}

static void check_entities(tkw_world *world, tw2_assets *assets, tkw_error *failure)
{
    const tkw_query query = {.all = TKW_TYPES(tkw_render_target2d), .disabled_too = true};
    for (tkw_iter it = tkw_iterate(world, &query); !failure->status && tkw_next(&it);) {
        const tkw_render_target2d *target = tkw_peek(world, it.entity, tkw_render_target2d);
        check_target(assets, target, failure);
        if (lacks_kind(target))
            tw2_say(
                world, failure, TKW_ERROR_ARGUMENT,
                "a RenderTarget2D is a sprite with no image; give it an image, or another kind");
        const char *name = failure->status ? tkw_name(world, it.entity) : NULL;
        if (name) add_user(failure, "entity", name);
    }
}

static void check_prefab(tkw_world *world, tw2_assets *assets, const char *name, tkw_error *failure)
{
    TW_ARRAY(tkw_value) values = {0};
    const size_t count = tkw_prefab_peek(world, name, NULL, 0);
    if (!TW_EXTEND(tkw_world_allocator(world), values, count))
        tw2_fail_memory(world, failure, "tkw_assets_check");
    tkw_prefab_peek(world, name, values.at, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        if (values.at[i].value &&
            !strcmp(values.at[i].type->name, TKW_TYPE_OF(tkw_render_target2d)->name))
            check_target(assets, values.at[i].value, failure);
    if (failure->status) add_user(failure, "prefab", name);
    TW_RELEASE(tkw_world_allocator(world), values);
}

static void check_prefabs(tkw_world *world, tw2_assets *assets, tkw_error *failure)
{
    TW_ARRAY(const char *) names = {0};
    if (!TW_EXTEND(tkw_world_allocator(world), names, tkw_world_prefabs(world, NULL, 0)))
        tw2_fail_memory(world, failure, "tkw_assets_check");
    tkw_world_prefabs(world, names.at, names.count);
    for (uint32_t i = 0; i < names.count && !failure->status; i++)
        check_prefab(world, assets, names.at[i], failure);
    TW_RELEASE(tkw_world_allocator(world), names);
}

tkw_status tkw_assets_check(tkw_world *world, tkw_error *error)
{
    if (tw2_refuse_in_batch(world, "tkw_assets_check", error)) return TKW_ERROR_BUSY;
    tkw_error failure = {0};
    tw2_assets *assets = tw2_assets_of(world, &failure);
    if (assets) check_entities(world, assets, &failure);
    if (assets && !failure.status) check_prefabs(world, assets, &failure);
    return tw2_pass_on(world, error, &failure);
}
