/* Writing what remains of live actions, and a prefab's descriptions, in the same form. */
#include <math.h>

#include "scene/field.h"
#include "scene/writer.h"

/* The next of some actions: in an array, or else in the world. */
typedef struct cursor {
    const tkw_action_desc *desc;
    tkw_action action;
} cursor;

typedef struct entry {
    tkw_action_desc desc; /* with the clock and the target that it inherits */
    cursor contents, pattern;
    tkw_entity owner;
} entry;

static bool has_more(cursor at)
{
    return at.desc ? at.desc->kind != TKW_ACTION_NONE : at.action.index != 0;
}

static entry take_entry(const tkw_world *world, cursor *at, const tkw_action_desc *outer)
{
    if (!at->desc) {
        const tkw_action_info info = tkw_action_get(world, at->action);
        at->action = info.next;
        return (entry){info.desc, {NULL, info.first}, {NULL, info.pattern}, info.owner};
    }
    entry made = {.desc = *at->desc++};
    (made.desc.kind == TKW_ACTION_REPEAT ? &made.pattern : &made.contents)->desc =
        made.desc.actions;
    if (!made.desc.clock) made.desc.clock = outer->clock;
    if (!made.desc.target.index) made.desc.target = outer->target;
    return made;
}

static void write_flag(tws_writer *writer, const char *key, bool flag)
{
    if (!flag) return;
    tws_write_key(writer, key);
    tws_write_plain(writer, "true");
}

static void write_text(tws_writer *writer, const char *key, const char *text)
{
    if (!text || !*text) return;
    tws_write_key(writer, key);
    tws_write_name(writer, text);
}

static void write_time(tws_writer *writer, const char *key, tkw_time time)
{
    tws_write_key(writer, key);
    tws_write_duration(writer, time);
}

static void write_options(tws_writer *writer, const tkw_action_desc *desc,
                          const tkw_action_desc *outer)
{
    write_text(writer, "label", desc->label);
    if (desc->lanes > 1) {
        tws_write_key(writer, "lanes");
        tws_write_unsigned(writer, desc->lanes);
    }
    write_flag(writer, "blocking", desc->blocking);
    write_flag(writer, "paused", desc->paused);
    write_flag(writer, "keep_open", desc->keep_open);
    if (strcmp(desc->clock, outer->clock) != 0) write_text(writer, "clock", desc->clock);
    if (!tkw_same(desc->target, outer->target) && tkw_alive(writer->call->world, desc->target)) {
        tws_write_key(writer, "target");
        tws_write_entity(writer, desc->target);
    }
    write_text(writer, "listener", desc->listener);
}

static void write_amount(tws_writer *writer, const char *key, const tkw_field *field, double amount)
{
    const double most = (double)TKW_NEVER;
    if (field->meaning == TKW_MEANS_TIME) {
        write_time(writer, key,
                   amount >= most    ? TKW_NEVER
                   : amount <= -most ? 1 - TKW_NEVER
                                     : (tkw_time)amount);
        return;
    }
    tws_write_key(writer, key);
    tws_write_field(writer, &(tkw_field){.kind = TKW_KIND_F64, .size = sizeof amount}, &amount);
}

static void write_tween(tws_writer *writer, const tkw_action_desc *desc)
{
    tkw_path_end end;
    (void)tkw_follow_path(desc->type, NULL, desc->field, &end);
    tws_open(writer, '{', TWS_ONE_LINE);
    tws_write_key(writer, "field");
    tws_write_path(writer, tws_short_name(writer->call->world, desc->type), desc->field);
    if (desc->way == TKW_WAY_FROM || desc->way == TKW_WAY_BETWEEN)
        write_amount(writer, "from", &end.field, desc->from);
    if (desc->way == TKW_WAY_TO || desc->way == TKW_WAY_BETWEEN)
        write_amount(writer, "to", &end.field, desc->to);
    if (desc->way == TKW_WAY_BY) write_amount(writer, "by", &end.field, desc->by);
    write_time(writer, "over", desc->span);
    if (desc->elapsed) write_time(writer, "elapsed", desc->elapsed);
    if (desc->ease) write_text(writer, "ease", tkw_ease_name(desc->ease));
    tws_close(writer, '}');
}

/* With no `value`, only the type's name. */
static void write_type(tws_writer *writer, const tkw_action_desc *desc, bool value)
{
    const char *name = tws_short_name(writer->call->world, desc->type);
    if (!value) {
        tws_write_name(writer, name);
        return;
    }
    tws_open(writer, '{', TWS_ONE_LINE);
    tws_write_key(writer, name);
    tws_write_value(writer, desc->type, desc->value);
    tws_close(writer, '}');
}

static void write_named(tws_writer *writer, const tkw_action_desc *desc)
{
    tws_write_name(writer, desc->name);
    if (desc->kind == TKW_ACTION_SPAWN) write_flag(writer, "attach", desc->attach);
    if (!desc->type) return;
    tws_write_key(writer, desc->kind == TKW_ACTION_SPAWN ? "with" : "state");
    if (desc->kind == TKW_ACTION_SPAWN)
        write_type(writer, desc, desc->value != NULL);
    else
        tws_write_value(writer, desc->type, desc->value);
}

/* A scene has no handles, so it can name the other action only by a label. */
static void write_watch(tws_writer *writer, const entry *own)
{
    const tkw_world *world = writer->call->world;
    const char *label = own->desc.name;
    if (!label) {
        label = tkw_action_get(world, own->desc.other).desc.label;
        if (tkw_action_find(world, own->owner, label).index != own->desc.other.index) label = NULL;
    }
    if (label && *label)
        tws_write_name(writer, label);
    else
        tws_write_plain(writer, "null");
}

