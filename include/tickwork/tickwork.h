/* Tickwork: an entity-component-system in which time is part of the world.
 *
 * The following hold for every function unless its comment says otherwise:
 * - A world is used from one thread at a time. Batch callbacks are the exception; see batch.h.
 * - Descriptors default from zero and are copied, strings too.
 * - A call that fails changes nothing, and sends one line to the world's log callback.
 *
 * Each function's comment ends by saying what a call from a system's batch does: it is allowed, it
 * is queued until the stage ends, or it is refused.
 */
#ifndef TICKWORK_TICKWORK_H
#define TICKWORK_TICKWORK_H

#include <tickwork/action.h>
#include <tickwork/array.h>
#include <tickwork/base.h>
#include <tickwork/batch.h>
#include <tickwork/clock.h>
#include <tickwork/deadline.h>
#include <tickwork/ease.h>
#include <tickwork/effect.h>
#include <tickwork/entity.h>
#include <tickwork/event.h>
#include <tickwork/field.h>
#include <tickwork/hierarchy.h>
#include <tickwork/link.h>
#include <tickwork/local.h>
#include <tickwork/lookup.h>
#include <tickwork/loop.h>
#include <tickwork/maths.h>
#include <tickwork/module.h>
#include <tickwork/name.h>
#include <tickwork/pair.h>
#include <tickwork/part.h>
#include <tickwork/phase.h>
#include <tickwork/prefab.h>
#include <tickwork/query.h>
#include <tickwork/random.h>
#include <tickwork/reflect.h>
#include <tickwork/save.h>
#include <tickwork/search.h>
#include <tickwork/service.h>
#include <tickwork/snapshot.h>
#include <tickwork/system.h>
#include <tickwork/time.h>
#include <tickwork/timer.h>
#include <tickwork/tools.h>
#include <tickwork/trace.h>
#include <tickwork/transfer.h>
#include <tickwork/type.h>
#include <tickwork/world.h>

#endif
