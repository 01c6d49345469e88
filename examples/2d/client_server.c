/* A client with sprites and a HUD, and a server with neither, keep one hash. */
#include <stdio.h>
#include <tickwork/2d.h>

/* All the input that the simulation sees. A real client would send it to the server. */
typedef struct {
    int32_t way;
} Controls;

TKW_DESCRIBE(Controls, TKW_FIELDS(Controls, way));
TKW_TAG(Ship);

static void steer(tkw_ctx *ctx, tkw_entity ship)
{
    const Controls *controls = tkw_find(ctx->world, Controls, NULL);
    tkw_set(ctx->world, ship, tkw_rigid_body2d, {.vx = 100 * (float)controls->way});
}

static tkw_world *open_game(unsigned systems)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_2d_add(world, &(tkw_2d_desc){.systems = systems, .local = true});
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Controls)});
    tkw_system_add(
        world, &(tkw_system_desc){.name = "steer", .query.all = TKW_TYPES(Ship), .each = steer});
    const tkw_entity ship = tkw_spawn(world);
    tkw_add(world, ship, Ship);
    tkw_set(world, ship, tkw_transform2d, tkw_at(100, 100));
    return world;
}

static void dress(tkw_ctx *ctx, tkw_entity ship)
{
    tkw_set(ctx->world, ship, tkw_render_target2d, tkw_box(40, 20, tkw_rgb(0xffd166)));
}

static void follow_mouse(tkw_ctx *ctx)
{
    const tkw_input *input = tkw_step_input(ctx->world);
    tkw_teleport(ctx->world, tkw_named(ctx->world, "cursor"), input->mouse_x, input->mouse_y);
}

static void add_view(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "dress",
                                             .local = true,
                                             .query.all = TKW_TYPES(Ship),
                                             .inserted = dress});
    tkw_system_add(world,
                   &(tkw_system_desc){.name = "follow", .local = true, .update = follow_mouse});
    const tkw_entity cursor = tkw_spawn_local(world);
    tkw_set_name(world, cursor, "cursor");
    tkw_set(world, cursor, tkw_transform2d, tkw_at(0, 0));
    tkw_set(world, cursor, tkw_render_target2d, tkw_circle(4, tkw_rgb(0xffffff)));
}

static void step(tkw_world *world, Controls controls)
{
    *tkw_find(world, Controls, NULL) = controls;
    tkw_step(world, TKW_SECOND / 60);
}

int main(void)
{
    tkw_world *client = open_game(TKW_2D_MOTION | TKW_2D_INPUT | TKW_2D_RENDERER);
    tkw_world *server = open_game(TKW_2D_MOTION);
    add_view(client);
    for (int frame = 0; frame < 60; frame++) {
        tkw_feed_mouse(client, (float)frame, 50); /* as a window does */
        tkw_feed_button(client, TKW_KEY_RIGHT, frame >= 30);

        const tkw_input *input = tkw_pending_input(client);
        const Controls controls = {tkw_down(input, TKW_KEY_RIGHT) - tkw_down(input, TKW_KEY_LEFT)};
        step(client, controls);
        step(server, controls);
    }
    const tkw_entity ship = tkw_first(tkw_iterate(server, &(tkw_query){.all = TKW_TYPES(Ship)}));
    printf("the server's ship is at %.0f\n", (double)tkw_world_matrix(server, ship).x);
    printf("the client draws %d things\n", (int)tkw_render(client, NULL)->quad_count);
    puts(tkw_hash(client) == tkw_hash(server) ? "one hash" : "desync");
    tkw_world_free(client);
    tkw_world_free(server);
}
