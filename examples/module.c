/* A module of one's own: ropes. It stands for any library that keeps its state in its own arrays,
 * as a physics engine does. The state is a part, so the world hashes, rewinds and saves it, and the
 * game below does nothing for that. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tickwork/tickwork.h>

/* ---- What the module's header would have ---- */

/* For an entity that hangs from a rope's end. The module keeps x and y up to date. */
typedef struct {
    uint32_t knot;
    float x, y;
} Hanging;

TKW_COMPONENT(Hanging, .name = "ropes.Hanging", TKW_FIELDS(Hanging, knot, x, y));

static tkw_status ropes_add(tkw_world *world);
static tkw_status ropes_hang(tkw_world *world, tkw_entity entity, uint32_t length);

/* ---- The module ---- */

/* Each hangs one unit from the knot before it, unless it is fixed. */
typedef struct {
    float x, y, old_x, old_y;
    bool fixed;
} Knot;

TKW_DESCRIBE(Knot, .name = "ropes.Knot", TKW_FIELDS(Knot, x, y, old_x, old_y, fixed));

typedef struct {
    Knot *knots;
    size_t count, room;
} Ropes;

static void drop_ropes(void *state, const tkw_allocator *allocator)
{
    Ropes *ropes = state;
    if (ropes->knots) allocator->free(ropes->knots, ropes->room * sizeof(Knot), allocator->user);
    *ropes = (Ropes){0};
}

static tkw_status reserve(Ropes *ropes, size_t count, const tkw_allocator *allocator)
{
    if (count <= ropes->room) return TKW_OK;
    Knot *knots = allocator->alloc(2 * count * sizeof(Knot), _Alignof(Knot), allocator->user);
    if (!knots) return TKW_ERROR_MEMORY;
    const Ropes larger = {knots, ropes->count, 2 * count};
    if (ropes->count) memcpy(knots, ropes->knots, ropes->count * sizeof(Knot));
    drop_ropes(ropes, allocator);
    *ropes = larger;
    return TKW_OK;
}

/* For snapshots and the history. */
static tkw_status copy_ropes(void *to, const void *from, const tkw_allocator *allocator)
{
    Ropes *copy = to;
    const Ropes *ropes = from;
    const tkw_status status = reserve(copy, ropes->count, allocator);
    if (status) return status;
    copy->count = ropes->count;
    if (ropes->count) memcpy(copy->knots, ropes->knots, ropes->count * sizeof(Knot));
    return TKW_OK;
}

/* For saves and the hash. A value goes by its fields, so old saves still load if Knot gains one. */
static void write_ropes(const void *state, tkw_writer *out)
{
    const Ropes *ropes = state;
    tkw_put_u64(out, ropes->count);
    for (size_t i = 0; i < ropes->count; i++)
        tkw_put_value(out, TKW_TYPE_OF(Knot), &ropes->knots[i]);
}

/* A file may be damaged, so this checks what the step relies on. */
static tkw_status read_ropes(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    Ropes *ropes = state;
    const size_t count = tkw_take_count(in, 1);
    const tkw_status status = reserve(ropes, count, allocator);
    if (status) return status;
    for (; ropes->count < count; ropes->count++)
        if (!tkw_take_value(in, TKW_TYPE_OF(Knot), &ropes->knots[ropes->count]))
            return TKW_ERROR_DATA;
    return !count || ropes->knots[0].fixed ? TKW_OK : TKW_ERROR_DATA;
}

/* Brings two knots one unit apart. */
static void tighten(Knot *above, Knot *below)
{
    const float x = below->x - above->x, y = below->y - above->y;
    const float length = fmaxf(sqrtf(x * x + y * y), 0.001F);
    const float share = (length - 1) / length / (above->fixed ? 1.0F : 2.0F);
    below->x -= x * share;
    below->y -= y * share;
    if (above->fixed) return;
    above->x += x * share;
    above->y += y * share;
}

