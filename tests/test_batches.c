/* What a batch may read and write, and how neighbouring batch systems share a stage.
 *
 * These worlds have one thread, which is why their batches may write to `seen`.
 */
#include <string.h>

#include "support/trace.h"

enum { CROWD = 2500 };

static void keep_batch(tkw_batch *batch)
{
    seen.calls++;
    seen.rows += batch->count;
    seen.faults += batch->count < 1;
    seen.ctx = (tkw_ctx){.user = batch->user,
                         .delta = batch->delta,
                         .dt = batch->dt,
                         .system = batch->system,
                         .state = batch->state};
}

TEST(a_batch_is_given_its_system_user_state_and_delta)
{
    const tkw_system added =
        add_system(.user = &world_heap, .state = TKW_TYPE_OF(Health), .batch = keep_batch);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_step(world, MS(500)));
    assert_int_equal(seen.rows, CROWD);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(seen.ctx.system.id, added.id);
    assert_ptr_equal(seen.ctx.user, &world_heap);
    assert_int_equal(((Health *)seen.ctx.state)->points, 100);
    assert_int_equal(seen.ctx.delta, MS(500));
    assert_exactly(seen.ctx.dt, 0.5);
}

TEST(a_system_with_no_members_gets_no_batch)
{
    add_system(.reads = TKW_TYPES(Health), .query.none = TKW_TYPES(Frozen), .batch = keep_batch);
    spawn_with(Position);
    spawn_with(Health, Frozen);
    run_steps(1);
    assert_int_equal(seen.calls, 0);
}

static const tkw_entity *crowd;

/* Adds each entity's Number to the first int32_t of the type in .user. */
static void add_numbers(tkw_batch *batch)
{
    const tkw_type *type = batch->user;
    const Number *numbers = tkw_read(batch, Number);
    unsigned char *values = tkw_write_values(batch, type);
    seen.faults += !is_aligned(values, type->align);
    for (int i = 0; i < batch->count; i++) {
        *(int32_t *)(void *)(values + (size_t)i * type->size) += numbers[i].value;
        seen.faults += !tkw_same(tkw_batch_entity(batch, i), crowd[numbers[i].value]);
    }
    seen.calls++;
}

static bool is_left_out(int number)
{
    return scramble((uint32_t)number) % 3 == 0;
}

static void check_scattered_writes(const tkw_type *written, bool serial)
{
    static tkw_type type;
    type = *written;
    add_system(.user = &type, .reads = TKW_TYPES(Number), .writes = {{written}},
               .query.none = TKW_TYPES(Frozen), .serial = serial, .batch = add_numbers);
    crowd = spawn_numbered(CROWD, (tkw_types){{written}});
    for (int i = 0; i < CROWD; i++)
        if (is_left_out(i)) assert_ok(tkw_add(world, crowd[i], Frozen));
    const int32_t start = *(int32_t *)existing_value(crowd[0], written);
    run_steps(2);
    assert_int_equal(seen.faults, 0);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(*(int32_t *)existing_value(crowd[i], written) - start,
                         is_left_out(i) ? 0 : 2 * i);
}

TEST(scattered_small_values_are_gathered_and_written_back)
{
    check_scattered_writes(TKW_TYPE_OF(Health), false);
    assert_in_range(seen.calls, 1, 2 * CROWD / 32);
}

TEST(scattered_large_values_are_written)
{
    check_scattered_writes(TKW_TYPE_OF(Grid), false);
}

TEST(scattered_over_aligned_values_are_aligned_and_written)
{
    check_scattered_writes(TKW_TYPE_OF(Aligned), false);
}

TEST(scattered_stable_values_are_written)
{
    check_scattered_writes(TKW_TYPE_OF(Anchor), false);
}

TEST(scattered_values_are_written_by_a_serial_system)
{
    check_scattered_writes(TKW_TYPE_OF(Health), true);
}

