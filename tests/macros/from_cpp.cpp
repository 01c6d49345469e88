// What only C++ can ask of the macros: templates, namespaces, commas, and values that must outlast
// their statement.
#include <cstdio>
#include <cstring>
#include <new>
#include <set>
#include <string>
#include <tickwork/tickwork.h>

// As in a header that is shared with C, and comes before tickwork.hpp.
extern "C" {
typedef struct {
    int litres;
} Fuel;
typedef struct coin_s {
    int worth;
} Coin;
struct Tank;
enum Side { left, right };
TKW_EXTERN(Fuel);
TKW_EXTERN(Coin);
TKW_EXTERN(Tank);
TKW_EXTERN(Side);
TKW_EXTERN(2D);
}
namespace early
{
struct Awake {
};
struct Fuel;
struct Outer {
    struct Awake;
};
TKW_TAG(Awake);
} // namespace early

#include <tickwork/tickwork.hpp>

TKW_EXTERN(Coin);
static_assert(tkw::type_of<const Fuel>() == &tkw_type_of_Fuel &&
                  tkw::type_of<Side>() == &tkw_type_of_Side &&
                  tkw::type_of<Coin>() == &tkw_type_of_Coin &&
                  TKW_TYPE_OF(early::Awake) == &early::tkw_type_of_Awake,
              "the order of the headers does not matter");
static_assert(!tkw::detail::is_described<early::Fuel> &&
                  !tkw::detail::is_described<early::Outer::Awake>,
              "a type is not taken for another of the same name");

using Spare = Tank;
TKW_EXTERN(Spare);
static_assert(!tkw::detail::is_described<Tank>, "a type with two descriptors must be spelt");

static int failures;

static void check(bool holds, const char *claim, int line)
{
    if (holds) return;
    std::printf("from_cpp.cpp:%d: false: %s\n", line, claim);
    failures++;
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)

struct Health {
    int points;
};
TKW_COMPONENT(Health, TKW_FIELDS(Health, points));

namespace game
{
struct Place {
    float x, y;
};
struct Likes {
    int amount;
};
struct Asleep {
};
TKW_COMPONENT(Place, TKW_FIELDS(Place, x, y));
TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_TAG(Asleep);
} // namespace game

template <class A, class B> struct Both {
    A first;
    B second;
};
using Mixed = Both<int, float>;
TKW_COMPONENT(Mixed, TKW_FIELDS(Mixed, first, second));

// Two names for one struct, a tag that is no type, and one that is also a constant.
struct Vector {
    float x, y;
};
typedef Vector Speed;
typedef Vector Force;
enum { Burning };
TKW_COMPONENT(Speed, TKW_FIELDS(Speed, x, y));
TKW_COMPONENT(Force, TKW_FIELDS(Force, x, y));
TKW_TAG(Burning);
namespace
{
TKW_TAG(Frozen);
}

// As a C header has it: in a block of C, and before the type.
extern "C" {
TKW_EXTERN(Shield);
}
struct Shield {
    int strength = 5;
    float charge = 0.5F;
};
TKW_COMPONENT(Shield, TKW_FIELDS(Shield, strength, charge));

struct Armour {
    int plates = 5;
};
TKW_COMPONENT(Armour, TKW_FIELDS(Armour, plates), TKW_DEFAULTS(Armour, {9}));

struct Zeroed {
    int count = 0;
};
TKW_COMPONENT(Zeroed, TKW_FIELDS(Zeroed, count));

struct Renderer {
    std::string name;
};
TKW_COMPONENT(Renderer);

struct Audio {
    virtual ~Audio() = default;
    virtual void play() = 0;
};
TKW_DESCRIBE(Audio);
static_assert(TKW_TYPE_OF(Audio) == &tkw_type_of_Audio, "a resource's type can be abstract");

struct Label {
    std::string text;
};
static void construct(tkw_ctx *, tkw_entity, void *value)
{
    new (value) Label{"a text that is too long to lie in the string itself"};
}
static void destruct(tkw_ctx *, tkw_entity, void *value)
{
    static_cast<Label *>(value)->~Label();
}
TKW_COMPONENT(Label, TKW_FIELDS(Label, TKW_SKIP(text)), .stable = true, .init = construct,
              .dispose = destruct);

static_assert(TKW_TYPE_OF(Frozen) == &tkw_type_of_Frozen, "it is still a constant");

template <class T> static void works_in_a_template(tkw_world *world, const T &value)
{
    const tkw_entity e = tkw_spawn(world);
    CHECK(tkw_set(world, e, T, value) == TKW_OK && tkw_has(world, e, T));
    CHECK(std::memcmp(tkw_get(world, e, T), &value, sizeof value) == 0); // NOLINT: no padding
    tkw_query query{};
    query.all = TKW_TYPES(T);
    tkw_batch_iter it = tkw_batches(world, &query);
    CHECK(tkw_next_batch(&it) && tkw_read(&it.batch, T) == tkw_peek(world, e, T));
    CHECK(tkw_remove(world, e, T) == TKW_OK && !tkw_peek(world, e, T));
}

static void a_type_can_have_its_namespace(tkw_world *world)
{
    const tkw_entity e = tkw_spawn(world);
    CHECK(tkw_set(world, e, game::Place, {1, 2}) == TKW_OK);
    CHECK(tkw_get(world, e, ::game::Place)->y == 2);
    CHECK(tkw_add(world, e, game::Asleep) == TKW_OK && tkw_has(world, e, game::Asleep));
    CHECK(tkw_set_pair(world, e, game::Likes, tkw_spawn(world), {7}) == TKW_OK);
    CHECK(TKW_KEY(game::Place, y).offset == sizeof(float));
    tkw_act(world, e, TKW_TWEEN_TO(game::Place, x, 5, 1));
    CHECK(tkw_step(world, 1) == TKW_OK && tkw_peek(world, e, game::Place)->x == 5);
}

