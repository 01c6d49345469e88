#include "whole/fair.h"

#include "net/arena.h"
#include "support/playground.h"

enum { COLUMNS = 16, ROWS = 10, CELL = 16, WALL = 1, LEDGE = 2 };

typedef struct {
    TKW_ARRAY_OF(uint32_t) marks;
} Trail;

typedef struct {
    int32_t amount;
    tkw_string reason;
} Admires;

TKW_DESCRIBE(Gazette,
             TKW_FIELDS(Gazette, digest, population, contacts, digs, endings, solutions, hits));
TKW_COMPONENT(Trail, TKW_FIELDS(Trail, TKW_GROWABLE(marks)));
TKW_RELATION(Admires, TKW_FIELDS(Admires, amount, TKW_STRING(reason)));
TKW_RELATION_TAG(Dances, .symmetric = true, .exclusive = true);
TKW_RELATION_TAG(Serves, .transitive = true, .destroys_source = true);

static uint32_t roll(tkw_world *world, uint32_t limit)
{
    return tkw_random_below(tkw_world_rng(world), limit);
}

/* The digest makes the order of callbacks part of the hash. */
static Gazette *note(tkw_world *world, uint32_t value)
{
    Gazette *gazette = tkw_find(world, Gazette, NULL);
    gazette->digest = gazette->digest * 31 + value;
    return gazette;
}

static tkw_entity pick_of(tkw_world *world, const tkw_type *type)
{
    const tkw_query query = {.all = {{type}}, .disabled_too = true};
    const uint32_t count = (uint32_t)tkw_count(world, &query);
    if (!count) return (tkw_entity){0, 0};
    tkw_iter it = tkw_iterate(world, &query);
    for (uint32_t left = 1 + roll(world, count); left; left--)
        tkw_next(&it);
    return it.entity;
}

tkw_entity fair_pick(tkw_world *world)
{
    return pick_of(world, NULL);
}

static tkw_point any_place(tkw_world *world)
{
    const float x = (float)roll(world, COLUMNS * CELL);
    return (tkw_point){x, (float)roll(world, ROWS * CELL)};
}

static void embody(tkw_world *world, tkw_entity entity, uint32_t number)
{
    const tkw_point at = any_place(world);
    const tkw_solid_kind kind = number % 5 ? TKW_SOLID_MOVING : (tkw_solid_kind)(number % 2);
    tkw_set(world, entity, tkw_transform2d, tkw_at(at.x, at.y));
    tkw_set(world, entity, tkw_collider2d,
            {.radius = 5,
             .width = number % 2 ? 9.0F : 0,
             .height = number % 2 ? 7.0F : 0,
             .layers = 1U << number % 3,
             .seeks = number % 8});
    tkw_set(world, entity, tkw_solid_body2d, {kind, .bounce = (float)(number % 3) / 2});
    tkw_set(world, entity, tkw_rigid_body2d, {.vx = (float)(number % 300) - 150});
    if (number % 4) tkw_set(world, entity, tkw_gravity2d, tkw_gravity(0, 600));
}

static void animate(tkw_world *world, tkw_entity entity, uint32_t number)
{
    tkw_set(world, entity, tkw_clip2d, {.image.text = "sheet"});
    tkw_set(world, entity, tkw_animation2d,
            {(float)(number % 4), (int32_t)(number % 3), .destroys = number % 5 == 0});
}

static void dig(tkw_world *world, uint32_t number)
{
    tkw_entity layer = pick_of(world, TKW_TYPE_OF(tkw_tile_layer2d));
    if (!layer.index) {
        layer = tkw_spawn(world);
        tkw_add(world, layer, tkw_transform2d);
        tkw_set(world, layer, tkw_tile_layer2d, tkw_tile_layer("ground", 0));
    }
    const tkw_cell cell = {(int32_t)(number % COLUMNS), (int32_t)roll(world, ROWS)};
    note(world, tkw_tile_at(world, layer, cell));
    if (!tkw_tile_set(world, layer, cell, number % 3)) note(world, 0)->digs++;
}

