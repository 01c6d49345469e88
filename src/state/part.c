#include "state/part.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "world/report.h"

static tw_part *named_part(const tkw_allocator *allocator, const char *name, const char *owner)
{
    const size_t length = strlen(name), more = owner ? strlen(owner) + 1 : 0;
    tw_part *part = tw_alloc_zeroed(allocator, sizeof *part + length + more + 1);
    if (!part) return NULL;
    memcpy(part->name, name, length + 1);
    if (owner) {
        part->name[length] = '/';
        memcpy(part->name + length + 1, owner, more);
    }
    part->name_hash = tw_hash_name(part->name);
    return part;
}

static void free_shell(const tkw_allocator *allocator, tw_part *part)
{
    tw_free(allocator, part, sizeof *part + strlen(part->name) + 1);
}

static tw_part *make_shell(const tkw_allocator *allocator, const tkw_part_desc *desc,
                           const char *owner, const tkw_type *type)
{
    tw_part *part = named_part(allocator, desc->name, owner);
    if (!part) return NULL;
    part->desc = *desc;
    part->desc.name = part->name;
    part->type = type;
    return part;
}

/* Gives a shell, which may be NULL, a state of zeros. It frees the shell if it cannot. */
static tw_part *give_state(const tkw_allocator *allocator, tw_part *part)
{
    if (!part) return NULL;
    const size_t align = part->type ? TW_MAX(part->type->align, TW_CACHE_LINE) : TW_CACHE_LINE;
    part->state = allocator->alloc(part->desc.size, align, allocator->user);
    if (!part->state) return free_shell(allocator, part), NULL;
    memset(part->state, 0, part->desc.size);
    part->vacant = part->type != NULL;
    part->borrowed = false;
    return part;
}

tw_part *tw_part_create(tkw_world *world, const tkw_part_desc *desc, const char *owner,
                        const tkw_type *type)
{
    const tkw_allocator *allocator = &world->allocator;
    if (!tw_roster_reserve(&world->state->parts.roster, allocator, 1) ||
        !tw_roster_reserve(&world->state->local_parts.roster, allocator, 1) ||
        !tw_map_reserve(&world->state->part_names, allocator, 1))
        return NULL;
    tw_part *part = give_state(allocator, make_shell(allocator, desc, owner, type));
    if (!part ||
        (desc->touched &&
         !tw_tracker_reserve(&part->tracker, allocator, desc->size / TW_PLAIN_GROUP + 1)) ||
        (type && tw_own_copy(&world->stage_allocator, type, part->state, NULL))) {
        tw_part_destroy(part, allocator);
        return NULL;
    }
    part->vacant = false;
    tw_roster_add(&world->state->parts.roster, part);
    tw_map_put(&world->state->part_names, part->name_hash)->pointer = part;
    return part;
}

tw_part *tw_shared_part_create(tkw_world *world, const tw_shared_part *kind, const char *name,
                               const char *owner)
{
    tkw_part_desc desc = kind->desc;
    if (name) desc.name = name;
    tw_part *part = tw_part_create(world, &desc, owner, NULL);
    if (part) part->sharing = &kind->sharing;
    return part;
}

tw_part *tw_part_on_side(tkw_world *world, tw_part *part, bool local)
{
    if (!part || !local) return part;
    tw_roster_remove(&world->state->parts.roster, part);
    tw_roster_add(&world->state->local_parts.roster, part);
    part->local = true;
    return part;
}

tw_part *tw_part_shell(const tw_part *like, void *state, const tkw_allocator *allocator)
{
    tw_part *part = make_shell(allocator, &like->desc, NULL, like->type);
    if (!part) return NULL;
    part->sharing = like->sharing;
    part->portable = like->portable;
    part->local = like->local;
    part->state = state;
    part->borrowed = true;
    return part;
}

tw_part *tw_part_clone(const tw_part *like, const tkw_allocator *allocator)
{
    return give_state(allocator, tw_part_shell(like, NULL, allocator));
}

