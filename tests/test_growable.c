/* Growable arrays and strings as fields. */
#include <string.h>

#include "support/owning.h"
#include "support/trace.h"

typedef struct {
    int8_t kind;
    int32_t amount;
} Padded;

typedef struct {
    TKW_ARRAY_OF(Padded) slots;
} Shelf;

typedef struct {
    TKW_ARRAY_OF(tkw_entity) members;
} Party;

typedef struct {
    TKW_ARRAY_OF(Aligned) items;
} Wide;

typedef struct {
    Purse purses[2];
} Pockets;

typedef struct {
    TKW_ARRAY_OF(Purse) purses;
} Vault;

typedef struct {
    tkw_string text;
} Greeting;

TKW_DESCRIBE(Padded, TKW_FIELDS(Padded, kind, amount));
TKW_COMPONENT(Shelf, TKW_FIELDS(Shelf, TKW_GROWABLE_STRUCT(slots, Padded)));
TKW_COMPONENT(Party, TKW_FIELDS(Party, TKW_GROWABLE(members)));
TKW_COMPONENT(Wide, TKW_FIELDS(Wide, TKW_GROWABLE_STRUCT(items, Aligned)));
TKW_COMPONENT(Pockets, TKW_FIELDS(Pockets, TKW_STRUCT(purses, Purse)));
TKW_COMPONENT(Vault, TKW_FIELDS(Vault, TKW_GROWABLE_STRUCT(purses, Purse)));
TKW_COMPONENT(Greeting, TKW_FIELDS(Greeting, TKW_STRING(text)),
              TKW_DEFAULTS(Greeting, {{.text = "hello"}}));

static int32_t three[] = {1, 2, 3};

static tkw_entity spawn_purse(const char *title, uint32_t count)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Purse,
                      {.title = {.text = title}, .coins = {.items = three, .count = count}}));
    return entity;
}

static Purse *new_purse(const char *title, uint32_t count)
{
    return &value_of(spawn_purse(title, count), Purse);
}

TEST(a_set_copies_the_items_and_the_text)
{
    char title[] = "mine";
    const Purse *purse = new_purse(title, 3);
    title[0] = 'w';
    assert_string_equal(purse->title.text, "mine");
    assert_int_equal(purse->title.length, 4);
    assert_ptr_not_equal(purse->coins.items, three);
    assert_int_equal(purse->coins.count, 3);
    assert_memory_equal(purse->coins.items, three, sizeof three);
}

TEST(an_added_value_is_empty_and_its_text_is_not_null)
{
    const Purse *purse = &value_of(spawn_with(Purse), Purse);
    assert_string_equal(purse->title.text, "");
    assert_int_equal(purse->title.length, 0);
    assert_int_equal(purse->coins.count, 0);
}

TEST(a_default_string_is_each_entitys_own)
{
    const tkw_entity a = spawn_with(Greeting), b = spawn_with(Greeting);
    assert_ok(tkw_string_set(world, &value_of(a, Greeting).text, "bye"));
    assert_string_equal(value_of(b, Greeting).text.text, "hello");
    assert_int_equal(value_of(b, Greeting).text.length, 5);
}

TEST(the_text_and_the_items_of_a_types_defaults_are_copied_with_it)
{
    char text[] = "gold";
    int32_t coins[] = {1, 2};
    tkw_type type = *TKW_TYPE_OF(Purse);
    type.defaults = &(Purse){{.text = text}, {coins, 2, 0}};
    assert_ok(tkw_register_type(world, &type));
    text[0] = 'c';
    coins[1] = 9;
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_add_type(world, e, tkw_type_find(world, "Purse")));
    assert_string_equal(value_of(e, Purse).title.text, "gold");
    assert_int_equal(value_of(e, Purse).coins.items[1], 2);
}

