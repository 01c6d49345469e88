#include "state/unknowns.h"

#include <stdio.h>

#include "base/hash.h"
#include "world/report.h"

#define UNKNOWNS_FORMAT                                                                          \
    "the save has %.*s%s, which this program lacks; %s%s before loading, or set .adopt_unknown " \
    "(for types) or .skip_unknown"

/* What a message needs beside its subject and its list. */
enum { WORDS_AROUND_LIST = sizeof UNKNOWNS_FORMAT + 48 };

bool tw_note_unknown(tw_unknowns *unknowns, const tkw_allocator *allocator, const char *kind,
                     const char *name, const char *remedy)
{
    const uint64_t key = tw_hash_word(tw_hash_name(kind), tw_hash_name(name)) | 1;
    if (tw_map_find(&unknowns->noted, key)) return true;
    if (!tw_map_reserve(&unknowns->noted, allocator, 1)) return false;
    tw_map_put(&unknowns->noted, key);
    const bool mixed = unknowns->remedy && strcmp(unknowns->remedy, remedy) != 0;
    unknowns->remedy = mixed ? "register it or add it" : remedy;

    const bool same_kind = unknowns->kind && strcmp(unknowns->kind, kind) == 0;
    const size_t room = unknowns->room - unknowns->length;
    const int length = snprintf(unknowns->text + unknowns->length, room, "%s%s%s%s\"%.120s\"",
                                unknowns->length ? ", " : "", same_kind ? "" : "the ",
                                same_kind ? "" : kind, same_kind ? "" : " ", name);
    if ((size_t)length >= room) return true;
    unknowns->length += (size_t)length;
    unknowns->listed++;
    unknowns->kind = kind;
    return true;
}

void tw_unknowns_init(tw_unknowns *unknowns, const tkw_world *world)
{
    const size_t subject = world->subject ? strlen(world->subject) : 0;
    *unknowns = (tw_unknowns){.room = sizeof unknowns->text - WORDS_AROUND_LIST - subject};
}

tkw_status tw_fail_unknowns(tkw_world *world, const tw_unknowns *unknowns)
{
    const uint32_t count = unknowns->noted.count;
    if (!count) return TKW_OK;
    char rest[32] = "";
    if (count > unknowns->listed)
        (void)snprintf(rest, sizeof rest, " and %u more", (unsigned)(count - unknowns->listed));
    return tw_fail(world, TKW_ERROR_NAME, UNKNOWNS_FORMAT, (int)unknowns->length, unknowns->text,
                   rest, count > 1 ? "for each, " : "", unknowns->remedy);
}
