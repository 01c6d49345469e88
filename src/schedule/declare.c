/* Checking what a system declares, and putting it in the world's terms. */
#include "base/hash.h"
#include "fields/describe.h"
#include "schedule/local.h"
#include "schedule/system.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

static const char system_add[] = "tkw_system_add";

static const char *kind_fault(const tkw_system_desc *desc)
{
    const int kinds =
        !!desc->update + !!desc->each + !!desc->batch + (desc->delay || desc->expired);
    if (kinds > 1)
        return "has more than one of .update, .each, .batch and .delay with .expired; make a "
               "system of each";
    if (!desc->delay != !desc->expired) return "needs both .delay and .expired, or neither";
    if (!kinds && !desc->inserted && !desc->removed && !desc->init && !desc->dispose &&
        !desc->order_by.type)
        return "has no callback; give it .update, .each, .batch, .delay and .expired, .inserted or "
               ".removed";
    if (desc->state && !desc->state->size)
        return "has a tag as its .state; use a type with a value";
    return NULL;
}

static const char *batch_fault(const tkw_system_desc *desc)
{
    if (!desc->batch && (desc->optional.items[0] || desc->looks_up.items[0] || desc->serial ||
                         desc->ends_stage || desc->reduce || desc->scratch_size))
        return "has no .batch, so it cannot have .optional, .looks_up, .serial, .ends_stage, "
               ".scratch_size or .reduce; drop them";
    if (!desc->reduce != !desc->scratch_size)
        return "needs both .scratch_size and .reduce, or neither";
    if (desc->scratch_size > TW_MAX_VALUE) return "has a .scratch_size over 1 MiB; make it smaller";
    return NULL;
}

static const char *timing_fault(const tkw_system_desc *desc)
{
    if (!desc->delay && (desc->restarted_by.items[0] || desc->paused_by.items[0] || desc->charge))
        return "has no .delay, so it cannot have .restarted_by, .paused_by or .charge; drop them";
    if (desc->interval < 0 || desc->interval == TKW_NEVER)
        return "has an .interval that is negative or endless; use zero for none";
    if (!!desc->interval + desc->countdown + (desc->delay != NULL) > 1)
        return "has more than one of .interval, .countdown and .delay; choose one way to wake it";
    if (desc->passive && (desc->interval || desc->countdown))
        return "is .passive, so no .interval or .countdown can wake it; drop one of them";
    return NULL;
}

static const char *selection_fault(const tkw_system_desc *desc)
{
    if (desc->query.disabled_too)
        return "has .disabled_too, but no system runs on disabled entities; loop over them with "
               "tkw_iterate";
    if (desc->changed.items[0] && !desc->each && !desc->batch)
        return "has .changed, which is for .each and .batch; drop it";
    if (!desc->order_by.type && (desc->descending || desc->compare))
        return "has .descending or .compare but no .order_by; give it one";
    if (desc->order_by.type && (desc->batch || desc->delay))
        return "has .order_by, which is not for batch or delayed systems; use .each";
    return NULL;
}

static tkw_status fail_type(tkw_world *world, const tw_system *system, const char *verb,
                            const tw_store *store, const char *fault)
{
    return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: system \"%s\" %s %s%s", system_add, system->name,
                   verb, store->type->name, fault);
}

static tkw_status register_list(tkw_world *world, tkw_types types, tw_filter *list)
{
    return tw_filter_register(world, system_add, &(tkw_query){.any = types}, list);
}

static bool is_listed(const tw_filter *list, const tw_store *store)
{
    return tw_filter_lists(list, 0, list->none_end, store);
}

static tkw_status add_accesses(tkw_world *world, tw_system *system, const tkw_types *types,
                               const tw_filter *optional)
{
    for (int i = 0; i < tw_types_length(types); i++) {
        tw_store *store;
        const tkw_status status = tw_need_store(world, system_add, types->items[i], &store);
        if (status) return status;
        if (store->sources) return tw_fail_relation(world, system_add, store->type);
        const bool is_optional = is_listed(optional, store);
        if (!is_optional && !tw_filter_require(&system->filter, store))
            return fail_type(world, system, "cannot name", store,
                             " too, as 48 types are the limit");

        bool known = false;
        for (uint32_t earlier = 0; earlier < system->access_count; earlier++)
            known |= system->accesses[earlier] == store;
        if (known || (!store->size && !is_optional && types != &system->desc.writes)) continue;
        if (is_optional) system->optional |= tw_bit(system->access_count);
        system->accesses[system->access_count++] = store;
    }
    return TKW_OK;
}

static tkw_status check_access(tkw_world *world, const tw_system *system, uint32_t index)
{
    const tw_store *store = system->accesses[index];
    const tw_filter *filter = &system->filter;
    if (system->optional >> index & 1 &&
        (tw_filter_lists(filter, 0, filter->all_end, store) ||
         tw_filter_lists(filter, filter->any_end, filter->none_end, store)))
        return fail_type(world, system, "has", store,
                         " in .optional, and in .query.all or .query.none; list it in one");
    if (index >= system->write_count) return TKW_OK;
    if (!store->size)
        return fail_type(world, system, "has the tag", store,
                         " in .writes, but a tag has no value; move it to .query.all");
    if (is_listed(&system->looks_up, store) && !system->desc.serial)
        return fail_type(world, system, "both writes and looks up", store, "; set .serial");
    return TKW_OK;
}

