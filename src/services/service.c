#include "services/service.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "state/migrate.h"
#include "world/marks.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/store.h"

typedef struct tw_service {
    uint64_t key;    /* zero once it has been removed */
    uint64_t serial; /* higher for one that was added later */
    tw_store *store;
    struct tw_service *newer, *older; /* of the same type */
    void *value;
    void (*release)(void *resource);
    tw_part *part;     /* if it is simulation state of its own */
    tw_system *system; /* if it is a system's state */
    bool set_up;       /* it was added before the world had begun */
    bool tentative;    /* it was added for a restore that may yet fail */
} tw_service;

static uint64_t key_for(const tw_store *store, const char *name)
{
    return tw_hash_word(store->name_hash, name && *name ? tw_hash_name(name) : 0) | 1;
}

static const tw_service *only_service(const tw_store *store)
{
    return store->services && !store->services->older ? store->services : NULL;
}

tkw_ref tw_look_up(const tkw_world *world, tkw_entity scope, const tw_store *store,
                   const char *name, bool local_too)
{
    const bool named = name && *name;
    if (!store || (store->local && !local_too)) return (tkw_ref){0};
    if (!named && tw_has(world, scope, store)) return (tkw_ref){.entity = scope};
    const tw_service *service = tw_map_get(&world->services->services, key_for(store, name));
    if (!service && !named) service = only_service(store);
    if (service && (local_too || !service->system || !service->system->local))
        return (tkw_ref){.service = service->key};
    const tkw_entity entity = tw_entity_named(world, name, local_too);
    return tw_has(world, entity, store) ? (tkw_ref){.entity = entity} : (tkw_ref){0};
}

void *tw_follow(const tkw_world *world, tkw_ref ref, const tw_store *store)
{
    if (!store) return NULL;
    const tw_service *service = tw_map_get(&world->services->services, ref.service);
    return service && service->store == store ? service->value
                                              : tw_value_to_write(world, ref.entity, store);
}

static void *follow_for_user(tkw_world *world, tkw_ref ref, const tkw_type *type,
                             const tw_store *store)
{
    if (tw_check_read(world, "tkw_find", type, store && tw_is_local_value(store, ref.entity)))
        return NULL;
    if (ref.entity.index && world->guards & TW_IN_STAGE &&
        !tw_may_look_up(world, "tkw_get", type, store))
        return NULL;
    const tw_system *system = store && store->services ? store->services->system : NULL;
    if (system && ref.service && !(world->guards & TW_IN_STAGE)) tw_inject(system);
    return tw_follow(world, ref, store);
}

void *tkw_find_value(tkw_world *world, tkw_entity scope, const tkw_type *type, const char *name)
{
    tw_store *store;
    tw_find_store(world, "tkw_find", type, &store);
    return follow_for_user(world, tw_look_up(world, scope, store, name, !tw_on_shared_side(world)),
                           type, store);
}

void *tkw_use_ref(tkw_world *world, tkw_ref ref, const tkw_type *type)
{
    tw_store *store;
    tw_find_store(world, "tkw_use", type, &store);
    return follow_for_user(world, ref, type, store);
}

/* A system's state shares its type with nothing, and a service with none of the same name. */
static const tw_service *find_rival(const tw_services *services, const tw_store *store,
                                    const char *name, bool for_state)
{
    if (store->services && (for_state || store->services->system)) return store->services;
    return tw_map_get(&services->services, key_for(store, name));
}

/* Returns an entry that is ready to be listed, or NULL with the reason in *status. */
static tw_service *prepare_service(tkw_world *world, const char *call, tw_store *store,
                                   const char *name, const tw_system *system, tkw_status *status)
{
    tw_services *services = world->services;
    const tw_service *rival = find_rival(services, store, name, system != NULL);
    if (rival && system) {
        *status = tw_fail(world, TKW_ERROR_NAME,
                          "%s: the state of system \"%s\" is a %s, and so is %s%s%s; give the "
                          "state a type of its own",
                          call, system->name, store->type->name,
                          rival->system ? "that of system \"" : "a service",
                          rival->system ? rival->system->name : "", rival->system ? "\"" : "");
        return NULL;
    }
    if (rival) {
        *status = tw_fail(world, TKW_ERROR_NAME, "%s: there is already a %s %s \"%s\"; %s", call,
                          store->type->name,
                          rival->system ? "as the state of system" : "service with the name",
                          rival->system ? rival->system->name : (name ? name : ""),
                          "each needs a type or a name of its own");
        return NULL;
    }
    tw_service *service = tw_roster_reserve(&services->service_list.roster, &world->allocator, 1) &&
                                  TW_RESERVE(&world->allocator, services->removed,
                                             (size_t)services->service_list.count + 1) &&
                                  tw_map_reserve(&services->services, &world->allocator, 1)
                              ? tw_alloc(&world->allocator, sizeof *service)
                              : NULL;
    if (service) *service = (tw_service){.key = key_for(store, name), .store = store};
    *status = service ? TKW_OK : tw_fail_memory(world, call, store->type);
    return service;
}

