/* Ordered views against a stable sort, through seeded changes. */
#include <string.h>

#include "support/fixture.h"

enum { MOST = 1500, ROUNDS = 40, KEYS = 40 };

/* The members, in the order in which they joined. */
static struct {
    tkw_entity entity;
    int32_t key;
} members[MOST];
static uint32_t member_count, dice;

static uint32_t roll(uint32_t sides)
{
    return scramble(dice++) % sides;
}

static void join(tkw_entity entity, int32_t key)
{
    members[member_count].entity = entity;
    members[member_count++].key = key;
}

static void leave(uint32_t i)
{
    memmove(&members[i], &members[i + 1], (--member_count - i) * sizeof members[0]);
}

static void change_member(uint32_t i, int32_t key)
{
    const tkw_entity entity = members[i].entity;
    switch (roll(6)) {
    case 0: value_of(entity, Number).value = members[i].key = key; break;
    case 1: assert_ok(tkw_set(world, entity, Number, {members[i].key = key})); break;
    case 2: assert_ok(tkw_add(world, entity, Position)); break;
    case 3:
        assert_ok(tkw_destroy(world, entity));
        leave(i);
        break;
    case 4:
        assert_ok(tkw_add(world, entity, Frozen));
        assert_ok(tkw_remove(world, entity, Frozen));
        leave(i);
        join(entity, value_of(entity, Number).value);
        break;
    default:
        assert_ok(tkw_enable(world, entity, false));
        if (roll(2))
            leave(i);
        else
            assert_ok(tkw_enable(world, entity, true));
    }
}

static void change_something(void)
{
    const int32_t key = (int32_t)roll(KEYS) - KEYS / 2;
    if (member_count == MOST || (member_count && roll(5) < 3)) {
        change_member(roll(member_count), key);
        return;
    }
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Number, {key}));
    join(entity, key);
}

/* Taking the keys one by one, and each key's members in turn, is a stable sort. */
static void check_view(tkw_system view, bool descending)
{
    tkw_iter it = tkw_system_iterate(world, view);
    for (int32_t rank = 0; rank < KEYS; rank++) {
        const int32_t key = (descending ? KEYS - 1 - rank : rank) - KEYS / 2;
        for (uint32_t i = 0; i < member_count; i++) {
            if (members[i].key != key) continue;
            assert_true(tkw_next(&it));
            assert_same(it.entity, members[i].entity);
        }
    }
    assert_false(tkw_next(&it));
}

static int compare_numbers(const void *a, const void *b, void *user)
{
    (void)user;
    return ((const Number *)a)->value - ((const Number *)b)->value;
}

static void play(uint32_t seed)
{
    reopen_world();
    member_count = 0;
    dice = seed << 24;
    tkw_system views[4];
    for (int i = 0; i < 4; i++)
        views[i] = add_system(.order_by = TKW_KEY(Number, value), .query.none = TKW_TYPES(Frozen),
                              .descending = i % 2, .compare = i < 2 ? NULL : compare_numbers);

    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t changes = roll(4) ? roll(8) : roll(1500); changes > 0; changes--)
            change_something();
        if (roll(2)) run_steps(1);
        if (roll(8) == 0) assert_ok(tkw_settle(world));
        for (int i = 0; i < 4; i++)
            if (roll(3)) check_view(views[i], i % 2);
    }
}

TEST(views_agree_with_a_stable_sort)
{
    for (uint32_t seed = 0; seed < 6; seed++)
        play(seed);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