static void compare_addresses(tkw_batch *batch)
{
    const Anchor *anchors = tkw_read(batch, Anchor);
    for (int i = 0; i < batch->count; i++)
        seen.rows += &anchors[i] == tkw_get(batch->world, tkw_batch_entity(batch, i), Anchor);
}

TEST(stable_values_are_never_gathered)
{
    add_system(.reads = TKW_TYPES(Anchor), .looks_up = TKW_TYPES(Anchor),
               .batch = compare_addresses);
    crowd = spawn_numbered(300, TKW_TYPES(Anchor));
    for (int i = 0; i < 300; i += 3)
        assert_ok(tkw_destroy(world, crowd[i]));
    run_steps(1);
    assert_int_equal(seen.rows, 200);
}

/* Sets x to say which of Health and Enemy an entity has, and spends a point of any Health. */
static void use_optionals(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    Health *healths = tkw_write(batch, Health);
    seen.faults += tkw_batch_has(batch, Health) != (healths != NULL);
    seen.faults += tkw_read(batch, Health) != healths;
    seen.faults += tkw_read(batch, Grid) != NULL;
    for (int i = 0; i < batch->count; i++) {
        positions[i].x = (float)(1 + (healths ? 2 : 0) + (tkw_batch_has(batch, Enemy) ? 4 : 0));
        if (healths) healths[i].points--;
    }
}

TEST(all_of_a_batch_or_none_has_each_optional_component_and_tag)
{
    add_system(.writes = TKW_TYPES(Position, Health), .optional = TKW_TYPES(Health, Enemy, Grid),
               .batch = use_optionals);
    crowd = spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    for (int i = 0; i < CROWD; i++) {
        if (scramble((uint32_t)i) & 2U) assert_ok(tkw_add(world, crowd[i], Health));
        if (scramble((uint32_t)i) & 4U) assert_ok(tkw_add(world, crowd[i], Enemy));
    }
    run_steps(1);
    assert_int_equal(seen.faults, 0);
    for (int i = 0; i < CROWD; i++) {
        const Health *health = tkw_get(world, crowd[i], Health);
        assert_exactly(value_of(crowd[i], Position).x, 1 + (scramble((uint32_t)i) & 6U));
        assert_true(!health || health->points == 99);
    }
}

static void overwrite_grids(tkw_batch *batch)
{
    memset(tkw_write(batch, Grid), 1, (size_t)batch->count * sizeof(Grid));
}

static void check_undeclared_write(tkw_system_desc desc)
{
    desc.name = "vandal";
    desc.batch = overwrite_grids;
    add_described_system(&desc);
    add_system(.user = label("next"), .update = note_update);
    crowd = spawn_numbered(100, TKW_TYPES(Grid));
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "vandal", "Grid", ".writes");
    assert_int_equal(value_of(crowd[50], Grid).cells[0], 0);
    assert_trace("next");
}

TEST(writing_an_undeclared_component_changes_nothing)
{
    check_undeclared_write((tkw_system_desc){.query.all = TKW_TYPES(Grid)});
}

TEST(writing_a_component_declared_in_reads_changes_nothing)
{
    check_undeclared_write((tkw_system_desc){.reads = TKW_TYPES(Grid)});
}

TEST(writing_a_component_declared_only_as_optional_changes_nothing)
{
    check_undeclared_write((tkw_system_desc){.optional = TKW_TYPES(Grid)});
}

static void read_aligned(tkw_batch *batch)
{
    const Aligned *values = tkw_read(batch, Aligned);
    seen.flag = is_aligned(values, _Alignof(Aligned));
    seen.sum += values[batch->count - 1].value;
}

TEST(reading_an_undeclared_component_gets_a_throwaway_array)
{
    add_system(.name = "snoop", .reads = TKW_TYPES(Number), .batch = read_aligned);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "snoop", "Aligned", ".reads");
    assert_true(seen.flag);
    assert_null(tkw_type_find(world, "Aligned"));
}

static void write_two_undeclared(tkw_batch *batch)
{
    Health *healths = tkw_write(batch, Health);
    Grid *grids = tkw_write(batch, Grid);
    healths[batch->count - 1].points = 1;
    grids[batch->count - 1].cells[255] = 1;
}