static void list_service(tw_services *services, tw_service *service)
{
    service->serial = ++services->last_serial;
    tw_roster_add(&services->service_list.roster, service);
    tw_map_put(&services->services, service->key)->pointer = service;
    service->older = service->store->services;
    if (service->older) service->older->newer = service;
    service->store->services = service;
    service->store->has_other_use = true;
}

static void unlist_service(tkw_world *world, tw_service *service)
{
    tw_map_erase(&world->services->services, service->key);
    tw_part_unlist(world, service->part);
    *(service->newer ? &service->newer->older : &service->store->services) = service->older;
    if (service->older) service->older->newer = service->newer;
    service->key = 0;
    TW_PUSH(world->services->removed, ((tw_ranked){service->serial, service}));
}

static tkw_status create_value(tkw_world *world, tw_service *service, tw_store *store,
                               const tkw_service_desc *desc)
{
    char *prefix = tw_join_names(&world->allocator, "tkw.service", store->type->name, NULL);
    if (prefix)
        service->part = tw_part_create(world, &(tkw_part_desc){.name = prefix, .size = store->size},
                                       desc->name && *desc->name ? desc->name : NULL, store->type);
    tw_string_free(&world->allocator, prefix);
    if (!service->part) return tw_fail_memory(world, "tkw_service_add", store->type);
    tw_part_on_side(world, service->part, store->local);
    service->value = service->part->state;
    service->set_up = !world->begun;
    tkw_status status = TKW_OK;
    if (service->set_up && !store->local &&
        !tw_glossary_add(&world->state->glossary, &world->allocator, service->part->name))
        status = TKW_ERROR_MEMORY;
    else if (desc->value)
        status = tw_part_copy(service->part, service->value, desc->value, &world->stage_allocator);
    if (!status) return TKW_OK;
    tw_part_free(world, service->part);
    return tw_fail(world, status,
                   "tkw_service_add(%s): its value could not be copied; nothing was changed",
                   store->type->name);
}

/* In a reload, which may be about to unload the old `release`. */
static void *replace_resource(tw_service *service, const tkw_service_desc *desc)
{
    if (service->release && service->value != desc->resource) service->release(service->value);
    service->release = desc->release;
    return service->value = desc->resource;
}

/* A resource is no state, but beside a service that is, it changes what tkw_find gives. */
static bool has_values(const tw_store *store)
{
    const tw_service *service = store->services;
    while (service && !service->part)
        service = service->older;
    return service != NULL;
}

void *tkw_service_add(tkw_world *world, const tkw_service_desc *desc)
{
    static const char call[] = "tkw_service_add";
    if (tkw_refuse_in_batch(world, call)) return NULL;
    if (!desc || !desc->type || (desc->resource ? desc->value != NULL : !desc->type->size)) {
        tw_fail(world, TKW_ERROR_ARGUMENT,
                "%s: a service needs a .type, and has a .value or a .resource but not both; a tag "
                "serves only for a .resource",
                call);
        return NULL;
    }
    tw_store *store;
    tkw_status status =
        (desc->resource ? tw_need_resource_store : tw_need_store)(world, call, desc->type, &store);
    if (!status && !store->local && (!desc->resource || has_values(store))) {
        status = tw_check_write(world, call, desc->type, false);
        if (!status) status = tw_check_handles_in(world, call, store, desc->value);
    }
    tw_service *old = !status && world->reloading
                          ? tw_map_get(&world->services->services, key_for(store, desc->name))
                          : NULL;
    if (old && !old->system && !old->part == (desc->resource != NULL))
        return old->part ? old->value : replace_resource(old, desc);
    tw_service *service =
        status ? NULL : prepare_service(world, call, store, desc->name, NULL, &status);
    if (!service) return NULL;
    service->value = desc->resource;
    service->release = desc->resource ? desc->release : NULL;
    if (!desc->resource && create_value(world, service, store, desc)) {
        tw_free(&world->allocator, service, sizeof *service);
        return NULL;
    }
    list_service(world->services, service);
    return service->value;
}

tkw_status tkw_service_remove(tkw_world *world, const tkw_type *type, const char *name)
{
    static const char call[] = "tkw_service_remove";
    tw_store *store = NULL;
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tw_find_store(world, call, type, &store);
    if (status) return status;
    tw_service *service =
        store ? tw_map_get(&world->services->services, key_for(store, name)) : NULL;
    if (!service || service->system)
        return tw_fail(
            world, TKW_ERROR_NAME,
            "%s: there is no service %s with the name \"%s\"; name one that tkw_service_add made",
            call, tw_type_name(type), name ? name : "");
    if (service->part && tw_check_write(world, call, type, store->local)) return TKW_ERROR_ACCESS;
    unlist_service(world, service);
    return TKW_OK;
}

