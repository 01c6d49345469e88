/* Compound literals for C++, where a temporary ends with its statement.
 *
 * As in C, each use of a macro has one block for each running call of the function that it is in.
 * A call is known by an address in its frame, which no other thread or running call can have. Calls
 * that the compiler has inlined share a frame, and are told apart by their return addresses.
 *
 * So the blocks are as many as the places on a stack at which each use is reached, and are kept for
 * good. Freeing them would need a destructor for each thread, which would stop a plugin from being
 * unloaded. The first ones lie in static storage, so few programs have any on the heap.
 */
#include "base/hash.h"
#include "fields/describe.h"

#if (defined(__GNUC__) || defined(__clang__)) && !defined(__wasm__)
#define RETURN_ADDRESS() __builtin_return_address(0)
#elif defined(_MSC_VER)
#include <intrin.h>
#define RETURN_ADDRESS() _ReturnAddress()
#else
#define RETURN_ADDRESS() NULL
#endif

typedef struct literal_key {
    uint64_t site, caller, frame, size, align;
} literal_key;

typedef struct literal {
    struct literal *next;
    literal_key key;
    void *bytes;
} literal;

enum { LITERAL_CHAINS = 1024, STATIC_LITERAL_BYTES = 256 * 1024, STATIC_LITERAL_ALIGN = 16 };

typedef struct literal_arena {
    _Alignas(STATIC_LITERAL_ALIGN) unsigned char bytes[STATIC_LITERAL_BYTES];
    atomic_size_t used;
} literal_arena;

static _Atomic(literal *) literal_chains[LITERAL_CHAINS];
static literal_arena static_literals;

static void *allocate_literal(size_t size, size_t align)
{
    const size_t taken = tw_round_up(size, STATIC_LITERAL_ALIGN);
    size_t used = atomic_load(&static_literals.used);
    while (align <= STATIC_LITERAL_ALIGN && taken <= STATIC_LITERAL_BYTES - used)
        if (atomic_compare_exchange_weak(&static_literals.used, &used, used + taken))
            return static_literals.bytes + used;
    return tw_system_allocator.alloc(size, align, tw_system_allocator.user);
}

static literal *add_literal(_Atomic(literal *) *chain, literal_key key)
{
    const size_t align = TW_MAX((size_t)key.align, _Alignof(literal));
    const size_t lead = tw_round_up(sizeof(literal), align);
    literal *made = allocate_literal(lead + (size_t)key.size, align);
    if (!made) return NULL;
    *made = (literal){NULL, key, (unsigned char *)made + lead};
    while (!atomic_compare_exchange_weak(chain, &made->next, made))
        continue;
    return made;
}

/* With no memory, the value itself still serves until the end of its statement. */
TW_NOINLINE const void *tkw_keep_literal_(uint64_t site, tkw_literal_ given)
{
    const literal_key key = {site, (uintptr_t)RETURN_ADDRESS(), (uintptr_t)given.frame, given.size,
                             given.align};
    _Atomic(literal *) *chain =
        &literal_chains[tw_hash_word(tw_hash_word(key.caller, site), key.frame) % LITERAL_CHAINS];
    literal *found = atomic_load(chain);
    while (found && memcmp(&found->key, &key, sizeof key) != 0)
        found = found->next;
    if (!found) found = add_literal(chain, key);
    return found ? memmove(found->bytes, given.value, given.size) : given.value;
}
