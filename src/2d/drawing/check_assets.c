/* tkw_assets_check: whether the images, tags and fonts of all render targets and clips exist. */
#include "2d/assets/assets.h"
#include "2d/drawing/clip.h"
#include "2d/drawing/tiles.h"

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

/* Either may be NULL. */
static void check_both(tw2_assets *assets, const tkw_render_target2d *target,
                       const tkw_clip2d *clip, tkw_error *failure)
{
    if (!clip) {
        if (target) check_target(assets, target, failure);
        return;
    }
    const tkw_render_target2d played = tw2_with_clip(NULL, clip),
                              drawn = tw2_with_clip(target, clip);
    check_target(assets, &played, failure);
    if (!failure->status) check_target(assets, &drawn, failure);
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
    const bool local_too = tkw_may_read_local(world);
    const bool sees_targets = local_too || !tw2_has_local_targets(world);
    const tkw_query query = {
        .any = {{TKW_TYPE_OF(tkw_clip2d), sees_targets ? TKW_TYPE_OF(tkw_render_target2d) : NULL}},
        .disabled_too = true,
        .local_too = local_too};
    for (tkw_iter it = tkw_iterate(world, &query); !failure->status && tkw_next(&it);) {
        const tkw_render_target2d *target =
            sees_targets ? tkw_peek(world, it.entity, tkw_render_target2d) : NULL;
        const tkw_clip2d *clip = tkw_peek(world, it.entity, tkw_clip2d);
        check_both(assets, target, clip, failure);
        if (!clip && target && lacks_kind(target))
            tw2_say(
                world, failure, TKW_ERROR_ARGUMENT,
                "a RenderTarget2D is a sprite with no image; give it an image, or another kind");
        const char *name = failure->status ? tkw_name(world, it.entity) : NULL;
        if (name) add_user(failure, "entity", name);
    }
}

static const void *value_among(const tkw_value *values, size_t count, const tkw_type *type)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(values[i].type->name, type->name)) return values[i].value;
    return NULL;
}

static void check_prefab(tkw_world *world, tw2_assets *assets, const char *name, tkw_error *failure)
{
    TW_ARRAY(tkw_value) values = {0};
    const size_t count = tkw_prefab_peek(world, name, NULL, 0);
    if (!TW_EXTEND(tkw_world_allocator(world), values, count))
        tw2_fail_memory(world, failure, "tkw_assets_check");
    tkw_prefab_peek(world, name, values.at, values.count);
    check_both(assets, value_among(values.at, values.count, TKW_TYPE_OF(tkw_render_target2d)),
               value_among(values.at, values.count, TKW_TYPE_OF(tkw_clip2d)), failure);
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
    if (assets && !failure.status) tw2_check_maps(world, assets, &failure);
    return tw2_pass_on(world, error, &failure);
}