void tw_part_destroy(tw_part *part, const tkw_allocator *allocator)
{
    if (!part) return;
    tw_part_destroy(part->spare, allocator);
    if (!part->vacant && !part->borrowed) tw_part_drop(part, part->state, allocator);
    if (!part->borrowed) tw_free(allocator, part->state, part->desc.size);
    tw_tracker_release(&part->tracker, allocator);
    free_shell(allocator, part);
}

void tw_part_vacate(tw_part *part, const tkw_allocator *allocator)
{
    if (part->type && !part->vacant) tw_own_drop(allocator, part->type, part->state);
    part->vacant = part->type != NULL;
}

void tw_part_reset(tkw_world *world, tw_part *part)
{
    tw_part_drop(part, part->state, &world->allocator);
    memset(part->state, 0, part->desc.size);
    tw_part_touch_all(part);
}

tkw_status tw_part_fill(tw_part *clone, const void *from, const tkw_allocator *allocator)
{
    if (!clone->type) return tw_part_copy(clone, clone->state, from, allocator);
    tw_part_vacate(clone, allocator);
    const tkw_status status = tw_own_copy(allocator, clone->type, clone->state, from);
    clone->vacant = status != TKW_OK;
    return status;
}

/* Two copies of the library in one process have the same callbacks at different addresses. */
static bool have_same_callbacks(const tw_part *a, const tw_part *b)
{
    return (a->desc.copy == b->desc.copy && a->desc.write == b->desc.write) ||
           strncmp(a->name, "tkw.", strlen("tkw.")) == 0;
}

bool tw_parts_alike(const tw_part *a, const tw_part *b)
{
    return a->name_hash == b->name_hash && a->type == b->type && a->desc.size == b->desc.size &&
           a->desc.touched == b->desc.touched && have_same_callbacks(a, b);
}

void tw_part_unlist(tkw_world *world, const tw_part *part)
{
    tw_state *state = world->state;
    if (!part ||
        !tw_roster_remove(part->local ? &state->local_parts.roster : &state->parts.roster, part))
        return;
    if (tw_map_get(&world->state->part_names, part->name_hash) == part)
        tw_map_erase(&world->state->part_names, part->name_hash);
}

void tw_part_free(tkw_world *world, tw_part *part)
{
    if (!part) return;
    tw_part_unlist(world, part);
    tw_part_destroy(part, &world->allocator);
}

tkw_status tw_part_copy(const tw_part *part, void *to, const void *from,
                        const tkw_allocator *allocator)
{
    if (part->desc.copy) return part->desc.copy(to, from, allocator);
    if (!part->type) return memcpy(to, from, part->desc.size), TKW_OK;
    tw_own_drop(allocator, part->type, to);
    const tkw_status status = tw_own_copy(allocator, part->type, to, from);
    if (status) memset(to, 0, part->desc.size);
    return status;
}

void tw_part_write(const tw_part *part, const void *state, tkw_writer *out)
{
    if (part->type)
        tkw_put_value(out, part->type, state);
    else if (part->desc.write)
        part->desc.write(state, out);
    else
        tkw_put_bytes(out, state, part->desc.size);
}

tkw_status tw_part_read(const tw_part *part, void *state, tkw_reader *in,
                        const tkw_allocator *allocator)
{
    tkw_status status = TKW_OK;
    if (part->type)
        tkw_take_value(in, part->type, state);
    else if (part->desc.read)
        status = part->desc.read(state, in, allocator);
    else
        tkw_take_bytes(in, state, part->desc.size);
    return in->failed ? TKW_ERROR_DATA : status;
}

void tw_part_drop(const tw_part *part, void *state, const tkw_allocator *allocator)
{
    if (part->desc.drop) part->desc.drop(state, allocator);
    if (part->type) tw_own_drop(allocator, part->type, state);
    for (int i = 0; part->sharing && i < TW_MOST_SECTIONS; i++)
        tw_section_release(&part->sharing->sections[i], state, allocator);
}

static const char *part_fault(const tkw_part_desc *desc)
{
    if (!desc->size || desc->size > UINT32_MAX) return "needs a .size, above zero and below 4 GiB";
    if (!desc->write != !desc->read) return "needs both .write and .read, or neither";
    if (desc->drop && !(desc->copy && desc->write))
        return "owns memory, as it has .drop, so it needs .copy, .write and .read too";
    return NULL;
}

