/* A pause menu that runs while the game stands still. See docs/recipes.md. */
#include <stdio.h>
#include <tickwork/tickwork.h>

static void play(tkw_ctx *ctx)
{
    printf("the game is at %.0f s\n", tkw_to_seconds(ctx->now));
}

static void show_menu(tkw_ctx *ctx)
{
    printf("the menu is open at %.0f s of real time\n", tkw_to_seconds(ctx->now));
}

static bool is_paused(tkw_ctx *ctx)
{
    return tkw_clock_paused(ctx->world, TKW_CLOCK_MAIN);
}

static void add_pause_menu(tkw_world *world)
{
    tkw_system_add(world, &(tkw_system_desc){.name = "menu",
                                             .clock = TKW_CLOCK_REAL,
                                             .condition = is_paused,
                                             .update = show_menu});
}

static void toggle_pause(tkw_world *world)
{
    tkw_clock_pause(world, TKW_CLOCK_MAIN, !tkw_clock_paused(world, TKW_CLOCK_MAIN));
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(world, &(tkw_system_desc){.name = "play", .update = play});
    add_pause_menu(world);

    for (int frame = 0; frame < 6; frame++) {
        if (frame == 2 || frame == 4) toggle_pause(world); /* the player presses Escape */
        tkw_step(world, TKW_SECOND);
    }
    tkw_world_free(world);
    return 0;
}
