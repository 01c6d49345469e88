#include "support/caravan.h"

#define MILLIS(count) (TKW_MILLISECOND * (count))

typedef struct {
    tkw_entity from;
    int32_t pitch;
} Horn;

TKW_COMPONENT(Wagon, TKW_FIELDS(Wagon, x, number, diary));
TKW_COMPONENT(Freight,
              TKW_FIELDS(Freight, TKW_STRING(label), TKW_GROWABLE(seen), TKW_LINK(leader, DESTROY),
                         TKW_LINK(town, CLEAR), TKW_NODE(node), TKW_NEEDS(wagon, Wagon, NULL)));
TKW_RELATION(Tows, TKW_FIELDS(Tows, TKW_STRING(rope), witness), .acyclic = true, .exclusive = true);
TKW_RELATION_TAG(Beside, .symmetric = true);
TKW_TAG(Stuck);
TKW_DESCRIBE(Horn, TKW_FIELDS(Horn, from, pitch));

uint64_t caravan_turns;

static void note(const tkw_ctx *ctx, tkw_entity entity, int64_t what)
{
    Wagon *wagon = tkw_get(ctx->world, entity, Wagon);
    if (wagon)
        wagon->diary = wagon->diary * 1000003 + (uint64_t)what * 31 + (uint64_t)ctx->late * 7 +
                       ++caravan_turns;
}

static int64_t sound_of(const tkw_ctx *ctx, const Horn *horn)
{
    const Wagon *from = tkw_get(ctx->world, horn->from, Wagon);
    return horn->pitch + (from ? 100 * (int64_t)(from->number % 100) : -1);
}

static tkw_time rest_delay(tkw_ctx *ctx, tkw_entity entity)
{
    note(ctx, entity, 1);
    return MILLIS(45);
}

static tkw_time rest_expired(tkw_ctx *ctx, tkw_entity entity)
{
    note(ctx, entity, 2);
    return MILLIS(33);
}

static tkw_time wear_delay(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return MILLIS(500);
}

static void wear_charge(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    Wagon *wagon = tkw_get(ctx->world, entity, Wagon);
    wagon->diary += (uint64_t)elapsed;
}

static void bell_rang(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer;
    note(ctx, owner, sound_of(ctx, payload));
}

static void horn_heard(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    note(ctx, entity, sound_of(ctx, value));
}

static tkw_time drive(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    note(ctx, entity, sound_of(ctx, ctx->state) + ctx->delta % 1000003);
    return MILLIS(27);
}

static void signalled(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    (void)action;
    note(ctx, entity, 10 + (int)signal);
}