/* `old` is the part that a reload is defining again, or NULL. */
static tkw_status check_part(tkw_world *world, const tkw_part_desc *desc, const tw_part *old)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_part_add");
    if (!status) status = tkw_refuse_if_local(world, "tkw_part_add");
    if (status) return status;
    if (!desc || !desc->name || !*desc->name)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_part_add: a part needs a .name");
    if (strncmp(desc->name, "tkw.", 4) == 0 ||
        (!old && tw_map_get(&world->state->part_names, tw_hash_name(desc->name))))
        return tw_fail(
            world, TKW_ERROR_NAME,
            "tkw_part_add: the name \"%s\" is taken, as are all that begin with \"tkw.\"; "
            "choose another",
            desc->name);
    const char *fault = part_fault(desc);
    if (!fault && old && (old->desc.size != desc->size || !old->desc.drop != !desc->drop))
        fault = "cannot change its .size, or gain or lose .drop, in a reload; save, start again "
                "and load";
    if (fault)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_part_add: part \"%s\" %s", desc->name,
                       fault);
    return TKW_OK;
}

static void *replace_callbacks(tkw_world *world, tw_part *part, const tkw_part_desc *desc)
{
    tw_part_destroy(part->spare, &world->allocator);
    part->spare = NULL;
    part->desc = *desc;
    part->desc.name = part->name;
    tw_part_touch_all(part);
    return part->state;
}

void *tkw_part_add(tkw_world *world, const tkw_part_desc *desc)
{
    tw_part *old = world->reloading && desc ? tw_part_named(world, desc->name) : NULL;
    if (check_part(world, desc, old) || !desc) return NULL;
    if (old) return replace_callbacks(world, old, desc);
    tw_part *part = tw_part_create(world, desc, NULL, NULL);
    if (!part) return tw_fail_memory(world, "tkw_part_add", NULL), NULL;
    part->lasting = !world->begun;
    return part->state;
}

tw_part *tw_part_named(const tkw_world *world, const char *name)
{
    tw_part *part = name ? tw_map_get(&world->state->part_names, tw_hash_name(name)) : NULL;
    return part && strcmp(part->name, name) == 0 ? part : NULL;
}

void *tkw_part_find(const tkw_world *world, const char *name)
{
    const tw_part *part = tw_part_named(world, name);
    return part ? part->state : NULL;
}

static bool create(tkw_world *world)
{
    world->state = tw_alloc_zeroed(&world->allocator, sizeof *world->state);
    if (world->state) tw_recycler_init(&world->state->recycler, &world->allocator);
    return world->state != NULL;
}

static void release(tkw_world *world)
{
    tw_state *state = world->state;
    if (!state) return;
    while (state->parts.count)
        tw_part_free(world, state->parts.at[state->parts.count - 1]);
    while (state->local_parts.count)
        tw_part_free(world, state->local_parts.at[state->local_parts.count - 1]);
    tw_roster_release(&state->local_parts.roster, &world->allocator);
    for (uint32_t i = 0; i < state->retired.count; i++)
        tw_definition_drop(state->retired.at[i]);
    tw_roster_release(&state->parts.roster, &world->allocator);
    tw_map_release(&state->old_type_names, &world->allocator);
    TW_RELEASE(&world->allocator, state->retired);
    tw_map_release(&state->part_names, &world->allocator);
    tw_glossary_release(&state->glossary, &world->allocator);
    tw_recycler_release(&state->recycler);
    tw_free(&world->allocator, state, sizeof *state);
}

/* A type's new definition may have other old names. */
static tkw_status forget_old_names(tkw_world *world, tw_store *store, const tkw_type *old)
{
    (void)store, (void)old;
    tw_map_release(&world->state->old_type_names, &world->allocator);
    world->state->stores_indexed = 0;
    return TKW_OK;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    if (!kept) (void)forget_old_names(world, store, gone->type);
}

static void trim(tkw_world *world, const tkw_allocator *allocator)
{
    tw_recycler_release_through(&world->state->recycler, allocator);
}

const tw_module tw_state_module = {.create = create,
                                   .release = release,
                                   .trim = trim,
                                   .redefining = forget_old_names,
                                   .redefined = redefined};
