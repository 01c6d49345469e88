/* What the macros that get values compile into the caller. Nothing here is API, and the layouts
 * change between releases. */
#ifndef TICKWORK_INLINE_H
#define TICKWORK_INLINE_H

#include <tickwork/type.h>

/* They are not forced inline, which fails in a function that is built for another processor. In C
 * they are not static either, so that a program's own inline functions may use them. */
#if !defined(__GNUC_STDC_INLINE__) || defined(__cplusplus) || defined(_MSC_VER)
#define TKW_INLINE_ static inline
#elif defined(_WIN32)
#define TKW_INLINE_ inline /* a DLL exports only the outside definition */
#define TKW_INLINE_IS_EXTERNAL_
#else
#define TKW_INLINE_ TKW_EXPORT_ inline
#define TKW_INLINE_IS_EXTERNAL_
#endif

#if defined(__GNUC__)
#define TKW_COPY_ __builtin_memcpy
#define TKW_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define TKW_ASSUME_(condition) ((condition) ? (void)0 : __builtin_unreachable())
#else
#include <string.h>
#define TKW_COPY_ memcpy
#define TKW_LIKELY_(condition) (condition)
#define TKW_ASSUME_(condition) ((void)0)
#endif

/* Around inline functions, whose variables may have the names of a program's own. */
#if defined(__GNUC__)
#define TKW_BEGIN_INLINE_ \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define TKW_END_INLINE_ _Pragma("GCC diagnostic pop")
#else
#define TKW_BEGIN_INLINE_
#define TKW_END_INLINE_
#endif

#ifdef __cplusplus
#define TKW_REINTERPRET_(T, value) reinterpret_cast<T>(value)
#define TKW_NUMBER_(T, value) static_cast<T>(value)
#else
#define TKW_REINTERPRET_(T, value) ((T)(value))
#define TKW_NUMBER_(T, value) ((T)(value))
#endif

/* Some compilers warn of a cast that changes nothing, and others of a narrowing without one. */
#if SIZE_MAX < UINT64_MAX
#define TKW_SIZE_(value) TKW_NUMBER_(size_t, value)
#else
#define TKW_SIZE_(value) (value)
#endif

enum {
    TKW_ROW_BITS_ = 10,
    TKW_MOST_PAGES_ = 1 << 21,
    TKW_SHORTCUTS_ = 256,
    TKW_GATES_ = 128,
    TKW_NAME_KEY_BYTES_ = 32,
    TKW_WRITABLE_ = 1,
    TKW_NO_KEY_ = 1 /* an empty shortcut has zero */
};

/* Where a handle leads. A live `place` is a page's index, followed by the bits of a row. A free one
 * reads as a page that no store has. */
typedef struct tkw_record_ {
    uint32_t place, generation;
} tkw_record_;

/* A type's table of whole arrays. By page, it has the array in which every live row has its value,
 * or zero if there is no such array, or that is not known. Each is held as the address that place 0
 * would have, so a value's is that plus its place times the type's size. That address is even, and
 * TKW_WRITABLE_ is added to it while the array can be written without the library's being told. */
typedef struct tkw_arrays_ {
    uint64_t count; /* plus a key, which the reader takes off again */
    uint64_t table; /* its address */
} tkw_arrays_;

/* The descriptor that was last bound, of those whose addresses fall in this place. */
typedef struct tkw_shortcut_ {
    uint64_t key;
    struct tw_store *store;
} tkw_shortcut_;

/* The entity that a loop last yielded, and which of a word's 64 rows it is in. */
typedef struct tkw_cursor_ {
    uint64_t handle, row;
} tkw_cursor_;

/* All that an inline get needs to know of a type, whose descriptor's address falls in this place.
 * The fewer loads a get makes, the more gets' cache misses the processor overlaps. So each half has
 * one number that tells both the type and whether the half may be used. */
typedef struct tkw_gate_ {
    /* For the cursor's entity: the address of the value in the first row of its word. .word_key is
     * the key plus the world's .changes, so any change ends it. Its top bit is flipped if the word
     * cannot be written without the library's being told. */
    uint64_t word_key, word;

    tkw_arrays_ arrays; /* for any other entity. The count is zero while the gate is shut */
} tkw_gate_;

