#include "schedule/constraint.h"

#include "base/hash.h"
#include "schedule/phase.h"

/* A system's .before names its neighbours on the later side, and its .after those on the earlier.
 */
enum { LATER_SIDE, EARLIER_SIDE, SIDES };

static const char *name_on_side(const tw_system *system, int side, int index)
{
    return (side == LATER_SIDE ? system->before : system->after)[index];
}

static uint64_t mention_key(const char *name, int side)
{
    return tw_hash_word(tw_hash_name(name), (uint64_t)side) | 1;
}

void tw_list_constraints(tkw_world *world, tw_system *system)
{
    for (int side = 0; side < SIDES; side++)
        for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++) {
            const char *name = name_on_side(system, side, i);
            if (!name) continue;
            tw_slot *first = tw_map_put(&world->schedule->mentions, mention_key(name, side));
            tw_mention *mention = &system->mentions[side][i];
            *mention = (tw_mention){.by = system, .next = first->pointer};
            if (mention->next) mention->next->previous = mention;
            first->pointer = mention;
        }
}

static void unlist_mention(tw_map *mentions, const tw_mention *mention, uint64_t key)
{
    if (mention->next) mention->next->previous = mention->previous;
    if (mention->previous)
        mention->previous->next = mention->next;
    else if (mention->next)
        tw_map_find(mentions, key)->pointer = mention->next;
    else
        tw_map_erase(mentions, key);
}

void tw_unlist_constraints(tkw_world *world, tw_system *system)
{
    for (int side = 0; side < SIDES; side++)
        for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++)
            if (system->mentions[side][i].by)
                unlist_mention(&world->schedule->mentions, &system->mentions[side][i],
                               mention_key(name_on_side(system, side, i), side));
}

/* Goes through the systems on one side of a system: those that it names, then those that name it.
 */
typedef struct neighbours {
    const tw_system *of;
    int side, index;
    const tw_mention *mention;
} neighbours;

static neighbours neighbours_of(const tkw_world *world, const tw_system *system, int side)
{
    return (neighbours){system, side, 0,
                        tw_map_get(&world->schedule->mentions, mention_key(system->name, !side))};
}

/* NULL after the last. */
static tw_system *next_neighbour(const tkw_world *world, neighbours *walk)
{
    while (walk->index < TKW_MAX_CONSTRAINTS) {
        tw_system *named =
            tw_system_named(world, name_on_side(walk->of, walk->side, walk->index++));
        if (named) return named;
    }
    while (walk->mention) {
        tw_system *by = walk->mention->by;
        walk->mention = walk->mention->next;
        if (!by->removed) return by;
    }
    return NULL;
}

static bool may_precede(tkw_world *world, const tw_system *earlier, const tw_system *later)
{
    return earlier->phase == later->phase ? earlier->local <= later->local
                                          : !tw_runs_later(world, earlier->phase, later->phase);
}

static bool keeps_to_phases(tkw_world *world, const tw_system *system, int side)
{
    neighbours walk = neighbours_of(world, system, side);
    for (const tw_system *other; (other = next_neighbour(world, &walk));)
        if (side == LATER_SIDE ? !may_precede(world, system, other)
                               : !may_precede(world, other, system))
            return false;
    return true;
}

typedef enum cycle_verdict { NO_CYCLE, A_CYCLE, NOT_SURE } cycle_verdict;

/* Follows at most `budget` constraints to one side. The systems that are still to be looked at are
 * linked by .follower. */
static cycle_verdict look_for_cycle(tkw_world *world, tw_system *start, int side, uint64_t budget)
{
    const uint64_t search = ++world->schedule->searches;
    start->follower = NULL;
    for (tw_system *at = start, *last = start; at; at = at->follower) {
        neighbours walk = neighbours_of(world, at, side);
        for (tw_system *other; (other = next_neighbour(world, &walk));) {
            if (other == start) return A_CYCLE;
            if (!budget--) return NOT_SURE;
            if (other->phase != start->phase || other->cycle_search == search) continue;
            other->cycle_search = search;
            other->follower = NULL;
            last->follower = other;
            last = other;
        }
    }
    return NO_CYCLE;
}

/* A new cycle would pass through the new system, so a search to either side would find it. The two
 * take turns with growing budgets, so the cost is that of the smaller side. */
bool tw_fits_order(tkw_world *world, tw_system *system)
{
    if (!keeps_to_phases(world, system, LATER_SIDE) ||
        !keeps_to_phases(world, system, EARLIER_SIDE))
        return false;
    cycle_verdict verdict = NOT_SURE;
    for (int turn = 0; verdict == NOT_SURE; turn++)
        verdict = look_for_cycle(world, system, turn % SIDES, (uint64_t)4 << turn / SIDES);
    return verdict == NO_CYCLE;
}
