/* Short ways to make what is seen. */
#include "game.h"

tkw_render_target2d sprite(const char *image, float width, float height, float z)
{
    tkw_render_target2d look = tkw_sprite(image, NULL);
    look.width = width;
    look.height = height;
    look.z = z;
    return look;
}

tkw_render_target2d light(const char *image, float width, float height, float z, uint32_t rgb)
{
    tkw_render_target2d look = sprite(image, width, height, z);
    look.tint = tkw_rgb(rgb);
    look.additive = true;
    return look;
}

/* From the HUD up, things do not shake with the camera. */
tkw_render_target2d writing(const char *text, float size, float z, uint32_t rgb)
{
    tkw_render_target2d look = tkw_label(text, size, tkw_rgb(rgb));
    look.font.text = "tkw.bold";
    look.z = z;
    look.screen = z >= Z_HUD;
    return look;
}

tkw_render_target2d panel(float width, float height, float z, uint32_t rgb, float opacity)
{
    tkw_render_target2d look = tkw_box(width, height, tkw_rgb(rgb));
    look.opacity = opacity;
    look.z = z;
    look.screen = z >= Z_HUD;
    return look;
}

tkw_entity place(tkw_world *world, float x, float y, tkw_render_target2d look)
{
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, tkw_transform2d, tkw_at(x, y));
    tkw_set(world, entity, tkw_render_target2d, look);
    return entity;
}

tkw_entity make(tkw_world *world, const char *prefab, tkw_point at)
{
    const tkw_entity entity = tkw_instantiate(world, prefab);
    tkw_set(world, entity, tkw_transform2d, tkw_at(at.x, at.y));
    return entity;
}

tkw_entity launch(tkw_world *world, const char *prefab, tkw_point at, float angle, float speed)
{
    const tkw_entity entity = tkw_instantiate(world, prefab);
    tkw_set(world, entity, tkw_transform2d, {at.x, at.y, angle, .scale_x = 1, .scale_y = 1});
    tkw_set(world, entity, tkw_rigid_body2d,
            {.vx = speed * (float)tkw_cos(angle), .vy = speed * (float)tkw_sin(angle)});
    return entity;
}

/* What has gone, such as a lost ship, is taken to be where a new ship comes in. */
tkw_point position(tkw_world *world, tkw_entity entity)
{
    const tkw_transform2d *at = tkw_peek(world, entity, tkw_transform2d);
    return at ? (tkw_point){at->x, at->y} : (tkw_point){MIDDLE_X, HEIGHT - 90};
}

float radius_of(tkw_world *world, tkw_entity entity)
{
    const tkw_collider2d *collider = tkw_peek(world, entity, tkw_collider2d);
    return collider ? collider->radius : 0;
}

float clamp(float value, float least, float most)
{
    return value < least ? least : value > most ? most : value;
}
