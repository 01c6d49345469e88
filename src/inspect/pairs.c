/* An entity's pairs, with how they differ at other moments. Values are text, as in a scene. */
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/scrub.h"

enum {
    MOST_SHOWN = 32, /* in one list, and as many again that are only at another moment */
    LONGEST_VALUE = 4096,
    MOST_COMPARED = 10000 /* pairs of a relation, while the world is running */
};

typedef enum moment { BEFORE, PRESENT, MOMENTS } moment;

static const char *const moment_keys[MOMENTS] = {"before", "present"};

typedef struct shown_pair {
    tkw_entity other;
    bool is_there, found[MOMENTS];
    json_t *value, *values[MOMENTS];
} shown_pair;

/* The pairs of one relation that have the entity at one end. */
typedef struct pair_list {
    shown_pair pairs[2 * MOST_SHOWN];
    size_t shown, count;
    size_t absent; /* how many of those shown are only at another moment */
    bool partial;
} pair_list;

typedef struct gathering {
    tkw_world *world;
    tkw_entity entity;
    const tkw_type *relation;
    pair_list lists[2]; /* its targets, and unless the relation is symmetric its sources */
    moment moment;
    bool compared[MOMENTS];
} gathering;

/* Empty for a relation with no values. One that is too long is cut, and ends in an ellipsis. */
static json_t *text_of(const gathering *work, pair_list *list, const void *value)
{
    tkw_buffer text = {0};
    tkw_error unused;
    if (value && tkw_to_json(work->world, work->relation, value, NULL, &text, &unused))
        list->partial = true;
    if (text.size > LONGEST_VALUE) {
        memcpy(text.bytes + LONGEST_VALUE - 3, "...", 4);
        list->partial = true;
    }
    json_t *json = twi_string(text.bytes ? text.bytes : "");
    tkw_buffer_free(&text);
    return json;
}

static void gather_now(gathering *work, bool as_target)
{
    pair_list *list = &work->lists[as_target];
    const tkw_entity any = {0, 0}, own = work->entity;
    list->count = tkw_pair_count_type(work->world, as_target ? any : own, work->relation,
                                      as_target ? own : any);
    list->partial = list->count > MOST_SHOWN;
    tkw_iter it = as_target ? tkw_sources_type(work->world, work->relation, own)
                            : tkw_targets_type(work->world, own, work->relation);
    while (list->shown < MOST_SHOWN && tkw_next(&it)) {
        const void *value = tkw_peek_pair_value(work->world, as_target ? it.entity : own,
                                                work->relation, as_target ? own : it.entity);
        list->pairs[list->shown++] =
            (shown_pair){.other = it.entity, .is_there = true, .value = text_of(work, list, value)};
    }
}

static void note_other_moment(gathering *work, pair_list *list, tkw_entity other, bool is_there,
                              const void *value)
{
    shown_pair *pair = list->pairs, *end = list->pairs + list->shown;
    while (pair < end && !tkw_same(pair->other, other))
        pair++;
    if (pair == end) {
        if (is_there || list->absent == MOST_SHOWN) {
            list->partial = true;
            return;
        }
        list->absent++;
        list->shown++;
        pair->other = other;
    }
    pair->found[work->moment] = true;
    pair->values[work->moment] = text_of(work, list, value);
}

static void visit_pair(tkw_entity source, tkw_entity target, const void *value, void *user)
{
    gathering *work = user;
    const bool is_there = tkw_has_pair_type(work->world, source, work->relation, target);
    const bool is_source = tkw_same(source, work->entity);
    if (is_source || work->relation->symmetric)
        note_other_moment(work, &work->lists[0], is_source ? target : source, is_there, value);
    if (!work->relation->symmetric && tkw_same(target, work->entity))
        note_other_moment(work, &work->lists[1], source, is_there, value);
}

/* Reading a snapshot's pairs takes time for all of the relation's, which a running world must not
 * spend on a large one. Snapshots hold nothing local. */
static void gather_other_moments(gathering *work, const twi_inspector *inspector)
{
    const tkw_entity any = {0, 0};
    if (twi_is_local_value(work->world, work->entity, work->relation) ||
        (!inspector->paused &&
         tkw_pair_count_type(work->world, any, work->relation, any) > MOST_COMPARED))
        return;
    const tkw_snapshot *snapshots[MOMENTS] = {twi_step_before(work->world), inspector->present};
    for (work->moment = BEFORE; work->moment < MOMENTS; work->moment++)
        work->compared[work->moment] =
            snapshots[work->moment] &&
            !tkw_snapshot_visit_pairs(snapshots[work->moment], work->entity, work->relation,
                                      visit_pair, work);
}

/* It takes over the pair's values. */
static json_t *describe_pair(const gathering *work, shown_pair *pair)
{
    json_t *json = json_object();
    twi_set(&json, "entity", twi_reference_at_any_moment(work->world, pair->other));
    for (moment at = BEFORE; at < MOMENTS; at++) {
        const bool same =
            pair->found[at] ? json_equal(pair->values[at], pair->value) : !pair->is_there;
        if (work->compared[at] && !same)
            twi_set(&json, moment_keys[at],
                    pair->found[at] ? json_incref(pair->values[at]) : json_null());
        json_decref(pair->values[at]);
    }
    twi_set(&json, "value", pair->is_there ? pair->value : json_null());
    return json;
}

static json_t *describe_list(const gathering *work, pair_list *list, const char *direction)
{
    json_t *json = json_object(), *items = json_array();
    for (size_t i = 0; i < list->shown; i++)
        twi_push(&items, describe_pair(work, &list->pairs[i]));
    twi_set(&json, "relation", twi_string(work->relation->name));
    twi_set(&json, "direction", twi_string(direction));
    twi_set(&json, "count", twi_count(list->count));
    twi_set(&json, "partial", json_boolean(list->partial));
    twi_set(&json, "items", items);
    twi_mark_local(&json, tkw_type_is_local(work->world, work->relation));
    return json;
}

static void add_lists(json_t **json, twi_inspector *inspector, tkw_entity entity,
                      const tkw_type *relation)
{
    gathering work = {.world = inspector->world, .entity = entity, .relation = relation};
    gather_now(&work, false);
    if (!relation->symmetric) gather_now(&work, true);
    gather_other_moments(&work, inspector);
    if (work.lists[0].shown)
        twi_push(json, describe_list(&work, &work.lists[0], relation->symmetric ? "both" : "to"));
    if (work.lists[1].shown) twi_push(json, describe_list(&work, &work.lists[1], "from"));
}

json_t *twi_list_pairs(twi_inspector *inspector, twi_request *request, tkw_entity entity)
{
    const tkw_type **types = twi_all_types(request, inspector->world);
    json_t *json = json_array();
    for (const tkw_type **type = types; type && *type; type++)
        if ((*type)->relation) add_lists(&json, inspector, entity, *type);
    free(types);
    return json;
}