static tkw_status check_terms(tkw_world *world, const tw_system *system)
{
    const tw_filter *filter = &system->filter;
    uint32_t excluded_any = 0;
    for (uint32_t term = filter->any_end; term < filter->none_end; term++) {
        const tw_store *store = filter->terms[term];
        excluded_any += tw_filter_lists(filter, filter->all_end, filter->any_end, store);
        if (tw_filter_lists(filter, 0, filter->all_end, store) ||
            (excluded_any && excluded_any == (uint32_t)(filter->any_end - filter->all_end)))
            return fail_type(world, system, "needs", store,
                             " but has it in .query.none, so nothing can match; drop one");
    }
    for (uint32_t term = 0; term < system->delays.restarters.none_end; term++)
        if (!system->delays.restarters.terms[term]->size)
            return fail_type(world, system, "has the tag", system->delays.restarters.terms[term],
                             " in .restarted_by, but a tag cannot be set; use a component");
    for (uint32_t term = 0; term < system->delays.pausers.none_end; term++)
        if (tw_filter_lists(filter, 0, filter->all_end, system->delays.pausers.terms[term]))
            return fail_type(world, system, "needs", system->delays.pausers.terms[term],
                             " but has it in .paused_by, so nothing can expire; drop one");
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < system->access_count && !status; i++)
        status = check_access(world, system, i);
    return status;
}

static tkw_status declare_order(tkw_world *world, tw_system *system)
{
    const tkw_system_desc *desc = &system->desc;
    tw_store *store;
    const tkw_status status = tw_need_store(world, system_add, desc->order_by.type, &store);
    if (status) return status;
    if (store->sources) return tw_fail_relation(world, system_add, store->type);
    const tkw_field *field = desc->compare ? NULL : tw_field_at(store->type, desc->order_by.offset);
    if (desc->compare ? !store->size : !tw_is_sortable(field))
        return fail_type(world, system, "is ordered by a field of", store,
                         " that is not one number or a string in its TKW_FIELDS; choose another, "
                         "or give .compare");
    if (!tw_filter_require(&system->filter, store))
        return fail_type(world, system, "cannot name", store, " too, as 48 types are the limit");
    system->view = (tw_view){.watcher = &system->watcher,
                             .store = store,
                             .field = field,
                             .descending = desc->descending,
                             .compare = desc->compare,
                             .user = desc->user};
    return TKW_OK;
}

uint64_t tw_system_shape(const tw_system *system)
{
    const tw_view *view = &system->view;
    uint64_t shape = tw_filter_hash(&system->members);
    if (view->store) shape = tw_hash_word(shape, view->store->name_hash + view->descending);
    if (view->field) shape = tw_hash_word(shape, tw_hash_name(view->field->name));
    return shape | 1;
}

static uint64_t ties_of(const tkw_system_desc *desc)
{
    uint64_t ties = desc->search ? tw_hash_name(desc->search) : 0;
    for (int i = 0; i < tw_types_length(&desc->events); i++)
        ties += tw_hash_name(tw_type_name(desc->events.items[i]));
    for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++) {
        if (desc->before[i]) ties += tw_hash_word(tw_hash_name(desc->before[i]), 1);
        if (desc->after[i]) ties += tw_hash_word(tw_hash_name(desc->after[i]), 2);
    }
    return ties;
}

tkw_status tw_system_declare(tkw_world *world, tw_system *system, const tkw_system_desc *desc)
{
    const char *fault = kind_fault(desc);
    if (!fault) fault = batch_fault(desc);
    if (!fault) fault = timing_fault(desc);
    if (!fault) fault = selection_fault(desc);
    if (fault)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: system \"%s\" %s", system_add, system->name,
                       fault);

    system->desc = *desc;
    system->local = desc->local;
    tw_filter optional;
    tkw_status status = tw_filter_register(world, system_add, &desc->query, &system->filter);
    if (!status) status = register_list(world, desc->optional, &optional);
    if (!status) status = register_list(world, desc->looks_up, &system->looks_up);
    if (desc->search) TW_TRY_HOOK(status, world, searching, world, system);
    if (!status) status = register_list(world, desc->paused_by, &system->delays.pausers);
    if (!status) status = register_list(world, desc->restarted_by, &system->delays.restarters);
    if (!status) status = add_accesses(world, system, &system->desc.writes, &optional);
    system->write_count = system->access_count;
    if (!status) status = add_accesses(world, system, &desc->reads, &optional);
    if (!status) status = add_accesses(world, system, &desc->optional, &optional);
    if (!status) status = register_list(world, desc->changed, &system->changed);
    if (!status && desc->order_by.type) status = declare_order(world, system);
    if (!status) status = tw_fit_to_side(world, system);
    system->members = system->filter;
    system->shape = tw_system_shape(system);
    system->ties = ties_of(desc);
    for (int i = 0; i < TKW_MAX_OLD_NAMES; i++)
        if (desc->old_names[i]) system->old_names[i] = tw_hash_name(desc->old_names[i]);
    return status ? status : check_terms(world, system);
}
