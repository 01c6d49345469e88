/* A relation for each trait and each kind of value, for tests that go through them all. */
#ifndef SUPPORT_PAIRING_H
#define SUPPORT_PAIRING_H

#include <tickwork/tickwork.h>

/* The value of each relation that has one begins with such an amount. */
typedef struct {
    int32_t amount;
} Likes;

TKW_EXTERN(Likes);
TKW_EXTERN(Allied);  /* .symmetric */
TKW_EXTERN(Docked);  /* .exclusive */
TKW_EXTERN(Married); /* both */
TKW_EXTERN(Needs);   /* .acyclic */
TKW_EXTERN(Within);  /* .transitive */
TKW_EXTERN(PartOf);  /* .destroys_source */
TKW_EXTERN(Owes);    /* its values own a string */

enum { RELATIONS = 12 };

/* Those, and ones whose values are stable, owning, large, described at run time, and local. */
const tkw_type *relation_at(int index);

/* Registers them all, and says whether that worked. */
bool register_relations(tkw_world *own, bool backwards);

/* Sets a pair of any of them, or adds it if the relation has no values. */
tkw_status put_amount(tkw_world *own, tkw_entity source, const tkw_type *relation,
                      tkw_entity target, int32_t amount);

/* Zero if the pair has no value. */
int32_t amount_between(tkw_world *own, tkw_entity source, const tkw_type *relation,
                       tkw_entity target);

#endif