TEST(a_throwaway_array_outlasts_the_asking_for_another)
{
    add_system(.batch = write_two_undeclared);
    spawn_numbered(1000, TKW_TYPES(Health));
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "Health");
}

static void get_own_health(tkw_batch *batch)
{
    seen.flag = tkw_get(batch->world, tkw_batch_entity(batch, 0), Health) != NULL;
}

TEST(an_undeclared_look_up_is_refused)
{
    add_system(.name = "snoop", .reads = TKW_TYPES(Health), .batch = get_own_health);
    const tkw_entity e = spawn_with(Health);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "snoop", "Health", ".looks_up");

    assert_ok(tkw_destroy(world, e));
    run_steps(1);
}

static void ask_past_the_ends(tkw_batch *batch)
{
    seen.flag = tkw_same(tkw_batch_entity(batch, -1), NO_ENTITY) &&
                tkw_same(tkw_batch_entity(batch, batch->count), NO_ENTITY);
}

TEST(an_index_outside_the_batch_is_no_entity)
{
    add_system(.name = "sloppy", .batch = ask_past_the_ends);
    tkw_spawn(world);
    (void)tkw_step(world, MS(1));
    assert_true(seen.flag);
    assert_logged(TKW_ERROR_ARGUMENT, "sloppy");
}

static void raise_numbers(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        numbers[i].value += CROWD;
}

static void copy_own_number(tkw_batch *batch)
{
    Health *healths = tkw_write(batch, Health);
    const Number *numbers = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++)
        healths[i].points = numbers[i].value;
}

static void copy_number_of_target(tkw_batch *batch)
{
    Health *healths = tkw_write(batch, Health);
    const Target *targets = tkw_read(batch, Target);
    for (int i = 0; i < batch->count; i++)
        healths[i].points = tkw_get(batch->world, targets[i].entity, Number)->value;
}

static void add_raiser(void)
{
    add_system(.writes = TKW_TYPES(Number), .batch = raise_numbers);
}

static void add_looker(void)
{
    add_system(.writes = TKW_TYPES(Health), .reads = TKW_TYPES(Target),
               .looks_up = TKW_TYPES(Number), .batch = copy_number_of_target);
}

/* Each entity targets the one at the other end of the crowd. */
static void check_looked_up_numbers(int raised_by)
{
    crowd = spawn_numbered(CROWD, TKW_TYPES(Health));
    for (int i = 0; i < CROWD; i++)
        assert_ok(tkw_set(world, crowd[i], Target, {crowd[CROWD - 1 - i]}));
    run_steps(1);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(value_of(crowd[i], Health).points, CROWD - 1 - i + raised_by);
}

TEST(a_system_reads_what_an_earlier_one_of_its_stage_wrote)
{
    add_raiser();
    add_system(.writes = TKW_TYPES(Health), .reads = TKW_TYPES(Number), .batch = copy_own_number);
    crowd = spawn_numbered(CROWD, TKW_TYPES(Health));
    run_steps(1);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(value_of(crowd[i], Health).points, i + CROWD);
}

TEST(a_look_up_sees_all_that_an_earlier_system_wrote)
{
    add_raiser();
    add_system(.batch = keep_batch);
    add_looker();
    check_looked_up_numbers(CROWD);
}

TEST(a_look_up_sees_nothing_that_a_later_system_writes)
{
    add_looker();
    add_system(.batch = keep_batch);
    add_raiser();
    check_looked_up_numbers(0);
}

static void note_batch(tkw_batch *batch)
{
    note_update(&(tkw_ctx){.user = batch->user});
}

TEST(a_stage_runs_all_its_systems_on_one_page_before_the_next)
{
    add_system(.user = label("a"), .batch = note_batch);
    add_system(.user = label("b"), .batch = note_batch);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(1);
    assert_non_null(strstr(trace_take(), "b a"));
}