TEST(pushing_keeps_the_earlier_items)
{
    Purse *purse = new_purse(NULL, 0);
    for (int32_t i = 0; i < 1000; i++)
        assert_ok(tkw_push(world, &purse->coins, int32_t, i));
    assert_int_equal(purse->coins.count, 1000);
    for (int32_t i = 0; i < 1000; i++)
        assert_int_equal(purse->coins.items[i], i);
}

TEST(pushing_allocates_seldom)
{
    Purse *purse = new_purse(NULL, 0);
    const size_t before = world_heap.calls;
    for (int32_t i = 0; i < 10000; i++)
        assert_ok(tkw_push(world, &purse->coins, int32_t, i));
    assert_in_range(world_heap.calls - before, 0, 40);
}

TEST(an_array_can_push_one_of_its_own_items)
{
    Purse *purse = new_purse(NULL, 1);
    for (int i = 0; i < 100; i++)
        assert_ok(tkw_array_push(world, &purse->coins, sizeof(int32_t), purse->coins.items));
    assert_int_equal(purse->coins.items[100], 1);
}

TEST(items_that_a_resize_adds_are_zeros_even_after_shrinking)
{
    Purse *purse = new_purse(NULL, 3);
    assert_ok(tkw_resize(world, &purse->coins, 1));
    assert_ok(tkw_resize(world, &purse->coins, 3));
    assert_int_equal(purse->coins.items[2], 0);
    assert_ok(tkw_resize(world, &purse->coins, 500));
    assert_int_equal(purse->coins.items[0], 1);
    assert_int_equal(purse->coins.items[499], 0);
}

TEST(a_resize_past_the_limit_is_refused)
{
    Purse *purse = new_purse(NULL, 3);
    const bool can_pass_limit = SIZE_MAX / 2 > UINT32_MAX;
    assert_refused(tkw_resize(world, &purse->coins, SIZE_MAX / 2),
                   can_pass_limit ? TKW_ERROR_LIMIT : TKW_ERROR_MEMORY, "");
    assert_int_equal(purse->coins.count, 3);
}

static void *note_size(size_t size, size_t align, void *user)
{
    (void)align;
    if (size < INT32_MAX) return heap_allocator(user).alloc(size, align, user);
    seen.sum = (int64_t)size;
    return NULL;
}

/* One less than the most would be the mark of a block on the heap. */
TEST(an_array_can_ask_for_the_most_items_that_its_count_holds)
{
    test_heap heap = {0};
    tkw_world_desc desc = {.allocator = heap_allocator(&heap), .log = log_capture};
    desc.allocator.alloc = note_size;
    tkw_world *own = tkw_world_new(&desc);
    for (uint32_t less = 0; less < 2; less++) {
        TKW_ARRAY_OF(uint8_t) bytes = {0};
        seen.sum = 0;
        assert_refused(tkw_resize(own, &bytes, UINT32_MAX - less), TKW_ERROR_MEMORY, "");
        assert_true(seen.sum == UINT32_MAX);
    }
    tkw_world_free(own);
}

TEST(a_missing_array_or_string_is_refused)
{
    assert_refused(tkw_array_resize(world, NULL, 4, 1), TKW_ERROR_ARGUMENT, "");
    assert_refused(tkw_array_push(world, NULL, 4, three), TKW_ERROR_ARGUMENT, "");
    assert_refused(tkw_string_set(world, NULL, "x"), TKW_ERROR_ARGUMENT, "");
}

TEST(a_count_with_no_items_gives_zeros)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Purse, {.coins = {.count = 3}}));
    assert_int_equal(value_of(e, Purse).coins.count, 3);
    assert_int_equal(value_of(e, Purse).coins.items[2], 0);
}

TEST(a_string_grows_shrinks_and_empties)
{
    Purse *purse = new_purse("a", 0);
    assert_ok(tkw_string_set(world, &purse->title, "a title that needs a larger block than that"));
    assert_int_equal(purse->title.length, 43);
    assert_ok(tkw_string_set(world, &purse->title, "ab"));
    assert_string_equal(purse->title.text, "ab");
    assert_ok(tkw_string_set(world, &purse->title, NULL));
    assert_string_equal(purse->title.text, "");
    assert_int_equal(purse->title.length, 0);
}

