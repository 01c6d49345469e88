/* A bag with a label and any number of stacks. The world copies, hashes and frees both. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    char kind[12];
    int32_t amount;
} Stack;

typedef struct {
    tkw_string label;
    TKW_ARRAY_OF(Stack) stacks;
} Bag;

TKW_DESCRIBE(Stack, TKW_FIELDS(Stack, kind, amount));
TKW_COMPONENT(Bag, TKW_FIELDS(Bag, TKW_STRING(label), TKW_GROWABLE_STRUCT(stacks, Stack)));

static void show(const Bag *bag)
{
    printf("%s:", bag->label.text);
    for (uint32_t i = 0; i < bag->stacks.count; i++)
        printf("%s %d %s", i ? "," : "", bag->stacks.items[i].amount, bag->stacks.items[i].kind);
    printf("\n");
}

/* The last stack takes the place of the one that goes. */
static void discard(tkw_world *world, Bag *bag, uint32_t index)
{
    const uint32_t last = bag->stacks.count - 1;
    bag->stacks.items[index] = bag->stacks.items[last];
    tkw_resize(world, &bag->stacks, last);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);

    Stack kit[] = {{"arrows", 20}, {"apples", 3}};
    const tkw_entity hero = tkw_spawn(world);
    tkw_set(world, hero, Bag, {.label.text = "satchel", .stacks = {.items = kit, .count = 2}});

    Bag *bag = tkw_get(world, hero, Bag);
    tkw_push(world, &bag->stacks, Stack, {"coins", 150});

    Bag *copy = tkw_get(world, tkw_clone(world, hero), Bag);
    tkw_string_set(world, &copy->label, "the rival's satchel");
    discard(world, copy, 0);

    show(bag);
    show(copy);
    tkw_world_free(world);
    return 0;
}