/* Makes each entity's Number one more than that of the entity before it in the run. */
static void count_on_from_the_last(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    Target *last = batch->state;
    for (int i = 0; i < batch->count; i++) {
        const Number *before = tkw_get(batch->world, last->entity, Number);
        numbers[i].value = before ? before->value + 1 : 1;
        last->entity = tkw_batch_entity(batch, i);
    }
}

TEST(a_serial_system_looks_up_its_own_writes_in_order)
{
    add_system(.writes = TKW_TYPES(Number), .looks_up = TKW_TYPES(Number), .serial = true,
               .query.none = TKW_TYPES(Frozen), .state = TKW_TYPE_OF(Target),
               .batch = count_on_from_the_last);
    crowd = spawn_numbered(CROWD, TKW_TYPES(Position));
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(tkw_add(world, crowd[i], Frozen));
    run_steps(1);
    for (tkw_iter it = tkw_iterate(world, QUERY(.none = TKW_TYPES(Frozen))); tkw_next(&it);)
        assert_int_equal(value_of(it.entity, Number).value, ++seen.rows);
}

typedef struct {
    int64_t sum;
    int batch, rows;
    unsigned char rest[100];
} tally;

static void tally_numbers(tkw_batch *batch)
{
    static const unsigned char zeros[sizeof(tally)];
    seen.faults += !is_aligned(batch->scratch, 64);
    seen.faults += memcmp(batch->scratch, zeros, sizeof zeros) != 0;

    tally *scratch = batch->scratch;
    const Number *numbers = tkw_read(batch, Number);
    memset(scratch->rest, 1, sizeof scratch->rest);
    scratch->batch = seen.calls++;
    scratch->rows = batch->count;
    for (int i = 0; i < batch->count; i++)
        scratch->sum += numbers[i].value;
}

static void add_up_tallies(tkw_ctx *ctx, const void *scratch)
{
    const tally *counted = scratch;
    Number *reduced = ctx->state;
    assert_int_equal(counted->batch, reduced->value++);
    seen.sum += counted->sum;
    seen.rows += counted->rows;
}

TEST(each_batch_has_zeroed_scratch_that_is_reduced_in_order)
{
    add_system(.reads = TKW_TYPES(Number), .state = TKW_TYPE_OF(Number), .batch = tally_numbers,
               .scratch_size = sizeof(tally), .reduce = add_up_tallies);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(2);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(seen.rows, 2 * CROWD);
    assert_int_equal(seen.sum, CROWD * (CROWD - 1));
}

static void look_around(tkw_batch *batch)
{
    const tkw_query enemies = {.all = TKW_TYPES(Enemy), .none = TKW_TYPES(Grid)};
    seen.flag = tkw_alive(batch->world, seen.other) && tkw_has(batch->world, seen.other, Enemy);
    seen.sum = tkw_now(batch->world);
    seen.calls = (int)tkw_count(batch->world, &enemies);
    for (tkw_iter it = tkw_iterate(batch->world, &enemies); tkw_next(&it);)
        seen.rows++;
}

TEST(a_batch_may_ask_about_the_world_without_declaring)
{
    add_system(.query.all = TKW_TYPES(Health), .batch = look_around);
    spawn_with(Health);
    seen.other = spawn_numbered(5, TKW_TYPES(Enemy))[0];
    run_steps(1);
    assert_true(seen.flag);
    assert_int_equal(seen.sum, MS(1));
    assert_int_equal(seen.calls, 5);
    assert_int_equal(seen.rows, 5);
}

static void count_unless_busy(tkw_status status)
{
    seen.calls++;
    seen.faults += !log_claim_one(TKW_ERROR_BUSY, WORDS("meddler")) || status != TKW_ERROR_BUSY;
}