TEST(a_string_can_be_set_to_its_own_tail)
{
    Purse *purse = new_purse("old leather", 0);
    assert_ok(tkw_string_set(world, &purse->title, purse->title.text + 4));
    assert_string_equal(purse->title.text, "leather");
}

TEST(a_value_can_be_set_from_a_copy_of_itself)
{
    const tkw_entity e = spawn_purse("mine", 3);
    Purse edited = value_of(e, Purse);
    edited.coins.count = 2;
    assert_ok(tkw_set(world, e, Purse, edited));
    assert_string_equal(value_of(e, Purse).title.text, "mine");
    assert_int_equal(value_of(e, Purse).coins.count, 2);
    assert_int_equal(value_of(e, Purse).coins.items[1], 2);
}

TEST(growth_that_finds_no_memory_changes_nothing)
{
    static char long_text[100000];
    memset(long_text, 'x', sizeof long_text - 1);
    Purse *purse = new_purse("mine", 3);
    const uint64_t hash = tkw_hash(world);
    heap_refuse_all(&world_heap);
    assert_refused(tkw_resize(world, &purse->coins, 100000), TKW_ERROR_MEMORY, "out of memory");
    assert_refused(tkw_string_set(world, &purse->title, long_text), TKW_ERROR_MEMORY, "");
    heap_refuse_none(&world_heap);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(items_have_their_types_alignment)
{
    Wide *wide = &value_of(spawn_with(Wide), Wide);
    assert_ok(tkw_resize(world, &wide->items, 3));
    assert_true(is_aligned(wide->items.items, _Alignof(Aligned)));
    const tkw_entity other = tkw_spawn(world);
    assert_ok(tkw_set(world, other, Wide, *wide));
    assert_true(is_aligned(value_of(other, Wide).items.items, _Alignof(Aligned)));
}

TEST(fields_of_nested_structs_are_copied_and_freed)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Pockets, {.purses[1].coins = {.items = three, .count = 3}}));
    Pockets *pockets = &value_of(e, Pockets);
    assert_ptr_not_equal(pockets->purses[1].coins.items, three);
    assert_ok(tkw_string_set(world, &pockets->purses[0].title, "left"));
}

TEST(items_cannot_hold_growable_fields)
{
    assert_refused(tkw_register(world, Vault), TKW_ERROR_TYPE, "Vault", "purses");
}

TEST(a_clone_grows_apart_from_its_original)
{
    const tkw_entity original = spawn_purse("mine", 3), clone = tkw_clone(world, original);
    value_of(clone, Purse).coins.items[0] = 9;
    assert_int_equal(value_of(original, Purse).coins.items[0], 1);
    assert_ok(tkw_destroy(world, original));
    assert_string_equal(value_of(clone, Purse).title.text, "mine");
}

TEST(the_items_of_dead_entities_do_not_pile_up)
{
    size_t bytes = 0;
    for (int round = 0; round < 50; round++) {
        const tkw_entity e = spawn_purse("brief", 3);
        assert_ok(tkw_resize(world, &value_of(e, Purse).coins, 10000));
        assert_ok(tkw_destroy(world, e));
        run_steps(1);
        if (round == 10) bytes = world_heap.bytes;
    }
    assert_int_equal(world_heap.bytes, bytes);
}

static uint64_t hash_with_purse(const char *title, uint32_t count)
{
    reopen_world();
    spawn_purse(title, count);
    return tkw_hash(world);
}

