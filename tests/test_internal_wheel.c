/* The wheel from inside: its order, how it spreads its work, and what it is like as a part. */
#include "state/refill.h"
#include "time/wheel.h"

#include "support/fixture.h"

enum { IDS = 3000 };

static tw_part *part;
static tw_wheel *wheel;
static uint32_t draws;

static uint64_t draw(void)
{
    const uint64_t high = scramble(++draws);
    return high << 32 | scramble(~draws);
}

/* Every order of magnitude up to 2^bits is as likely as any other. */
static tkw_time draw_span(int bits)
{
    const uint64_t width = draw() % (uint64_t)bits;
    return (tkw_time)(draw() & ((UINT64_C(2) << width) - 1));
}

static void open_wheel(void)
{
    part = tw_shared_part_create(world, &tw_wheel_part, NULL, "test");
    assert_non_null(part);
    wheel = part->state;
}

static void arm(uint32_t id, tkw_time due)
{
    tw_wheel_cancel(wheel, id);
    assert_true(tw_wheel_reserve(wheel, &world->allocator, id, (size_t)wheel->count + 1));
    tw_wheel_arm(wheel, id, due);
}

typedef struct {
    tkw_time due[IDS];
    uint64_t order[IDS], orders;
} plain_list;

static uint32_t first_of(const plain_list *list)
{
    uint32_t first = 0;
    for (uint32_t id = 1; id < IDS; id++)
        if (list->due[id] < list->due[first] ||
            (list->due[id] == list->due[first] && list->order[id] < list->order[first]))
            first = id;
    return first;
}

static void take_all_due(plain_list *list, tkw_time now)
{
    assert_true(tw_wheel_advance(wheel, &world->allocator, now));
    tw_wheel_begin_run(wheel);
    for (uint32_t id = first_of(list); list->due[id] <= now; id = first_of(list)) {
        assert_true(tw_wheel_has_due(wheel));
        const tw_deadline taken = tw_wheel_take(wheel);
        assert_int_equal(taken.id, id);
        assert_int_equal(taken.due, list->due[id]);
        list->due[id] = TKW_NEVER;
    }
    assert_false(tw_wheel_has_due(wheel));
    tw_wheel_end_run(wheel);
    assert_int_equal(tw_wheel_earliest(wheel, &world->allocator), list->due[first_of(list)]);
}

TEST(deadlines_of_every_size_come_out_in_order_of_time_and_then_of_arming)
{
    static plain_list list;
    open_wheel();
    for (uint32_t id = 0; id < IDS; id++)
        list.due[id] = TKW_NEVER;
    tkw_time now = 0;
    for (int round = 0; round < 600; round++) {
        const tkw_time shared = now + draw_span(34);
        for (int i = 0; i < 40; i++) {
            const uint32_t id = (uint32_t)(draw() % IDS);
            list.due[id] = i < 8 ? shared : now + draw_span(61);
            list.order[id] = list.orders++;
            arm(id, list.due[id]);
            if (i % 5) continue;
            tw_wheel_cancel(wheel, id * 7 % IDS);
            list.due[id * 7 % IDS] = TKW_NEVER;
        }
        now += draw_span(round < 500 ? 32 : 55);
        take_all_due(&list, now);
    }
    take_all_due(&list, TKW_NEVER - 1);
    assert_int_equal(wheel->count, 0);
}

static uint32_t count_in_level(uint32_t level)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < TW_WHEEL_SLOTS; slot++)
        count += wheel->buckets[level * TW_WHEEL_SLOTS + slot].count;
    return count;
}

TEST(a_crowd_of_far_deadlines_moves_closer_a_little_in_each_step)
{
    enum { CROWD = 100000 };
    open_wheel();
    for (uint32_t id = 0; id < CROWD; id++)
        arm(id, 100 * TKW_SECOND + (tkw_time)(draw() % (10 * TKW_SECOND)));
    assert_int_equal(count_in_level(2), CROWD);

    uint32_t most_moved = 0;
    for (tkw_time now = 0; now < 99 * TKW_SECOND; now += TKW_SECOND / 60) {
        const uint32_t before = count_in_level(2);
        assert_true(tw_wheel_advance(wheel, &world->allocator, now));
        most_moved = TW_MAX(most_moved, before - count_in_level(2));
    }
    assert_int_equal(count_in_level(2), 0);
    assert_in_range(most_moved, 1, CROWD / 200);
}