void tw_remove_resources(tkw_world *world,
                         bool (*picks)(const tkw_service_desc *desc, const void *data),
                         const void *data)
{
    TW_FOR_ROSTER (tw_service, service, world->services->service_list) {
        const tkw_service_desc desc = {.resource = service->value, .release = service->release};
        if (service->key && !service->part && !service->system && picks(&desc, data))
            unlist_service(world, service);
    }
}

static tkw_status offer_state(tkw_world *world, tw_system *system, tw_store *store)
{
    tkw_status status;
    tw_service *service = prepare_service(world, "tkw_system_add", store, NULL, system, &status);
    if (!service) return status;
    service->value = system->ctx.state;
    service->system = system;
    list_service(world->services, service);
    return TKW_OK;
}

/* A system's state is the only service of its type. */
static void withdraw_state(tkw_world *world, const tw_system *system)
{
    const tw_part *state = system->parts[TW_STATE_PART];
    const tw_store *store = state ? tw_store_named(world, state->type->name) : NULL;
    if (store && store->services && store->services->system == system)
        unlist_service(world, store->services);
}

static void free_service(tkw_world *world, tw_service *service)
{
    if (service->release) service->release(service->value);
    tw_part_free(world, service->part);
    tw_roster_remove(&world->services->service_list.roster, service);
    tw_free(&world->allocator, service, sizeof *service);
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    const char *rest = tw_after_prefix(*name, "tkw.service/");
    rest = rest && store && store->size ? tw_after_type_name(rest, store->type, "/") : NULL;
    if (!rest) return TKW_ERROR_NAME;
    rest += *rest != 0;
    const tw_service *rival = find_rival(world->services, store, rest, false);
    if (rival) return rival->part ? (*name = rival->part->name, TKW_OK) : TKW_ERROR_NAME;
    if (!tkw_service_add(world, &(tkw_service_desc){.type = store->type, .name = rest}))
        return TKW_ERROR_MEMORY;
    store->services->tentative = true;
    *name = store->services->part->name;
    return TKW_OK;
}

/* A service that the image lacks goes, unless the program has set it up and the image never had it.
 */
static void restored(tkw_world *world, const tw_image *image)
{
    TW_FOR_ROSTER (tw_service, service, world->services->service_list) {
        service->tentative = false;
        if (service->key && service->part && !service->part->local &&
            !tw_image_has(image, service->part) &&
            (!service->set_up ||
             tw_glossary_find(&image->glossary->names, service->part->name_hash)))
            unlist_service(world, service);
    }
}

static void abandoned(tkw_world *world)
{
    TW_FOR_ROSTER (tw_service, service, world->services->service_list) {
        if (service->key && service->tentative) unlist_service(world, service);
    }
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    (void)world, (void)gone, (void)kept;
    for (tw_service *service = store->services; service; service = service->older) {
        if (service->part) service->value = service->part->state;
        if (!service->system) continue;
        service->value = service->system->parts[TW_STATE_PART]->state;
        service->system->injects = true;
    }
}

void tw_visit_resources(const tkw_world *world, tw_resource_visit *visit, void *user)
{
    TW_FOR_ROSTER (const tw_service, service, world->services->service_list)
        if (service->key && !service->part && !service->system &&
            (service->store->size || !service->older)) /* those of a tag all look the same */
            visit(service->store->type, service->value, user);
}

static bool create(tkw_world *world)
{
    return (world->services = tw_alloc_zeroed(&world->allocator, sizeof *world->services)) != NULL;
}

static void release(tkw_world *world)
{
    if (!world->services) return;
    tw_services *services = world->services;
    while (services->service_list.count)
        free_service(world, services->service_list.at[services->service_list.count - 1]);
    tw_roster_release(&services->service_list.roster, &world->allocator);
    TW_RELEASE(&world->allocator, services->removed);
    tw_map_release(&services->services, &world->allocator);
    tw_free(&world->allocator, world->services, sizeof *world->services);
}

/* Frees those that have been removed, the newest first. */
static void sweep(tkw_world *world)
{
    tw_services *services = world->services;
    if (!services->removed.count) return;
    tw_sort(services->removed.at, services->removed.count);
    while (services->removed.count)
        free_service(world, services->removed.at[--services->removed.count].item);
}

/* A system's state is a service. */
static tkw_status system_added(tkw_world *world, tw_system *system)
{
    const tw_part *state = system->parts[TW_STATE_PART];
    tw_store *store = state ? tw_known_store(world, state->type) : NULL;
    if (!store) return TKW_OK;
    const tkw_status status = tw_inject_state(world, system, store);
    return status ? status : offer_state(world, system, store);
}

const tw_module tw_service_module = {.create = create,
                                     .release = release,
                                     .order_supplies = tw_order_supplies,
                                     .system_added = system_added,
                                     .system_removed = withdraw_state,
                                     .inject = tw_refresh_state,
                                     .sweep = sweep,
                                     .make_named = make_named,
                                     .restored = restored,
                                     .abandoned = abandoned,
                                     .redefined = redefined};