TEST(the_hash_covers_the_text_and_the_items)
{
    const uint64_t hash = hash_with_purse("a", 3);
    assert_int_not_equal(hash_with_purse("b", 3), hash);
    assert_int_not_equal(hash_with_purse("a", 2), hash);
    assert_int_equal(hash_with_purse("a", 3), hash);
    tkw_iter it = tkw_iterate(world, NULL);
    assert_true(tkw_next(&it));
    value_of(it.entity, Purse).coins.items[2]++;
    assert_int_not_equal(tkw_hash(world), hash);
}

TEST(the_hash_ignores_spare_room)
{
    Purse *purse = new_purse("a", 3);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_resize(world, &purse->coins, 300));
    assert_ok(tkw_resize(world, &purse->coins, 3));
    assert_ok(tkw_string_set(world, &purse->title, "something a good deal longer than before"));
    assert_ok(tkw_string_set(world, &purse->title, "a"));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(the_hash_ignores_the_padding_of_items)
{
    Shelf *shelf = &value_of(spawn_with(Shelf), Shelf);
    assert_ok(tkw_push(world, &shelf->slots, Padded, {1, 2}));
    const uint64_t hash = tkw_hash(world);
    ((unsigned char *)shelf->slots.items)[1] ^= 0xFF;
    assert_int_equal(tkw_hash(world), hash);
}

static void earn(tkw_batch *batch)
{
    Purse *purses = tkw_write(batch, Purse);
    for (int i = 0; i < batch->count; i++)
        if (tkw_push(batch->world, &purses[i].coins, int32_t, 5)) seen.faults++;
}

TEST(a_batch_grows_arrays_in_scattered_rows)
{
    const tkw_entity *entities = spawn_numbered(300, TKW_TYPES(Purse));
    for (int i = 0; i < 300; i += 2)
        assert_ok(tkw_add(world, entities[i], Frozen));
    add_system(.writes = TKW_TYPES(Purse), .query.none = TKW_TYPES(Frozen), .batch = earn);
    run_steps(20);
    assert_int_equal(seen.faults, 0);
    for (int i = 0; i < 300; i++)
        assert_int_equal(value_of(entities[i], Purse).coins.count, i % 2 ? 20 : 0);
}

static void recruit(tkw_batch *batch)
{
    tkw_entity members[2] = {tkw_spawn(batch->world), tkw_batch_entity(batch, 0)};
    (void)tkw_set(batch->world, members[0], Health, {42});
    (void)tkw_set(batch->world, members[1], Party, {{.items = members, .count = 2}});
}

TEST(provisional_handles_in_a_queued_array_become_real)
{
    const tkw_entity leader = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = recruit);
    run_steps(1);
    const Party *party = &value_of(leader, Party);
    assert_int_equal(value_of(party->members.items[0], Health).points, 42);
    assert_same(party->members.items[1], leader);
}

static void save_up(tkw_ctx *ctx)
{
    assert_ok(tkw_push(ctx->world, &((Purse *)ctx->state)->coins, int32_t, 1));
}

TEST(a_systems_state_can_grow_and_is_hashed)
{
    add_system(.state = TKW_TYPE_OF(Purse), .update = save_up);
    run_steps(30);
    Purse *purse = tkw_find(world, Purse, NULL);
    assert_int_equal(purse->coins.count, 30);
    assert_string_equal(purse->title.text, "");
    const uint64_t hash = tkw_hash(world);
    purse->coins.items[29] = 2;
    assert_int_not_equal(tkw_hash(world), hash);
}

TEST(a_service_can_grow_and_is_hashed)
{
    Purse *purse = tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Purse)});
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_string_set(world, &purse->title, "treasury"));
    assert_int_not_equal(tkw_hash(world), hash);
}

static void ignore_timer(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
}

TEST(a_timers_payload_cannot_own_memory)
{
    const tkw_timer_callback callback = {
        .name = "pay", .fire = ignore_timer, .payload = TKW_TYPE_OF(Purse)};
    assert_int_not_equal(tkw_timer_register(world, &callback), TKW_OK);
    assert_int_equal(log_count(), 1);
    log_clear();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