static void look_around(tkw_world *world)
{
    const tkw_point from = any_place(world), to = any_place(world);
    tkw_hit2d hits[4];
    size_t count = tkw_cast(world, &(tkw_cast_desc){from, to, .radius = 2}, hits, 2);
    count += tkw_nearest(world, &(tkw_nearest_desc){.from = from}, hits + count, 2);
    for (size_t i = 0; i < count; i++)
        note(world, hits[i].entity.index + (uint32_t)hits[i].distance)->hits++;
}

static void pair_up(tkw_world *world, tkw_entity entity, tkw_entity other, uint32_t number)
{
    switch (number % 8) {
    case 0: tkw_add_pair(world, entity, Serves, other); break;
    case 1:
    case 2: tkw_add_pair(world, entity, Dances, other); break;
    case 3: tkw_remove(world, entity, Admires); break;
    default:
        tkw_set_pair(world, entity, Admires, other,
                     {(int32_t)number, {.text = &"for its hat"[number % 11]}});
    }
}

static void change_something(tkw_world *world)
{
    const tkw_type *const parts[] = {TKW_TYPE_OF(tkw_collider2d), TKW_TYPE_OF(tkw_solid_body2d),
                                     TKW_TYPE_OF(tkw_transform2d), TKW_TYPE_OF(tkw_animation2d),
                                     TKW_TYPE_OF(Trail)};
    const tkw_entity entity = fair_pick(world), other = fair_pick(world);
    const uint32_t number = roll(world, 1000);
    if (!entity.index) return;
    switch (roll(world, 16)) {
    case 0:
    case 1:
    case 2: embody(world, entity, number); break;
    case 3: animate(world, entity, number); break;
    case 4:
    case 5: dig(world, number); break;
    case 6: look_around(world); break;
    case 7: tkw_add(world, entity, Trail); break;
    case 8: tkw_remove_type(world, entity, parts[number % 5]); break;
    case 9: tkw_set(world, entity, tkw_lifetime, {number * TKW_MILLISECOND}); break;
    case 10: tkw_set(world, entity, tkw_sound_loop, {.clip.text = "hum", .volume = 1}); break;
    case 11:
        if (tkw_has(world, entity, tkw_transform2d)) tkw_teleport(world, entity, 99, 50);
        break;
    default: pair_up(world, entity, other, number);
    }
}

/* A session allows no changes between steps, so the population is kept up from here too. */
static void direct(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    const uint32_t aim = note(world, 0)->population;
    const size_t count = tkw_count(world, &(tkw_query){.disabled_too = true});
    if (count < aim) tkw_instantiate(world, "pair");
    if (count > aim) tkw_destroy(world, fair_pick(world));
    for (uint32_t left = 6 + aim / 40; left; left--)
        change_something(world);
}

/* As tkw::vector's push_back. */
static void push_on_heap(Trail *trail, uint32_t mark)
{
    const size_t count = trail->marks.count;
    if (tkw_heap_reserve_(&trail->marks, sizeof mark, count, count + 1))
        trail->marks.items[trail->marks.count++] = mark;
}

static void leave_marks(tkw_batch *batch)
{
    Trail *trails = tkw_write(batch, Trail);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        const uint32_t mark = tkw_random_below(&rng, 40);
        const tkw_entity entity = tkw_batch_entity(batch, i);
        if (mark < 20) push_on_heap(&trails[i], mark);
        if (mark == 20) tkw_push(batch->world, &trails[i].marks, uint32_t, mark);
        if (mark == 21) tkw_resize(batch->world, &trails[i].marks, 1);
        if (mark == 22) tkw_play_sound(batch->world, (tkw_entity){0, 0}, "step", 1);
        if (mark == 23) tkw_add_pair(batch->world, entity, Admires, tkw_batch_entity(batch, 0));
    }
}

static void note_solution(tkw_ctx *ctx, tkw_entity entity)
{
    note(ctx->world, entity.index + tkw_variable(ctx->solution, "other").index)->solutions++;
}