/* The first member of a world. */
typedef struct tkw_front_ {
    const tkw_record_ *records;
    uint32_t record_count;

    /* Rises when an entity may have stopped matching, a value has moved, or the cursor has gone to
     * another word. */
    uint64_t changes;
    tkw_cursor_ cursor;
    tkw_gate_ gates[TKW_GATES_];
    tkw_shortcut_ shortcuts[TKW_SHORTCUTS_];
} tkw_front_;

#define TKW_KEY_FACTOR_ 0x9e3779b97f4a7c15U

TKW_BEGIN_INLINE_

/* A descriptor's key sums up its address, its size and its name in C. One comparison then tells it
 * from another type that has come to the same address, as in a second plugin. The compiler works
 * out the name's share, and the last product has it take the rest out of a loop. `name` must be
 * followed by zeros, up to TKW_NAME_KEY_BYTES_. */
TKW_INLINE_ uint64_t tkw_key_(const tkw_type *type, const char *name, size_t length)
{
    const uint64_t odd = TKW_KEY_FACTOR_, size = type->size;
    uint64_t a, b, c, d;
    TKW_COPY_(&a, name, 8);
    TKW_COPY_(&b, name + 8, 8);
    TKW_COPY_(&c, name + 16, 8);
    TKW_COPY_(&d, name + 24, 8);
    a = (a + length + 1) * odd;
    b = (b + (a ^ a >> 32)) * odd;
    c = (c + (b ^ b >> 32)) * odd;
    d = (d + (c ^ c >> 32)) * odd;
    return (d + (size << 40) + TKW_REINTERPRET_(uintptr_t, type)) * odd;
}

#ifdef __cplusplus
#define TKW_SPELLING_OF_(T) tkw_spelling_of_<TKW_FOUND_(T, #T)>()
#define TKW_KEY_OF_(T) \
    tkw_key_(TKW_TYPE_OF(T), TKW_SPELLING_OF_(T).text, TKW_SPELLING_OF_(T).length)
#else
#define TKW_KEY_OF_(T) TKW_KEY_OF_NAMED_(T, #T)
#endif
#define TKW_KEY_OF_NAMED_(T, name)                                                  \
    tkw_key_(TKW_TYPE_OF(T),                                                        \
             name "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", \
             sizeof(name) - 1)

/* Calls a public function, or its twin that takes T's key first. Unless it is inlined, working the
 * key out would cost more than it saves. */
#if (defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)) || (defined(_MSC_VER) && defined(NDEBUG))
#define TKW_KEYED_(function, T, ...) function##_(TKW_KEY_OF_(T), __VA_ARGS__)
#else
#define TKW_KEYED_(function, T, ...) function(__VA_ARGS__)
#endif

TKW_INLINE_ const tkw_front_ *tkw_front_of_(const tkw_world *world)
{
    return TKW_REINTERPRET_(const tkw_front_ *, world);
}

/* Descriptors are about 64 bytes or more, so neighbours do not share a place. */
TKW_INLINE_ size_t tkw_shortcut_index_(const void *type)
{
    return TKW_REINTERPRET_(uintptr_t, type) / 64 % TKW_SHORTCUTS_;
}

/* It goes by bytes, which compilers fold into each access. */
TKW_INLINE_ const tkw_gate_ *tkw_gate_of_(const tkw_front_ *front, const void *type)
{
    const uintptr_t offset = TKW_REINTERPRET_(uintptr_t, type) / (64 / sizeof(tkw_gate_)) &
                             (TKW_GATES_ - 1) * sizeof(tkw_gate_);
    const void *gate = TKW_REINTERPRET_(const char *, front->gates) + offset;
    return TKW_NUMBER_(const tkw_gate_ *, gate);
}

/* A handle and a record each read as one number, with the generation in its upper half. Compilers
 * keep that in a register, where they would pass the struct through memory. */
