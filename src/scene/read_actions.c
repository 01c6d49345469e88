/* Reading arrays of actions: each one's kind, and what all kinds share. */
#include "scene/loader.h"

#define SHARED_KEYS "lanes", "blocking", "paused", "clock", "target", "label", "listener"

/* The keys that each kind takes beside its own and the shared ones. */
static const char *const more_keys[][2] = {
    [TKW_ACTION_SERIAL] = {"keep_open"},     [TKW_ACTION_PARALLEL] = {"keep_open"},
    [TKW_ACTION_RACE] = {"keep_open"},       [TKW_ACTION_REPEAT] = {"keep_open", "count"},
    [TKW_ACTION_WAIT] = {"elapsed"},         [TKW_ACTION_WAIT_EVENT] = {"any_target"},
    [TKW_ACTION_WAIT_UNTIL] = {"state"},     [TKW_ACTION_CALL] = {"state"},
    [TKW_ACTION_SPAWN] = {"with", "attach"}, [TKW_ACTION_DESTROY] = {NULL}};

typedef struct reading {
    tws_loader *loader;
    tws_reader *reader;
    size_t count;
} reading;

static bool fail_no_kind(tws_reader *reader, const twj_place *place)
{
    for (twj_place member = {.outer = place}; twj_next(&member);) {
        if (tkw_action_type_find(reader->world, member.key))
            return tws_fail_key(reader, &member, TKW_ERROR_NAME,
                                "an action of the program's is written {\"call\": \"%.60s\"}, with "
                                "any \"state\"",
                                member.key);
        tw_guess guess = {.written = member.key};
        for (tkw_action_kind kind = TKW_ACTION_SERIAL; tkw_action_kind_name(kind); kind++)
            tw_consider(&guess, tkw_action_kind_name(kind));
        if (guess.nearest)
            return tws_fail_key(reader, &member, TKW_ERROR_NAME, "unknown action \"%.60s\"; %s",
                                member.key, tw_advice(&guess, ""));
    }
    return tws_fail(
        reader, place, TKW_ERROR_NAME,
        "this does not say what kind of action it is; give it one of serial, parallel, "
        "race, repeat, wait, wait_steps, wait_event, wait_until, wait_for, tween, call, "
        "set, add, remove, send, spawn and destroy");
}

static bool read_kind(tws_reader *reader, const twj_place *place, tkw_action_kind *found)
{
    if (!json_is_object(place->json))
        return tws_fail_kind(reader, place, "an action, such as {\"wait\": \"1s\"}");
    for (tkw_action_kind kind = TKW_ACTION_SERIAL; tkw_action_kind_name(kind); kind++) {
        const twj_place member = twj_member(place, tkw_action_kind_name(kind));
        if (member.json && *found)
            return tws_fail_key(reader, &member, TKW_ERROR_DATA,
                                "this action is a \"%s\" already; put each in braces of its own",
                                tkw_action_kind_name(*found));
        if (member.json) *found = kind;
    }
    if (!*found) return fail_no_kind(reader, place);
    const char *const keys[] = {tkw_action_kind_name(*found), SHARED_KEYS, more_keys[*found][0],
                                more_keys[*found][1], NULL};
    return tws_expect_keys(reader, place, "an action", keys);
}

static bool read_flag(tws_reader *reader, const twj_place *place, const char *key, bool *flag)
{
    const twj_place member = twj_member(place, key);
    return !twj_is_given(&member) || tws_read_bool(reader, &member, flag);
}

static bool index_clocks(tws_reader *reader)
{
    const size_t count = tkw_world_clocks(reader->world, NULL, 0);
    const char **names = tws_keep(reader, count, sizeof *names);
    if (!names) return false;
    if (!(reader->clocks = json_object())) return tws_fail_memory(reader);
    tkw_world_clocks(reader->world, names, count);
    for (size_t i = 0; i < count; i++)
        if (!tws_index_put(reader, reader->clocks, names[i], i)) return false;
    return true;
}

static bool read_clock(tws_reader *reader, const twj_place *place, const char **clock)
{
    if (!twj_is_given(place)) return true;
    if (!(*clock = tws_read_name(reader, place, "the name of a clock")) ||
        (!reader->clocks && !index_clocks(reader)))
        return false;
    if (tws_index_get(reader->clocks, *clock) != TWS_NONE) return true;
    tw_guess guess = {.written = *clock};
    const twj_place clocks = {.json = reader->clocks};
    for (twj_place known = {.outer = &clocks}; twj_next(&known);)
        tw_consider(&guess, known.key);
    return tws_fail(reader, place, TKW_ERROR_NAME, "unknown clock \"%.60s\"; %s", *clock,
                    tw_advice(&guess, "the program must add it, with tkw_clock_add"));
}