static void note_entity(tkw_ctx *ctx, tkw_entity entity)
{
    note(ctx->world, entity.index);
}

static void bump(tkw_ctx *ctx, tkw_entity entity, const void *event)
{
    const tkw_contact2d *contact = event;
    note(ctx->world, entity.index + contact->other.index + (uint32_t)contact->row)->contacts++;
    tkw_play_sound(ctx->world, entity, "bump", 1);
    if (roll(ctx->world, 6) == 0) change_something(ctx->world);
}

static void end_animation(tkw_ctx *ctx, tkw_entity entity, const void *event)
{
    (void)event;
    note(ctx->world, entity.index)->endings++;
}

static void admit(tkw_ctx *ctx, tkw_entity player)
{
    embody(ctx->world, player, 7);
}

static void steer(tkw_ctx *ctx, tkw_entity player)
{
    const Pad pad = *tkw_peek(ctx->world, player, Pad);
    tkw_set(ctx->world, player, tkw_rigid_body2d, {.vx = 90.0F * pad.x, .vy = 90.0F * pad.y});
    if (pad.fire) change_something(ctx->world);
}

static void add_assets(tkw_world *world)
{
    static const uint8_t pixels[4 * 4 * CELL * CELL];
    tkw_tile cells[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        cells[i] = i / COLUMNS == ROWS - 1 || (i + 1) % COLUMNS < 2 ? WALL : 0;
    const tkw_tile_desc tiles[] = {{WALL, .solid = true}, {LEDGE, .solid = true, .one_way = true}};
    tkw_image_add(world,
                  &(tkw_image_desc){"sheet", .pixels = pixels, .width = 4 * CELL, .height = CELL,
                                    .frame_width = CELL, .frame_time = 30 * TKW_MILLISECOND},
                  NULL);
    tkw_map_add(world,
                &(tkw_map_desc){"ground", CELL, CELL,
                                .tilesets = &(tkw_tileset_desc){.first = 1, .image = "sheet"},
                                .tileset_count = 1, .tiles = tiles, .tile_count = 2,
                                .cells = &(tkw_cells_desc){0, {0, 0, COLUMNS, ROWS}, cells},
                                .cells_count = 1},
                NULL);
}

static void add_callbacks(tkw_world *world)
{
    const tkw_system_desc systems[] = {
        {.name = "fair", .update = direct},
        {.name = "marks", .writes = TKW_TYPES(Trail), .batch = leave_marks},
        {.name = "fans",
         .search = "Admires($this, $other), Admires($this, $other).amount > 99, !Dances($other, _)",
         .each = note_solution},
        {.name = "servants", .search = "Serves($this, $other)", .each = note_solution},
        {.name = "dancers",
         .search = "(Dances, *)",
         .inserted = note_entity,
         .removed = note_entity},
        {.name = "players",
         .query.all = TKW_TYPES(tkw_player, Pad),
         .inserted = admit,
         .each = steer},
    };
    const tkw_observer_desc observers[] = {
        {TKW_TYPE_OF(tkw_contact_begin2d), .received = bump},
        {TKW_TYPE_OF(tkw_contact_end2d), .received = bump},
        {TKW_TYPE_OF(tkw_animation_end), .received = end_animation},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        tkw_system_add(world, &systems[i]);
    for (size_t i = 0; i < sizeof observers / sizeof *observers; i++)
        tkw_observer_add(world, &observers[i]);
}

void fair_define(tkw_world *world, int population)
{
    const unsigned systems = TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_CONTACTS | TKW_2D_MAPS;
    tkw_2d_add(world, &(tkw_2d_desc){.systems = systems, .local = true});
    playground_define(world, population);
    tkw_register(world, Admires);
    tkw_register(world, Dances);
    tkw_register(world, Serves);
    tkw_service_add(
        world, &(tkw_service_desc){TKW_TYPE_OF(Gazette),
                                   .value = &(Gazette){0, .population = (uint32_t)population}});
    add_assets(world);
    add_callbacks(world);
}
