/* A level from Tiled, a crowd of rats, and a hero who can break crates but not walk through walls.
 *
 *     keep              the hero walks east by itself for ten seconds
 *     keep last.png     the same, with a picture at the end
 *     keep --play       in a window, with the arrow keys
 */
#include <stdio.h>
#include <string.h>
#include <tickwork/tiled.h>
#ifdef HAS_WINDOW
#include <tickwork/window.h>
#endif

typedef struct Nest {
    int rats; /* each nest's object in the map has this property */
} Nest;

TKW_COMPONENT(Nest, TKW_FIELDS(Nest, rats));
TKW_TAG(Rat);

static void add_walker(tkw_world *world, const char *name, float radius, float mass, uint32_t rgb)
{
    const tkw_prefab_desc walker = {
        name, .values = {TKW_JUST(tkw_transform2d), TKW_JUST(tkw_rigid_body2d),
                         TKW_WITH(tkw_collider2d, {.radius = radius}),
                         TKW_WITH(tkw_solid_body2d, {TKW_SOLID_MOVING, .mass = mass}),
                         TKW_WITH(tkw_render_target2d, tkw_circle(radius, tkw_rgb(rgb)))}};
    tkw_prefab_add(world, &walker);
}

static tkw_point place_of(tkw_world *world, tkw_entity entity)
{
    return tkw_matrix_apply(tkw_world_matrix(world, entity), (tkw_point){0, 0});
}

static void fill_nest(tkw_ctx *ctx, tkw_entity nest)
{
    const tkw_point middle = place_of(ctx->world, nest);
    for (int i = 0; i < tkw_peek(ctx->world, nest, Nest)->rats; i++) {
        const int column = i % 10 - 5, row = i / 10 - 5;
        const tkw_entity rat = tkw_instantiate(ctx->world, "Rat");
        tkw_add(ctx->world, rat, Rat);
        tkw_set(ctx->world, rat, tkw_transform2d,
                tkw_at(middle.x + 6 * (float)column, middle.y + 6 * (float)row));
    }
}

static void chase(tkw_ctx *ctx, tkw_entity rat)
{
    const tkw_point from = place_of(ctx->world, rat);
    const tkw_point to = place_of(ctx->world, tkw_named(ctx->world, "hero"));
    const double angle = tkw_atan2(to.y - from.y, to.x - from.x);
    tkw_set(ctx->world, rat, tkw_rigid_body2d,
            {.vx = (float)(45 * tkw_cos(angle)), .vy = (float)(45 * tkw_sin(angle))});
}

static void walk(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    const tkw_input *keys = tkw_step_input(world);
    const bool is_played = *(const bool *)ctx->user;
    const float x =
        is_played ? (float)(tkw_down(keys, TKW_KEY_RIGHT) - tkw_down(keys, TKW_KEY_LEFT)) : 1;
    const float y = (float)(tkw_down(keys, TKW_KEY_DOWN) - tkw_down(keys, TKW_KEY_UP));
    const tkw_entity hero = tkw_named(world, "hero"),
                     walls = tkw_at_path(world, hero, "../../Walls");
    tkw_set(world, hero, tkw_rigid_body2d, {.vx = 80 * x, .vy = 80 * y});

    const tkw_point at = place_of(world, hero);
    const tkw_cell ahead = tkw_cell_at(world, walls, (tkw_point){at.x + 7 * x, at.y + 7 * y});
    const char *properties = tkw_tile_properties(world, walls, tkw_tile_at(world, walls, ahead));
    if (!tkw_tiled_property(properties, "breaks", NULL, 0)) return;
    tkw_tile_set(world, walls, ahead, 0);
    printf("the hero breaks the crate at column %d, row %d\n", ahead.column, ahead.row);
}

static tkw_status run(tkw_world *world, bool is_played, const char *picture)
{
    const tkw_render_desc view = {640, 352, .pixel_width = 1280, .pixel_height = 704};
#ifdef HAS_WINDOW
    if (is_played) return tkw_window_run(world, &(tkw_window_desc){"Keep", .view = view}, NULL);
#endif
    if (is_played) return puts("this copy has no window"), TKW_ERROR_MISSING;
    for (int step = 0; step < 600; step++)
        tkw_step(world, TKW_SECOND / 60);
    printf("the hero stands at x = %.0f, with %zu rats behind\n",
           (double)place_of(world, tkw_named(world, "hero")).x,
           tkw_count(world, &(tkw_query){.all = TKW_TYPES(Rat)}));
    return picture ? tkw_screenshot(world, &view, picture, NULL) : TKW_OK;
}

int main(int argc, char **argv)
{
    bool is_played = argc > 1 && !strcmp(argv[1], "--play");
    tkw_world *world = tkw_world_new(NULL);
    tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_ALL | TKW_2D_SOLIDS});
    tkw_tiled_add(world);
    add_walker(world, "Hero", 6, 100, 0xffd166);
    add_walker(world, "Rat", 3, 1, 0x4a2c2a);
    tkw_prefab_add(world, &(tkw_prefab_desc){"Nest", .values = {TKW_JUST(Nest)}});
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Nest), .inserted = fill_nest});
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Rat), .each = chase});
    tkw_system_add(world, &(tkw_system_desc){.user = &is_played, .update = walk});

    const tkw_tiled_desc level = {.path = EXAMPLE_DIR "/keep.tmx"};
    const bool failed =
        !tkw_tiled_load(world, &level, NULL).index || run(world, is_played, argv[1]);
    tkw_world_free(world);
    return failed;
}
