/* Reading one action from a save, which may be forged or may come from an older program. */
#include "action/actions.h"
#include "action/ease.h"
#include "action/names.h"
#include "action/stored.h"
#include "base/maths.h"
#include "fields/describe.h"
#include "state/stored.h"
#include "world/report.h"
#include "world/store.h"

typedef struct reading {
    tkw_reader *in;
    tkw_world *world;
    tw_table *table;
    const tkw_allocator *allocator;
    tw_spec *spec;
} reading;

static bool may_wait_so(const tw_act_record *own)
{
    const unsigned kind = own->kind;
    if (own->wait == TW_NOWHERE || own->wait == TW_PARKED) return true;
    if (own->life != TW_GOING) return false;
    if (own->wait == TW_ON_WHEEL)
        return kind == TKW_ACTION_WAIT || kind == TKW_ACTION_CALL ||
               (kind == TKW_ACTION_TWEEN && own->span > 0);
    if (own->wait == TW_BY_KEY)
        return kind == TKW_ACTION_WAIT_STEPS || kind == TKW_ACTION_WAIT_EVENT ||
               kind == TKW_ACTION_WAIT_FOR;
    return own->wait == TW_POLLED &&
           (kind == TKW_ACTION_WAIT_UNTIL || kind == TKW_ACTION_CALL || kind == TKW_ACTION_REPEAT);
}

static bool are_times_sound(const tw_act_record *own)
{
    const bool counts = own->kind == TKW_ACTION_WAIT_STEPS && own->wait == TW_BY_KEY;
    const bool is_timed = own->kind == TKW_ACTION_WAIT || own->kind == TKW_ACTION_TWEEN;
    return own->left >= 0 && own->span >= (own->kind == TKW_ACTION_REPEAT ? -1 : 0) &&
           (!is_timed || own->left <= own->span) &&
           (own->kind != TKW_ACTION_TWEEN || own->span != TKW_NEVER) &&
           (counts ? own->moment <= 0 && own->moment > -own->left : own->moment >= 0);
}

static bool is_sound(const tw_act_record *own, unsigned has)
{
    const unsigned kind = own->kind;
    const bool is_named = kind == TKW_ACTION_WAIT_UNTIL || kind == TKW_ACTION_TWEEN ||
                          kind == TKW_ACTION_CALL || kind == TKW_ACTION_SPAWN;
    const bool is_typed = kind == TKW_ACTION_WAIT_EVENT || kind == TKW_ACTION_TWEEN ||
                          (kind >= TKW_ACTION_SET && kind <= TKW_ACTION_SEND);
    return kind && kind <= TW_PATTERN && own->options <= TW_OPTIONS &&
           own->way <= TKW_WAY_BETWEEN && own->ease < TW_EASES && own->life >= TW_UNSTARTED &&
           own->life <= TW_HALTED && own->fate <= TW_IS_CANCELLED && own->lanes &&
           own->begun <= (kind == TKW_ACTION_CALL) && (!is_named || own->name) &&
           (!is_typed || has & TW_HAS_ITS_TYPE) && may_wait_so(own) && are_times_sound(own);
}

static bool has_memory(const reading *read, bool got)
{
    return got || read->in->failed
               ? !read->in->failed
               : tw_fail_read(read->in, tw_fail(read->world, TKW_ERROR_MEMORY, "out of memory"));
}

/* The world must know the text from now on. NULL for none, and after a failure. */
static const char *take_name(const reading *read, uint64_t *hash)
{
    const char *name = *hash ? tw_stored_name(read->in, *hash) : NULL;
    return name && has_memory(read, tw_remember(read->world->actions, name, hash)) ? name : NULL;
}

/* Fills in the spec's type and value. False if the program lacks that type. */
static bool take_typed(const reading *read, unsigned has)
{
    tkw_reader *in = read->in;
    const tw_store *store = tw_peek_store(in);
    const tw_stored_type *stored = tw_take_type(in);
    if (!stored || !tw_expect(in, !store || !store->hidden)) return false;
    read->spec->type = store ? store->name_hash : 0;
    if (!(has & TW_HAS_ITS_VALUE)) return store != NULL;

    tw_pool *pool = store && store->size ? tw_value_pool(read->table, store->type) : NULL;
    void *value = pool ? tw_pool_take(pool, read->allocator) : NULL;
    if (pool && !has_memory(read, value)) return false;
    if (tw_take_values(in, stored, value ? &value : NULL, 1, NULL) == 1 && value) {
        read->spec->value = value;
        read->spec->definition = tw_definition_hold(store->definition);
    } else if (value) {
        tw_pool_give(pool, value);
    }
    return store != NULL;
}