static void looked_at(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

static bool add_systems(tkw_world *world)
{
    const tkw_query wagons = {.all = TKW_TYPES(Wagon)};
    const tkw_system_desc systems[] = {
        {"rest", wagons, .delay = rest_delay, .expired = rest_expired,
         .paused_by = TKW_TYPES(Stuck), .restarted_by = TKW_TYPES(Freight)},
        {"wear", wagons, .delay = wear_delay, .expired = rest_expired, .charge = wear_charge,
         .clock = "slow"},
        {"look", wagons, .each = looked_at, .inserted = looked_at, .changed = TKW_TYPES(Wagon)},
        {"sort", wagons, .each = looked_at, .order_by = TKW_KEY(Wagon, x)}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        if (!tkw_system_add(world, &systems[i]).id) return false;
    return true;
}

bool caravan_define(tkw_world *world)
{
    const tkw_types types = TKW_TYPES(Wagon, Freight, Tows, Beside, Stuck, Horn);
    for (int i = 0; types.items[i]; i++)
        if (tkw_register_type(world, types.items[i])) return false;
    const tkw_observer_desc hearing = {.type = TKW_TYPE_OF(Horn), .received = horn_heard};
    return !tkw_clock_add(world, "slow") && !tkw_clock_set_scale(world, "slow", 0.5) &&
           !tkw_timer_register(world,
                               &(tkw_timer_callback){"bell", bell_rang, NULL, TKW_TYPE_OF(Horn)}) &&
           !tkw_action_register(world, &(tkw_action_type){"drive", TKW_TYPE_OF(Horn),
                                                          .update = drive, .signal = signalled}) &&
           tkw_observer_add(world, &hearing).id && add_systems(world) &&
           tkw_identify(world, tkw_spawn(world)) == 1;
}

static bool give_actions(tkw_world *world, tkw_entity wagon, tkw_entity other)
{
    const tkw_action trip =
        tkw_act(world, wagon,
                TKW_REPEAT(9, TKW_TWEEN_BY(Wagon, x, 5, MILLIS(73), .ease = TKW_EASE_IN_QUAD),
                           TKW_WAIT_STEPS(3, .listener = "drive"), TKW_SEND(Horn, {other, 3})));
    const tkw_action pause = tkw_act(world, wagon, TKW_WAIT(MILLIS(95), .label = "pause"));
    return trip.index && pause.index &&
           tkw_act(world, wagon, TKW_CALL_WITH("drive", Horn, {other, 4})).index &&
           tkw_act(world, other,
                   TKW_SERIAL(TKW_WAIT_FOR(pause, .listener = "drive"),
                              TKW_WAIT_EVENT(Horn, .target = wagon, .listener = "drive"),
                              TKW_WAIT(MILLIS(41), .clock = "slow", .listener = "drive")))
               .index;
}

static bool equip(tkw_world *world, const tkw_entity *wagons, int number)
{
    const tkw_entity wagon = wagons[number], first = wagons[0], town = tkw_identified(world, 1);
    const tkw_timer_desc bell = {"bell",
                                 MILLIS(38),
                                 .repeat = true,
                                 .owner = wagon,
                                 .clock = number % 2 ? "slow" : NULL,
                                 .payload = &(Horn){first, 1}};
    return !tkw_set(world, wagon, Wagon, {.number = number}) && tkw_identify(world, wagon) &&
           !tkw_set(world, wagon, Freight,
                    {{.text = "salt"},
                     {(tkw_entity[]){first, town}, 2, 0},
                     .leader = number ? first : town,
                     .town = town}) &&
           !tkw_list_push_front(world, (tkw_list){TKW_KEY(Freight, node), first}, wagon) &&
           !tkw_set_team(world, wagons[number], town) && tkw_timer_start(world, &bell).index &&
           !tkw_post_after(world, MILLIS(150), wagon, Horn, {first, 2}) &&
           (!number ||
            (!tkw_set_pair(world, wagon, Tows, wagons[number - 1], {{.text = "hemp"}, first}) &&
             !tkw_add_pair(world, wagon, Beside, first) &&
             give_actions(world, wagon, wagons[number - 1])));
}

bool caravan_spawn(tkw_world *world, tkw_entity wagons[WAGONS])
{
    for (int i = 0; i < WAGONS; i++)
        wagons[i] = tkw_spawn(world);
    for (int i = 0; i < WAGONS; i++)
        if (!equip(world, wagons, i)) return false;
    return !tkw_attach(world, wagons[2], wagons[0]) && !tkw_attach(world, wagons[1], wagons[0]) &&
           !tkw_set_role(world, wagons[1], "trailer") && !tkw_set_name(world, wagons[0], "lead") &&
           !tkw_add_type(world, wagons[3], tkw_group(world, "guards"));
}

tkw_entity caravan_wagon(tkw_world *world, int number)
{
    const tkw_query wagons = {.all = TKW_TYPES(Wagon), .disabled_too = true};
    for (tkw_iter iter = tkw_iterate(world, &wagons); tkw_next(&iter);)
        if (tkw_peek(world, iter.entity, Wagon)->number == number) return iter.entity;
    return (tkw_entity){0, 0};
}
