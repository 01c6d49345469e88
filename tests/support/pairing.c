#include "support/pairing.h"

#include <string.h>

typedef Likes Docked, Married, Pinned, Selects;

typedef struct {
    int32_t amount;
    tkw_string reason;
} Owes;

typedef struct {
    _Alignas(32) int32_t amount;
    int32_t rest[31];
} Wide;

TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION(Docked, TKW_FIELDS(Docked, amount), .exclusive = true);
TKW_RELATION(Married, TKW_FIELDS(Married, amount), .symmetric = true, .exclusive = true);
TKW_RELATION_TAG(Needs, .acyclic = true);
TKW_RELATION_TAG(Within, .transitive = true);
TKW_RELATION_TAG(PartOf, .destroys_source = true);
TKW_RELATION(Pinned, TKW_FIELDS(Pinned, amount), .stable = true);
TKW_RELATION(Owes, TKW_FIELDS(Owes, amount, TKW_STRING(reason)));
TKW_RELATION(Wide, TKW_FIELDS(Wide, amount, rest));
TKW_RELATION(Selects, TKW_FIELDS(Selects, amount), .local = true);

const tkw_type *relation_at(int index)
{
    static const tkw_field fields[] = {{.name = "amount", .size = 4, .kind = TKW_KIND_I32}, {0}};
    static const tkw_type described = {
        .name = "Described", .fields = fields, .size = 4, .align = 4, .relation = true};
    const tkw_type *const all[RELATIONS] = {
        TKW_TYPE_OF(Likes), TKW_TYPE_OF(Allied), TKW_TYPE_OF(Docked), TKW_TYPE_OF(Married),
        TKW_TYPE_OF(Needs), TKW_TYPE_OF(Within), TKW_TYPE_OF(PartOf), TKW_TYPE_OF(Pinned),
        TKW_TYPE_OF(Owes),  TKW_TYPE_OF(Wide),   &described,          TKW_TYPE_OF(Selects)};
    return all[index];
}

bool register_relations(tkw_world *own, bool backwards)
{
    for (int i = 0; i < RELATIONS; i++)
        if (tkw_register_type(own, relation_at(backwards ? RELATIONS - 1 - i : i))) return false;
    return true;
}

tkw_status put_amount(tkw_world *own, tkw_entity source, const tkw_type *relation,
                      tkw_entity target, int32_t amount)
{
    if (!relation->size) return tkw_add_pair_type(own, source, relation, target);
    if (relation == TKW_TYPE_OF(Owes))
        return tkw_set_pair(own, source, Owes, target, {amount, {.text = "for the ferry"}});
    return tkw_set_pair_value(own, source, relation, target, &(Wide){.amount = amount});
}

int32_t amount_between(tkw_world *own, tkw_entity source, const tkw_type *relation,
                       tkw_entity target)
{
    const void *value = tkw_peek_pair_value(own, source, relation, target);
    int32_t amount = 0;
    if (value) memcpy(&amount, value, sizeof amount);
    return amount;
}