static void swing(tkw_ctx *ctx)
{
    const Ropes *ropes = ctx->user;
    const float seconds = (float)tkw_to_seconds(ctx->delta), fall = 10 * seconds * seconds;
    for (size_t i = 0; i < ropes->count; i++) {
        const Knot was = ropes->knots[i];
        if (!was.fixed)
            ropes->knots[i] =
                (Knot){2 * was.x - was.old_x, 2 * was.y - was.old_y + fall, was.x, was.y, false};
    }
    for (int round = 0; round < 8; round++)
        for (size_t i = 0; i < ropes->count; i++)
            if (!ropes->knots[i].fixed) tighten(&ropes->knots[i - 1], &ropes->knots[i]);
}

static void follow(tkw_batch *batch)
{
    const Ropes *ropes = batch->user;
    Hanging *hanging = tkw_write(batch, Hanging);
    for (int i = 0; i < batch->count; i++) {
        if (hanging[i].knot >= ropes->count) continue;
        hanging[i].x = ropes->knots[hanging[i].knot].x;
        hanging[i].y = ropes->knots[hanging[i].knot].y;
    }
}

static tkw_status ropes_add(tkw_world *world)
{
    const tkw_part_desc part = {.name = "ropes",
                                .size = sizeof(Ropes),
                                .copy = copy_ropes,
                                .write = write_ropes,
                                .read = read_ropes,
                                .drop = drop_ropes};
    const tkw_status status = tkw_register(world, Knot);
    if (status) return status;
    Ropes *ropes = tkw_part_add(world, &part); /* its address holds through every restore */
    const tkw_system_desc systems[] = {
        {.name = "ropes.swing", .update = swing, .user = ropes},
        {.name = "ropes.follow", .writes = TKW_TYPES(Hanging), .batch = follow, .user = ropes}};
    return ropes && tkw_system_add(world, &systems[0]).id && tkw_system_add(world, &systems[1]).id
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

/* The rope starts out level, from the origin. */
static tkw_status ropes_hang(tkw_world *world, tkw_entity entity, uint32_t length)
{
    tkw_status status = tkw_refuse_in_batch(world, "ropes_hang");
    if (status) return status;
    Ropes *ropes = tkw_part_find(world, "ropes");
    if (!ropes) return tkw_report(world, TKW_ERROR_MISSING, "ropes_hang: call ropes_add first");

    status = reserve(ropes, ropes->count + length + 1, tkw_world_allocator(world));
    if (!status)
        status = tkw_set(world, entity, Hanging, {.knot = (uint32_t)ropes->count + length});
    for (uint32_t i = 0; !status && i <= length; i++)
        ropes->knots[ropes->count++] = (Knot){.x = (float)i, .old_x = (float)i, .fixed = !i};
    return status;
}

/* ---- A game that uses it ---- */

static void play(tkw_world *world, int steps, const char *what)
{
    for (int step = 0; step < steps; step++)
        tkw_step(world, TKW_SECOND / 60);
    const Hanging *lamp = tkw_peek(world, tkw_named(world, "lamp"), Hanging);
    printf("%s: at step %d the lamp is at %.1f, %.1f\n", what, (int)tkw_steps(world),
           (double)lamp->x, (double)lamp->y);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL), *other = tkw_world_new(NULL);
    if (ropes_add(world) || ropes_add(other)) return 1;
    const tkw_entity lamp = tkw_spawn(world);
    tkw_set_name(world, lamp, "lamp");
    ropes_hang(world, lamp, 3);
    tkw_history_keep(world, 30);

    play(world, 60, "played");
    tkw_rewind(world, 30);
    play(world, 0, "rewound");

    tkw_buffer save = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    tkw_load_with(other, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL);
    tkw_buffer_free(&save);

    play(world, 30, "replayed");
    play(other, 30, "loaded and played");
    printf("the hashes are %s\n", tkw_hash(world) == tkw_hash(other) ? "equal" : "different");

    tkw_world_free(other);
    tkw_world_free(world);
    return 0;
}
