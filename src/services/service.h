/* Services, the look-up, and injection. A system's state is a service with no name. */
#ifndef TW_SERVICES_SERVICE_H
#define TW_SERVICES_SERVICE_H

#include "schedule/schedule.h"
#include "services/services.h"
#include "world/bulk.h"

/* What the look-up finds, as a reference. `scope` may be no entity, and `store` NULL. It
 * finds what is local only with `local_too`. */
tkw_ref tw_look_up(const tkw_world *world, tkw_entity scope, const tw_store *store,
                   const char *name, bool local_too);

tkw_entity tw_entity_named(const tkw_world *world, const char *name, bool local_too);

/* Removes each resource that `picks`, which is given its .resource and .release. */
void tw_remove_resources(tkw_world *world,
                         bool (*picks)(const tkw_service_desc *desc, const void *data),
                         const void *data);

/* Visits the services that have a .resource, in the order in which they were added. */
typedef void tw_resource_visit(const tkw_type *type, const void *resource, void *user);
void tw_visit_resources(const tkw_world *world, tw_resource_visit *visit, void *user);

/* With no check that a batch may have it. */
void *tw_follow(const tkw_world *world, tkw_ref ref, const tw_store *store);

/* Injection: into any value, whose holder `kind` and `who` name for a message, into a component's
 * before it is placed, into a new system's state, and the order in which a bulk must set its
 * components for that. */
tkw_status tw_inject_into(tkw_world *world, const char *kind, const char *who, const tkw_type *type,
                          tkw_entity scope, void *value, bool local);
tkw_status tw_inject_refs(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);
tkw_status tw_inject_state(tkw_world *world, tw_system *system, const tw_store *store);
tkw_status tw_order_supplies(tkw_world *world, const tw_bulk *bulk);

/* Points the injected fields of a system's state at what they name now. */
void tw_refresh_state(const tw_system *system);

/* After a migration, looks again for what a value's references lack. */
void tw_rebind_refs(const tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

#endif