static void try_what_is_not_queued(tkw_batch *batch)
{
    tkw_world *inside = batch->world;
    const tkw_system_desc extra = {.update = note_update};
    const tkw_part_desc part = {.name = "part", .size = 1};
    count_unless_busy(tkw_step(inside, MS(1)));
    count_unless_busy(tkw_settle(inside));
    count_unless_busy(tkw_register(inside, Grid));
    count_unless_busy(tkw_keep_together(inside, TKW_TYPES(Health)));
    count_unless_busy(tkw_hash(inside) ? TKW_OK : TKW_ERROR_BUSY);
    count_unless_busy(tkw_system_add(inside, &extra).id ? TKW_OK : TKW_ERROR_BUSY);
    count_unless_busy(tkw_part_add(inside, &part) ? TKW_OK : TKW_ERROR_BUSY);
    tkw_world_free(inside);
    count_unless_busy(TKW_ERROR_BUSY);
}

TEST(changes_that_cannot_be_queued_are_refused_in_a_batch)
{
    add_system(.name = "meddler", .batch = try_what_is_not_queued);
    spawn_with(Health);
    (void)tkw_step(world, MS(1));
    assert_int_equal(seen.calls, 8);
    assert_int_equal(seen.faults, 0);
}

static void ask_what_it_has(tkw_batch *batch)
{
    seen.flag = tkw_batch_has(batch, Enemy) && !tkw_batch_has(batch, Frozen);
    if (seen.calls++) seen.faults += tkw_batch_has(batch, Health);
}

TEST(a_batch_may_ask_whether_it_has_only_a_type_that_its_system_declares)
{
    spawn_with(Enemy, Health);
    add_system(.query = {.all = TKW_TYPES(Enemy), .none = TKW_TYPES(Frozen)},
               .batch = ask_what_it_has);
    run_steps(1);
    assert_true(seen.flag);
    assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "Health", ".optional");
    assert_int_equal(seen.faults, 0);
}

typedef struct {
    int32_t cells[16];
} Line;
TKW_COMPONENT(Line, TKW_FIELDS(Line, cells));

static void add_number_to_line(tkw_batch *batch)
{
    Line *lines = tkw_write(batch, Line);
    const Number *numbers = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++)
        lines[i].cells[15] += lines[i].cells[0] + numbers[i].value;
}

TEST(scattered_values_of_64_bytes_are_gathered_and_written_back_whole)
{
    const tkw_entity *all = spawn_numbered(200, TKW_TYPES(Position));
    for (int i = 0; i < 200; i++) {
        assert_ok(tkw_set(world, all[i], Line, {{[0] = 1000, [15] = i}}));
        if (i % 2) assert_ok(tkw_add(world, all[i], Enemy));
    }
    add_system(.query.all = TKW_TYPES(Enemy), .reads = TKW_TYPES(Number), .writes = TKW_TYPES(Line),
               .batch = add_number_to_line);
    run_steps(1);
    for (int i = 0; i < 200; i++)
        assert_int_equal(value_of(all[i], Line).cells[15], i % 2 ? 1000 + 2 * i : i);
}

static void mark_in_both_worlds(tkw_batch *batch)
{
    seen.faults += tkw_add(batch->world, tkw_batch_entity(batch, 0), Frozen) != TKW_OK;
    seen.faults += tkw_add(world, seen.entity, Enemy) != TKW_OK;
}

static void step_the_inner_world(tkw_batch *batch)
{
    seen.status = tkw_step(batch->user, MS(1));
}

TEST(a_change_from_a_world_that_is_stepped_inside_a_batch_goes_to_the_right_queue)
{
    tkw_world *inner = tkw_world_new(NULL);
    const tkw_entity guest = tkw_spawn(inner);
    assert_ok(tkw_add(inner, guest, Number));
    tkw_system_add(inner,
                   &(tkw_system_desc){.reads = TKW_TYPES(Number), .batch = mark_in_both_worlds});
    seen.entity = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = step_the_inner_world, .user = inner,
               .serial = true);
    run_steps(1);
    assert_true(!seen.status && !seen.faults);
    assert_true(tkw_has(world, seen.entity, Enemy) && !tkw_has(world, seen.entity, Frozen));
    assert_true(tkw_has(inner, guest, Frozen) && !tkw_has(inner, guest, Enemy));
    tkw_world_free(inner);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