static void a_type_with_a_comma_goes_in_parentheses(tkw_world *world)
{
    const tkw_entity e = tkw_spawn(world);
    CHECK(tkw_set(world, e, (Both<int, float>), {1, 2}) == TKW_OK);
    CHECK(tkw_peek(world, e, (Both<int, float>))->second == 2);
    CHECK(tkw_get(world, e, (Both<int, float>)) == tkw_get(world, e, Mixed));
    CHECK(TKW_TYPES(Health, (Both<int, float>)).items[1] == &tkw_type_of_Mixed);
}

namespace game
{
static void a_name_means_what_it_does_in_c()
{
    CHECK(TKW_TYPE_OF(Speed) == &tkw_type_of_Speed && TKW_TYPE_OF(Force) == &tkw_type_of_Force);
    CHECK(TKW_TYPE_OF(Frozen) == &tkw_type_of_Frozen);
    CHECK(TKW_TYPE_OF(Burning) == &tkw_type_of_Burning);
    CHECK(TKW_TYPE_OF(Place) == &tkw_type_of_Place);
}
} // namespace game

static void member_initialisers_are_the_defaults(tkw_world *world)
{
    const tkw_entity e = tkw_spawn(world);
    CHECK(tkw_add(world, e, Shield) == TKW_OK && tkw_get(world, e, Shield)->strength == 5);
    CHECK(tkw_add(world, e, Armour) == TKW_OK && tkw_get(world, e, Armour)->plates == 9);
    CHECK(!TKW_TYPE_OF(Health)->defaults);

    tkw_type as_in_c = *TKW_TYPE_OF(Zeroed);
    as_in_c.defaults = nullptr;
    CHECK(tkw_register(world, Zeroed) == TKW_OK && tkw_register_type(world, &as_in_c) == TKW_OK);
}

static void a_type_with_a_destructor_needs_hooks(tkw_world *world)
{
    const tkw_entity e = tkw_spawn(world);
    CHECK(tkw_add(world, e, Label) == TKW_OK && tkw_get(world, e, Label)->text[0] == 'a');

    static Renderer renderer;
    tkw_service_desc service{};
    service.type = TKW_TYPE_OF(Renderer);
    service.resource = &renderer;
    CHECK(tkw_service_add(world, &service) && tkw_find(world, Renderer, nullptr) == &renderer);

    tkw_error error{};
    tkw_divert_errors(world, &error);
    CHECK(tkw_add(world, e, Renderer) == TKW_ERROR_TYPE && !tkw_has(world, e, Renderer));
    tkw_divert_errors(world, nullptr);
}

static void values_last_to_the_end_of_the_block(tkw_world *world, int points)
{
    tkw_prefab_desc desc{};
    desc.name = "orc";
    desc.values[0] = TKW_WITH(Health, {points});
    desc.values[1] = TKW_WITH(Armour, {points + 1});
    const tkw_action_desc heal = TKW_SERIAL(TKW_WAIT(1), TKW_SET(Health, {points * 2}));
    desc.actions = TKW_ACTIONS(heal, TKW_SET(Armour, {points * 3}));
    CHECK(tkw_prefab_add(world, &desc) == TKW_OK);

    const tkw_entity orc = tkw_instantiate(world, "orc");
    CHECK(tkw_get(world, orc, Health)->points == 30 && tkw_get(world, orc, Armour)->plates == 31);
    CHECK(tkw_step(world, 1) == TKW_OK);
    CHECK(tkw_get(world, orc, Health)->points == 60 && tkw_get(world, orc, Armour)->plates == 90);
}

static void each_running_call_has_its_own_value(int depth)
{
    static void (*volatile again)(int) = each_running_call_has_its_own_value;
    const tkw_value value = TKW_WITH(Health, {depth});
    if (depth) again(depth - 1);
    CHECK(static_cast<const Health *>(value.value)->points == depth);
}

// GCC inlines this into itself, and the calls then share one frame.
static int wrong_values(int depth)
{
    const tkw_value value = TKW_WITH(Health, {depth});
    const int deeper = depth ? wrong_values(depth - 1) : 0;
    return deeper + (static_cast<const Health *>(value.value)->points != depth);
}

// The compiler may unroll the loop, and each of those copies has a block.
static void a_loop_takes_no_more_memory()
{
    std::set<const void *> blocks;
    for (int i = 0; i < 10000; i++) {
        const tkw_value value = TKW_WITH(Health, {i});
        blocks.insert(value.value);
    }
    CHECK(blocks.size() <= 16);
}

bool any_name_of_c_works(tkw_world *world);

int main()
{
    tkw_world *world = tkw_world_new(nullptr);
    if (!world) return 1;
    works_in_a_template(world, Health{3});
    works_in_a_template(world, game::Place{1, 2});
    works_in_a_template(world, Mixed{1, 2});
    a_type_can_have_its_namespace(world);
    a_type_with_a_comma_goes_in_parentheses(world);
    game::a_name_means_what_it_does_in_c();
    member_initialisers_are_the_defaults(world);
    a_type_with_a_destructor_needs_hooks(world);
    values_last_to_the_end_of_the_block(world, 30);
    each_running_call_has_its_own_value(50);
    CHECK(wrong_values(int(tkw_steps(world)) + 20) == 0);
    a_loop_takes_no_more_memory();
    CHECK(any_name_of_c_works(world));
    tkw_world_free(world);
    return failures ? 1 : 0;
}
