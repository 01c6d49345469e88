/* Compound literals for C++, where a temporary ends with its statement.
 *
 * As in C, each use of a macro has one block for each running call of the function that it is in.
 * A call is known by an address in its frame, which no other thread or running call can have. So
 * the blocks are as many as the depths of stack at which each use is reached, and are kept for
 * good. That needs no destructor for a thread, which would stop a plugin from being unloaded.
 */
#include "base/hash.h"
#include "fields/describe.h"

typedef struct literal {
    struct literal *next;
    uint64_t site;
    uintptr_t frame;
    size_t size, align;
    void *bytes;
} literal;

enum { LITERAL_CHAINS = 1024 };

static _Atomic(literal *) literal_chains[LITERAL_CHAINS];

static literal *add_literal(_Atomic(literal *) *chain, literal wanted)
{
    const size_t align = TW_MAX(wanted.align, _Alignof(literal));
    const size_t lead = tw_round_up(sizeof wanted, align);
    literal *made = tw_system_allocator.alloc(lead + wanted.size, align, tw_system_allocator.user);
    if (!made) return NULL;
    *made = wanted;
    made->bytes = (unsigned char *)made + lead;
    while (!atomic_compare_exchange_weak(chain, &made->next, made))
        continue;
    return made;
}

/* With no memory, the value itself still serves until the end of its statement. */
const void *tkw_keep_literal_(uint64_t site, const void *frame, const void *value, size_t size,
                              size_t align)
{
    const literal wanted = {NULL, site, (uintptr_t)frame, size, align, NULL};
    _Atomic(literal *) *chain =
        &literal_chains[tw_hash_word(tw_hash_word(0, site), wanted.frame) % LITERAL_CHAINS];
    literal *found = atomic_load(chain);
    while (found && (found->site != site || found->frame != wanted.frame || found->size != size ||
                     found->align != align))
        found = found->next;
    if (!found) found = add_literal(chain, wanted);
    return found ? memmove(found->bytes, value, size) : value;
}