TEST(a_crowded_slot_is_searched_for_its_earliest_deadline_only_once)
{
    open_wheel();
    for (uint32_t id = 0; id < IDS; id++)
        arm(id, 100 * TKW_SECOND + id);
    for (uint32_t id = 0; id < 10; id++) {
        assert_int_equal(tw_wheel_earliest(wheel, &world->allocator), 100 * TKW_SECOND + id);
        assert_int_equal(count_in_level(2), 0);
        tw_wheel_cancel(wheel, id);
    }
}

static void fill_wheel(void)
{
    open_wheel();
    for (uint32_t id = 0; id < IDS; id++) {
        arm(id * 3, draw_span(45));
        if (id % 7 == 0) tw_wheel_set_pauses(wheel, id * 3, TW_PAUSED_BY_CALL, 0);
    }
    assert_true(tw_wheel_advance(wheel, &world->allocator, TKW_MINUTE));
}

static void assert_goes_on_alike(tw_wheel *other)
{
    assert_int_equal(tw_part_hash(part, other), tw_part_hash(part, wheel));
    assert_true(tw_wheel_advance(wheel, &world->allocator, TKW_NEVER - 1));
    assert_true(tw_wheel_advance(other, &world->allocator, TKW_NEVER - 1));
    int taken = 0;
    for (; tw_wheel_has_due(wheel); taken++) {
        assert_true(tw_wheel_has_due(other));
        assert_int_equal(tw_wheel_take(other).id, tw_wheel_take(wheel).id);
    }
    assert_false(tw_wheel_has_due(other));
    assert_int_equal(taken, IDS - (IDS + 6) / 7);
    tw_part_drop(part, other, &world->allocator);
}

TEST(a_copy_goes_on_as_the_original_does)
{
    static tw_wheel copy;
    fill_wheel();
    assert_ok(tw_refill_now(
        &(tw_part){.desc = part->desc, .sharing = part->sharing, .state = &copy},
        (tw_refill_source){.state = wheel}, (tw_restoring){.allocator = &world->allocator}));
    assert_goes_on_alike(&copy);
}

TEST(a_wheel_that_has_been_turned_back_keeps_its_order_and_knows_its_earliest)
{
    open_wheel();
    for (int round = 0; round < 60; round++) {
        const tkw_time later = draw_span(44),
                       earlier = later - (tkw_time)(draw() % (uint64_t)(later + 1));
        assert_true(tw_wheel_advance(wheel, &world->allocator, later));
        for (uint32_t id = 0; id < 200; id++)
            arm(id, later + 1 + draw_span(44));
        assert_true(tw_wheel_advance(wheel, &world->allocator, earlier));
        for (uint32_t id = 200; id < 220; id++)
            arm(id, earlier + 1 + draw_span(44));
        for (tkw_time last = 0; wheel->count;) {
            tkw_time least = TKW_NEVER;
            for (uint32_t id = 0; id < 220; id++)
                least = TW_MIN(least, tw_wheel_left(wheel, id, 0));
            assert_int_equal(tw_wheel_earliest(wheel, &world->allocator), least);
            assert_true(least >= last && tw_wheel_advance(wheel, &world->allocator, last = least));
            assert_true(tw_wheel_has_due(wheel));
            assert_int_equal(tw_wheel_take(wheel).due, least);
        }
    }
}

TEST(a_wheel_that_is_written_and_read_goes_on_as_the_original_does)
{
    static tw_wheel loaded;
    fill_wheel();
    tkw_writer out = {.allocator = &world->allocator};
    tw_part_write(part, wheel, &out);
    tkw_reader in = {.at = out.bytes.at, .left = out.bytes.count};
    assert_ok(tw_part_read(part, &loaded, &in, &world->allocator));
    assert_int_equal(in.left, 0);
    TW_RELEASE(&world->allocator, out.bytes);
    assert_goes_on_alike(&loaded);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