static bool read_options(tws_reader *reader, const twj_place *place, tkw_action_desc *desc,
                         bool *has_target)
{
    const twj_place lanes = twj_member(place, "lanes"), clock = twj_member(place, "clock");
    const twj_place label = twj_member(place, "label"), target = twj_member(place, "target");
    const twj_place listener = twj_member(place, "listener");
    tws_reference reference;
    if (!tws_read_reference(reader, &target, &reference)) return false;
    desc->target = reference.entity;
    *has_target |= twj_is_given(&target);
    if (twj_is_given(&listener)) {
        const tkw_action_type *type = tws_read_action_type(reader, &listener);
        if (!type) return false;
        desc->listener = type->name;
    }
    return (!twj_is_given(&lanes) ||
            tws_read_scalar(reader, &lanes, &(tkw_field){.kind = TKW_KIND_U32}, &desc->lanes)) &&
           (!twj_is_given(&label) || (desc->label = tws_read_name(reader, &label, "a label"))) &&
           read_clock(reader, &clock, &desc->clock) &&
           read_flag(reader, place, "blocking", &desc->blocking) &&
           read_flag(reader, place, "paused", &desc->paused) &&
           read_flag(reader, place, "keep_open", &desc->keep_open) &&
           read_flag(reader, place, "any_target", &desc->any_target) &&
           read_flag(reader, place, "attach", &desc->attach);
}

static bool read_rounds(tws_reader *reader, const twj_place *place, int64_t *count)
{
    const twj_place member = twj_member(place, "count");
    *count = TKW_FOREVER;
    return !twj_is_given(&member) ||
           tws_read_scalar(reader, &member, &(tkw_field){.kind = TKW_KIND_I64}, count);
}

static bool needs_target(const tkw_action_desc *desc)
{
    if (desc->kind == TKW_ACTION_SPAWN)
        return desc->attach || (desc->type && desc->type->size && !desc->value);
    return desc->kind >= TKW_ACTION_TWEEN && desc->kind != TKW_ACTION_CALL &&
           desc->kind != TKW_ACTION_SEND;
}

/* Asks the core about this action alone, so that a fault is reported in its place. */
static bool check_action(tws_reader *reader, const twj_place *place, tkw_action_desc desc,
                         bool has_target)
{
    static const tkw_action_desc stand_in[] = {{.kind = TKW_ACTION_WAIT},
                                               {.kind = TKW_ACTION_NONE}};
    if (!has_target && needs_target(&desc))
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "this has no entity to act on; give it a \"target\"");
    if (desc.actions && desc.actions->kind) desc.actions = stand_in;
    if (!desc.type || !tws_is_new(reader, desc.type))
        return tws_check(reader, place, tkw_action_check(reader->world, &desc));

    /* The real world would register the type. The trial one has none of what the action names, but
     * those names have been checked. */
    desc.clock = desc.listener = NULL;
    desc.target = (tkw_entity){0, 0};
    tkw_error *outer = tkw_divert_errors(reader->trial, &reader->call->core);
    const tkw_status status = tkw_action_check(reader->trial, &desc);
    tkw_divert_errors(reader->trial, outer);
    return tws_check(reader, place, status);
}

static bool read_array(reading *work, const twj_place *place, bool has_target,
                       const tkw_action_desc **actions);

static bool read_action(reading *work, const twj_place *place, bool has_target,
                        tkw_action_desc *desc)
{
    tws_reader *reader = work->reader;
    if (++work->count > TWS_MOST_ACTIONS)
        return tws_fail(reader, place, TKW_ERROR_LIMIT, "one \"actions\" can hold %d; split it",
                        TWS_MOST_ACTIONS);
    if (!read_kind(reader, place, &desc->kind) || !read_options(reader, place, desc, &has_target) ||
        (desc->kind == TKW_ACTION_REPEAT && !read_rounds(reader, place, &desc->count)))
        return false;
    const twj_place own = twj_member(place, tkw_action_kind_name(desc->kind));
    if (desc->kind <= TKW_ACTION_REPEAT ? !read_array(work, &own, has_target, &desc->actions)
                                        : !tws_read_deed(work->loader, &own, desc))
        return false;
    return tws_is_building(work->loader) || check_action(reader, &own, *desc, has_target);
}

static bool read_array(reading *work, const twj_place *place, bool has_target,
                       const tkw_action_desc **actions)
{
    if (!tws_expect_array(work->reader, place, "an array of actions")) return false;
    if (!twj_is_given(place)) return true;
    const size_t size = (json_array_size(place->json) + 1) * sizeof(tkw_action_desc);
    tkw_action_desc *descs = tws_scratch(work->reader, place, size);
    if (!descs) return false;
    *actions = memset(descs, 0, size);
    for (twj_place item = {.outer = place}; twj_next(&item);)
        if (!read_action(work, &item, has_target, &descs[item.index])) return false;
    return true;
}

bool tws_read_actions(tws_loader *loader, const twj_place *place, const tkw_action_desc **actions)
{
    return read_array(&(reading){loader, &loader->reader, 0}, place, true, actions);
}

bool tws_read_world_actions(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    const twj_place place = twj_member(&reader->root, "actions");
    const tkw_action_desc *descs = NULL;
    tw_arena_clear(&reader->scratch);
    if (!read_array(&(reading){loader, reader, 0}, &place, false, &descs)) return false;
    return !descs || !tws_is_building(loader) ||
           tws_check(reader, &place, tkw_act_all(reader->world, descs));
}
