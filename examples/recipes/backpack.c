/* An inventory, with stacks of common goods and items that are entities. See docs/recipes.md. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef enum { ARROWS, APPLES } Goods;

typedef struct {
    Goods goods;
    int32_t amount;
} Stack;

typedef struct {
    TKW_ARRAY_OF(Stack) stacks;
} Backpack;

TKW_DESCRIBE_ENUM(Goods, ARROWS, APPLES);
TKW_DESCRIBE(Stack, TKW_FIELDS(Stack, TKW_ENUM(goods, Goods), amount));
TKW_COMPONENT(Backpack, TKW_FIELDS(Backpack, TKW_GROWABLE_STRUCT(stacks, Stack)));

static Stack *find_stack(Backpack *pack, Goods goods)
{
    for (uint32_t i = 0; i < pack->stacks.count; i++)
        if (pack->stacks.items[i].goods == goods) return &pack->stacks.items[i];
    return NULL;
}

static bool give(tkw_world *world, tkw_entity holder, Goods goods, int32_t amount)
{
    Backpack *pack = tkw_get(world, holder, Backpack);
    Stack *stack = find_stack(pack, goods);
    if (stack)
        stack->amount += amount;
    else if (tkw_push(world, &pack->stacks, Stack, {goods, amount}) != TKW_OK)
        return false;
    tkw_touch(world, holder, Backpack);
    return true;
}

static bool take(tkw_world *world, tkw_entity holder, Goods goods, int32_t amount)
{
    Backpack *pack = tkw_get(world, holder, Backpack);
    Stack *stack = find_stack(pack, goods);
    if (!stack || stack->amount < amount) return false;
    stack->amount -= amount;
    if (stack->amount == 0) { /* the last stack takes its place */
        *stack = pack->stacks.items[pack->stacks.count - 1];
        tkw_resize(world, &pack->stacks, pack->stacks.count - 1);
    }
    tkw_touch(world, holder, Backpack);
    return true;
}

static void pick_up(tkw_world *world, tkw_entity holder, tkw_entity item)
{
    tkw_attach(world, item, holder);
    tkw_enable(world, item, false);
}

static void put_down(tkw_world *world, tkw_entity item)
{
    tkw_detach(world, item);
    tkw_enable(world, item, true);
}

TKW_TAG(Item);

static void show(tkw_world *world, tkw_entity holder)
{
    static const char *const names[] = {"arrows", "apples"};
    const Backpack *pack = tkw_peek(world, holder, Backpack);
    printf("carried:");
    for (uint32_t i = 0; i < pack->stacks.count; i++)
        printf(" %d %s;", pack->stacks.items[i].amount, names[pack->stacks.items[i].goods]);
    for (tkw_iter it = tkw_children(world, holder); tkw_next(&it);)
        printf(" %s;", tkw_name(world, it.entity));
    printf(" on the ground: %zu\n", tkw_count(world, &(tkw_query){.all = TKW_TYPES(Item)}));
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity hero = tkw_spawn(world);
    tkw_add(world, hero, Backpack);
    const tkw_entity sword = tkw_spawn(world);
    tkw_add(world, sword, Item);
    tkw_set_name(world, sword, "the old sword");

    give(world, hero, ARROWS, 20);
    give(world, hero, APPLES, 3);
    give(world, hero, ARROWS, 5);
    pick_up(world, hero, sword);
    show(world, hero);

    if (!take(world, hero, APPLES, 4)) printf("not enough apples\n");
    take(world, hero, ARROWS, 25);
    put_down(world, sword);
    show(world, hero);
    tkw_world_free(world);
    return 0;
}