/* A type that has gained a state starts with its defaults, and one that has lost it goes without.
 */
static bool fit_call(const reading *read, const char *name)
{
    tw_spec *spec = read->spec;
    const tkw_action_type *type = tkw_action_type_find(read->world, name);
    if (!type) return tw_meet_unknown(read->in, "action type", name, "register it"), false;
    if (spec->definition && type->state && spec->definition->type != type->state)
        return tw_fail_read(
            read->in,
            tw_fail(read->world, TKW_ERROR_TYPE,
                    "the save has a %.200s as the state of \"%.200s\", where this program "
                    "has a %s; put the first among its TKW_OLD_NAMES",
                    spec->definition->type->name, name, type->state->name));
    if (!type->state) tw_drop_value(read->table, read->allocator, spec);
    const tw_store *state = type->state ? tw_store_named(read->world, type->state->name) : NULL;
    spec->type = state ? state->name_hash : 0;
    if (!state || spec->definition) return true;
    spec->definition = state->definition;
    return has_memory(read, !tw_own_value(read->table, read->allocator, spec));
}

/* False if the path leads to no number any more. */
static bool fit_tween(const reading *read, const char *path)
{
    tw_actions *actions = read->world->actions;
    char buffer[TW_LONGEST_PATH];
    const tkw_type *type = tw_store_of(actions, read->spec)->type;
    if (tw_present_path(type, path, buffer)) path = buffer;
    if (tw_follow_tween_path(type, path, &(tkw_path_end){0})) path = NULL;
    return path && has_memory(read, tw_remember(actions, path, &read->spec->name));
}

/* False if the program lacks something that the action cannot do without. */
static bool fit(const reading *read, unsigned has, uint64_t clock)
{
    tw_spec *spec = read->spec;
    const bool has_type = !(has & TW_HAS_ITS_TYPE) || take_typed(read, has);
    const char *name = take_name(read, &spec->name), *listener = take_name(read, &spec->listener);
    take_name(read, &spec->label);
    if (listener && !tkw_action_type_find(read->world, listener)) {
        tw_meet_unknown(read->in, "action type", listener, "register it");
        spec->listener = 0;
    }
    const bool has_clock = tw_clock_by_hash(read->world, clock) != NULL;
    if (!has_clock) clock = read->world->clocks->all.at[0]->name_hash;
    if (!has_memory(read, tw_need_track(read->table, read->allocator, clock, &spec->track)))
        return false;

    if (tw_is_list(spec->kind) || spec->kind == TW_PATTERN) return true;
    if (spec->kind == TKW_ACTION_CALL || spec->kind == TKW_ACTION_WAIT_UNTIL)
        return fit_call(read, name) && has_clock;
    return has_type && has_clock && (spec->kind != TKW_ACTION_TWEEN || fit_tween(read, name));
}

/* It keeps its place, its handle and its signals, and is cancelled as soon as it can run. */
static void make_void(const reading *read, tw_act *act)
{
    tw_spec *spec = read->spec;
    read->in->loading->has_left_out = true;
    tw_drop_value(read->table, read->allocator, spec);
    *spec = (tw_spec){.kind = TKW_ACTION_WAIT,
                      .options = spec->options,
                      .lanes = spec->lanes,
                      .track = spec->track,
                      .label = spec->label,
                      .listener = spec->listener};
    act->fate = TW_IS_CANCELLED;
    act->wait = TW_NOWHERE;
    act->begun = false;
    act->moment = 0;
    act->order = 0;
}

void tw_read_act(tw_table *table, tw_act *act, unsigned has, tkw_reader *in,
                 const tkw_allocator *allocator)
{
    tw_act_record own;
    tkw_take_bytes(in, &own, sizeof own);
    if (!tw_expect(in, is_sound(&own, has))) return;
    act->spec = (tw_spec){.kind = own.kind,
                          .options = own.options,
                          .way = own.way,
                          .ease = own.ease,
                          .lanes = own.lanes,
                          .span = own.span,
                          .left = own.left,
                          .target = own.target,
                          .name = own.name,
                          .label = own.label,
                          .listener = own.listener,
                          .from = tw_double_of(own.from),
                          .to = tw_double_of(own.to)};
    if (own.kind == TKW_ACTION_WAIT_FOR) memcpy(&act->spec.other, &own.from, sizeof own.from);
    act->owner = own.owner;
    act->moment = own.moment;
    act->order = own.order;
    act->first = own.first;
    act->life = own.life;
    act->wait = own.wait;
    act->fate = own.fate;
    act->begun = own.begun;

    const reading read = {in, in->loading->world, table, allocator, &act->spec};
    if (!fit(&read, has, own.clock)) make_void(&read, act);
}
