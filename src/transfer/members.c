/* Membership in a parcel: which systems had announced each entity, and its deadline in each. An
 * entity that was still to be announced is announced in its new world like any newcomer. */
#include "schedule/delayed.h"
#include "transfer/unpacking.h"

enum {
    WAS_ANNOUNCED = 1,
    WAS_ASKED = 2, /* its system is a delayed one, and `delay` has had its say */
    HAS_DEADLINE = 4,
    WAS_PAUSED = 8,
    HAS_CHARGE = 16,
};

static const tw_deadline *deadline_in(const tw_system *system, tkw_entity entity)
{
    return system->desc.delay ? tw_wheel_find(system->delays.wheel, entity.index) : NULL;
}

/* Those with deadlines come last, in the order of their arming, which breaks ties. */
static void rank_members(tw_packing *packing, const tw_system *system)
{
    packing->ranking.count = 0;
    for (uint32_t i = 0; i < packing->entities.count; i++) {
        const tkw_entity *entity = &packing->entities.at[i];
        if (!tw_is_admitted(&system->watcher, entity->index)) continue;
        const tw_deadline *deadline = deadline_in(system, *entity);
        tw_pack_rank(packing, deadline ? packing->entities.count + deadline->order : i, entity);
    }
    tw_sort(packing->ranking.at, packing->ranking.count);
}

static void pack_member(tw_packing *packing, const tw_system *system, const tkw_entity *entity)
{
    tkw_writer *out = &packing->out;
    const tw_deadline *deadline = deadline_in(system, *entity);
    const tw_charges *charges = system->delays.charges;
    const uint32_t pauses = deadline ? tw_pauses(deadline) : 0;
    const tkw_time now = pauses ? 0 : *system->now; /* a paused one's times count from zero */
    tw_put_u32(out, (uint32_t)(entity - packing->entities.at) + 1);
    tw_put_u8(out, (uint8_t)((tw_is_early(&system->watcher, entity->index) ? 0 : WAS_ANNOUNCED) |
                             (system->desc.delay ? WAS_ASKED : 0) | (deadline ? HAS_DEADLINE : 0) |
                             (pauses & TW_PAUSED_BY_CALL ? WAS_PAUSED : 0) |
                             (charges ? HAS_CHARGE : 0)));
    if (deadline) tkw_put_u64(out, (uint64_t)tw_later(deadline->due, -now));
    if (charges) tkw_put_u64(out, (uint64_t)(now - charges->since.at[entity->index]));
}

static bool has_shared_members(const tw_system *system)
{
    return system && system->watcher.members && !system->local && !system->removed;
}

void tw_pack_members(tw_packing *packing)
{
    TW_FOR_ROSTER (const tw_system, system, packing->world->schedule->systems) {
        if (!has_shared_members(system)) continue;
        rank_members(packing, system);
        if (!packing->ranking.count) continue;
        tw_put_u32(&packing->out, packing->ranking.count);
        tw_put_text(&packing->out, system->name);
        for (uint32_t i = 0; i < packing->ranking.count; i++)
            pack_member(packing, system, packing->ranking.at[i].item);
    }
    tw_put_u32(&packing->out, 0);
}

static bool keeps_deadline(const tw_coming_member *member)
{
    return member->flags & WAS_ASKED && member->system->desc.delay;
}

static bool reserve_deadline(const tw_unpacking *unpacking, const tw_coming_member *member)
{
    tw_system *system = member->system;
    return tw_reserve_member(unpacking->world, &system->watcher, member->entity) &&
           tw_wheel_reserve(system->delays.wheel, &unpacking->world->allocator,
                            member->entity.index,
                            (size_t)system->watcher.members->count + unpacking->members.count + 1);
}

static void unpack_member(tw_unpacking *unpacking, tw_system *system, const char *name)
{
    tkw_reader *in = unpacking->in;
    tw_coming_member member = {.system = system, .entity = tw_take_insider(unpacking)};
    member.flags = tw_take_u8(in);
    if (member.flags & HAS_DEADLINE) member.left = (tkw_time)tkw_take_u64(in);
    if (member.flags & HAS_CHARGE) member.uncharged = (tkw_time)tkw_take_u64(in);
    if (member.flags & HAS_DEADLINE && !(system && system->desc.delay))
        tw_meet_unknown(in, "delayed system", name, "add it");
    if (!tw_expect(in, member.uncharged >= 0 && member.uncharged <= TW_MOST_UNCHARGED) || !system ||
        !tw_watch_may_admit(unpacking->world, &system->watcher, member.entity))
        return;
    if (tw_unpacking_has_memory(unpacking,
                                !keeps_deadline(&member) || reserve_deadline(unpacking, &member)) &&
        TW_UNPACKING_ROOM(unpacking, unpacking->members))
        TW_PUSH(unpacking->members, member);
}

void tw_unpack_members(tw_unpacking *unpacking)
{
    tkw_reader *in = unpacking->in;
    for (uint32_t left; (left = tw_take_count32(in, 5));) {
        const char *name = tw_take_text(in);
        tw_system *system = tw_system_known_as(unpacking->world, name);
        for (; left && !in->failed; left--)
            unpack_member(unpacking, has_shared_members(system) ? system : NULL, name);
    }
}

/* No deadline goes back to before this world's time began. */
static void start_deadline(const tw_coming_member *member)
{
    tw_system *system = member->system;
    const tkw_time now = *system->now;
    if (system->delays.charges)
        *tw_charged_since(system, member->entity.index) = now - member->uncharged;
    if (!(member->flags & HAS_DEADLINE)) return;
    const tkw_time due = tw_later(now, TW_MAX(member->left, -now));
    tw_delays_set(system, member->entity, TW_MIN(due, TKW_NEVER - 1));
    if (member->flags & WAS_PAUSED)
        tw_delays_pause(system, member->entity, TW_PAUSED_BY_CALL, true);
}

void tw_start_members(tw_unpacking *unpacking)
{
    for (uint32_t i = 0; i < unpacking->members.count; i++) {
        const tw_coming_member *member = &unpacking->members.at[i];
        tw_watcher *watcher = &member->system->watcher;
        if (keeps_deadline(member) && !tw_is_admitted(watcher, member->entity.index) &&
            tw_admit_early(unpacking->world, watcher, member->entity))
            start_deadline(member);
    }
}

void tw_tell_of_members(tw_unpacking *unpacking)
{
    for (uint32_t i = 0; i < unpacking->members.count; i++) {
        const tw_coming_member *member = &unpacking->members.at[i];
        if (member->flags & WAS_ANNOUNCED)
            tw_announce_now(unpacking->world, &member->system->watcher, member->entity);
    }
}