static void write_deed(tws_writer *writer, const entry *own)
{
    const tkw_action_desc *desc = &own->desc;
    tws_write_key(writer, tkw_action_kind_name(desc->kind));
    switch (desc->kind) {
    case TKW_ACTION_WAIT:
        tws_write_duration(writer, desc->span);
        if (desc->elapsed) write_time(writer, "elapsed", desc->elapsed);
        break;
    case TKW_ACTION_WAIT_STEPS: tws_write_unsigned(writer, (uint64_t)desc->count); break;
    case TKW_ACTION_WAIT_FOR: write_watch(writer, own); break;
    case TKW_ACTION_TWEEN: write_tween(writer, desc); break;
    case TKW_ACTION_WAIT_UNTIL:
    case TKW_ACTION_CALL:
    case TKW_ACTION_SPAWN: write_named(writer, desc); break;
    case TKW_ACTION_DESTROY: tws_write_plain(writer, "true"); break;
    default:
        write_type(writer, desc, desc->kind == TKW_ACTION_SET || desc->kind == TKW_ACTION_SEND);
        write_flag(writer, "any_target", desc->kind == TKW_ACTION_WAIT_EVENT && desc->any_target);
    }
}

/* One that has lost what it acts on would be cancelled. Written as it is, it would fall back on its
 * owner, or not load. */
static bool is_void(const tkw_world *world, const tkw_action_desc *desc)
{
    const tkw_action_kind kind = desc->kind;
    tkw_path_end end;
    if (kind <= TKW_ACTION_WAIT_STEPS || kind == TKW_ACTION_WAIT_FOR) return false;
    if (desc->target.index && !tkw_alive(world, desc->target) &&
        !(kind == TKW_ACTION_WAIT_EVENT && desc->any_target))
        return true;
    if (kind == TKW_ACTION_CALL || kind == TKW_ACTION_WAIT_UNTIL)
        return !tkw_action_type_find(world, desc->name);
    if (kind == TKW_ACTION_SPAWN) return !tkw_prefab_measure(world, desc->name).entities;
    if (kind != TKW_ACTION_DESTROY && !desc->type) return true;
    return kind == TKW_ACTION_TWEEN &&
           (!isfinite(desc->to - desc->from) ||
            tkw_follow_path(desc->type, NULL, desc->field, &end) || !tws_is_one_number(&end.field));
}

static void write_items(tws_writer *writer, cursor at, const tkw_action_desc *outer);

static void write_array(tws_writer *writer, const char *key, cursor at,
                        const tkw_action_desc *outer)
{
    tws_write_key(writer, key);
    tws_open(writer, '[', TWS_LINE_EACH);
    write_items(writer, at, outer);
    tws_close(writer, ']');
}

static void write_rounds(tws_writer *writer, const entry *repeat)
{
    write_array(writer, "repeat", repeat->pattern, &repeat->desc);
    if (repeat->desc.count == TKW_FOREVER) return;
    tws_write_key(writer, "count");
    tws_write_unsigned(writer, (uint64_t)repeat->desc.count);
}

/* A repeat in mid-round is the rest of that round, and then the rounds to come. */
static void write_list(tws_writer *writer, const entry *list)
{
    if (list->desc.kind != TKW_ACTION_REPEAT) {
        write_array(writer, tkw_action_kind_name(list->desc.kind), list->contents, &list->desc);
        return;
    }
    if (!has_more(list->contents)) {
        write_rounds(writer, list);
        return;
    }
    tws_write_key(writer, "serial");
    tws_open(writer, '[', TWS_LINE_EACH);
    write_items(writer, list->contents, &list->desc);
    if (list->desc.count) {
        tws_begin_item(writer);
        tws_open(writer, '{', TWS_LINE_EACH);
        write_rounds(writer, list);
        tws_close(writer, '}');
    }
    tws_close(writer, ']');
}

/* The writer fails past the format's depth, which bounds the recursion. */
static void write_items(tws_writer *writer, cursor at, const tkw_action_desc *outer)
{
    const tkw_world *world = writer->call->world;
    while (has_more(at) && !writer->call->error.status) {
        entry own = take_entry(world, &at, outer);
        const bool is_list = own.desc.kind <= TKW_ACTION_REPEAT;
        const bool is_code =
            own.desc.kind == TKW_ACTION_CALL || own.desc.kind == TKW_ACTION_WAIT_UNTIL;
        if (writer->for_bare_world) {
            own.desc.listener = NULL;
            if (strcmp(own.desc.clock, TKW_CLOCK_MAIN) != 0 &&
                strcmp(own.desc.clock, TKW_CLOCK_REAL) != 0)
                own.desc.clock = outer->clock;
        }
        if (is_void(world, &own.desc) || (is_code && writer->for_bare_world)) {
            own.desc.kind = TKW_ACTION_WAIT;
            own.desc.span = own.desc.elapsed = 0;
        }
        tws_begin_item(writer);
        tws_open(writer, '{', is_list ? TWS_LINE_EACH : TWS_ONE_LINE);
        (is_list ? write_list : write_deed)(writer, &own);
        write_options(writer, &own.desc, outer);
        tws_close(writer, '}');
    }
}

static const tkw_action_desc top = {.clock = TKW_CLOCK_MAIN};

void tws_write_prefab_actions(tws_writer *writer, const tkw_action_desc *actions)
{
    if (actions && actions->kind) write_array(writer, "actions", (cursor){.desc = actions}, &top);
}

void tws_write_actions_of(tws_writer *writer, tkw_entity owner)
{
    const tkw_action list = tkw_actions_of(writer->call->world, owner);
    const tkw_action_info own = tkw_action_get(writer->call->world, list);
    if (own.first.index)
        write_array(writer, "actions", (cursor){.action = own.desc.paused ? list : own.first},
                    &top);
}