TKW_INLINE_ uint64_t tkw_bits_of_(const void *handle_or_record)
{
    uint64_t bits;
    TKW_COPY_(&bits, handle_or_record, sizeof bits);
    return bits;
}

TKW_INLINE_ tkw_entity tkw_handle_(const tkw_front_ *front, uint64_t index)
{
    const uint64_t bits = tkw_bits_of_(&front->records[index]) >> 32 << 32 | index;
    tkw_entity entity;
    TKW_COPY_(&entity, &bits, sizeof entity);
    return entity;
}

/* False if it takes the library to tell. The generations cancel out if they are the same, and
 * otherwise give a page that no store has. So one comparison checks both, and little has to wait
 * for the record. */
TKW_INLINE_ bool tkw_find_in_arrays_(const tkw_front_ *front, const tkw_arrays_ *arrays,
                                     uint64_t key, uint64_t handle, size_t stride, bool writes,
                                     void **value)
{
    const uint64_t index = handle & UINT32_MAX, pages = arrays->count - key;
    const uintptr_t *origins;
    uint64_t place;
    uintptr_t origin;
    if (!TKW_LIKELY_(pages <= TKW_MOST_PAGES_)) return false;
    if (!TKW_LIKELY_(TKW_NUMBER_(uint32_t, handle) < front->record_count)) return false;
    place = tkw_bits_of_(&front->records[index]) ^ (handle - index);
    if (!TKW_LIKELY_(place >> TKW_ROW_BITS_ < pages)) return false;
    origins = TKW_REINTERPRET_(const uintptr_t *, TKW_SIZE_(arrays->table)); /* NOLINT */
    origin = origins[place >> TKW_ROW_BITS_];
    if (!TKW_LIKELY_(writes ? origin & TKW_WRITABLE_ : origin)) return false;
    if (!writes) origin |= TKW_WRITABLE_;
    origin += TKW_SIZE_(place) * stride - TKW_WRITABLE_;
    *value = TKW_REINTERPRET_(void *, origin); /* NOLINT */
    TKW_ASSUME_(*value);
    return true;
}

TKW_API void *tkw_get_keyed_(uint64_t key, tkw_world *world, uint64_t handle, const tkw_type *type);

TKW_API void *tkw_peek_keyed_(uint64_t key, tkw_world *world, uint64_t handle,
                              const tkw_type *type);

TKW_INLINE_ void *tkw_find_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                                  const tkw_type *type, bool writes)
{
    const tkw_front_ *front = tkw_front_of_(world);
    const tkw_gate_ *gate = tkw_gate_of_(front, type);
    const uint64_t handle = tkw_bits_of_(&entity);
    void *value;
    if (handle == front->cursor.handle &&
        TKW_LIKELY_(!((gate->word_key - front->changes - key) << !writes))) {
        const uintptr_t address = TKW_SIZE_(gate->word + front->cursor.row * type->size);
        value = TKW_REINTERPRET_(void *, address); /* NOLINT */
        TKW_ASSUME_(value);
        return value;
    }
    if (tkw_find_in_arrays_(front, &gate->arrays, key, handle, type->size, writes, &value))
        return value;
    return (writes ? tkw_get_keyed_ : tkw_peek_keyed_)(key, world, handle, type);
}

TKW_INLINE_ void *tkw_get_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                                 const tkw_type *type)
{
    return tkw_find_value_(key, world, entity, type, true);
}

TKW_INLINE_ const void *tkw_peek_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                                        const tkw_type *type)
{
    return tkw_find_value_(key, world, entity, type, false);
}

TKW_END_INLINE_

TKW_API tkw_status tkw_set_value_(uint64_t key, tkw_world *world, tkw_entity entity,
                                  const tkw_type *type, const void *value);
TKW_API tkw_status tkw_add_type_(uint64_t key, tkw_world *world, tkw_entity entity,
                                 const tkw_type *type);
TKW_API tkw_status tkw_remove_type_(uint64_t key, tkw_world *world, tkw_entity entity,
                                    const tkw_type *type);
TKW_API bool tkw_has_type_(uint64_t key, tkw_world *world, tkw_entity entity, const tkw_type *type);

#endif
