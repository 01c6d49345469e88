/* Describing components, tags and their fields.
 *
 *     typedef struct { float x, y; tkw_time since; } Position;
 *     TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y, TKW_TIME(since)));
 *     TKW_TAG(Frozen);
 */
#ifndef TICKWORK_TYPE_H
#define TICKWORK_TYPE_H

#include <tickwork/base.h>
#include <tickwork/binding.h>
#include <tickwork/dll.h>
#include <tickwork/macros.h>

/* How one element of a field is stored. */
typedef enum tkw_kind {
    TKW_KIND_UNKNOWN, /* registration refuses it, and says how to mark the field */
    TKW_KIND_BOOL,
    TKW_KIND_I8,
    TKW_KIND_U8,
    TKW_KIND_I16,
    TKW_KIND_U16,
    TKW_KIND_I32,
    TKW_KIND_U32,
    TKW_KIND_I64,
    TKW_KIND_U64,
    TKW_KIND_F32,
    TKW_KIND_F64,
    TKW_KIND_ENTITY,
    TKW_KIND_STRING, /* a char array; bytes after the first zero do not count */
    TKW_KIND_STRUCT,
    TKW_KIND_SKIP /* copied with the value, but neither hashed nor saved */
} tkw_kind;

/* What a field means, where C cannot tell. */
typedef enum tkw_meaning {
    TKW_MEANS_NUMBER,
    TKW_MEANS_TIME,  /* a tkw_time */
    TKW_MEANS_ANGLE, /* radians, in a float or a double */
    TKW_MEANS_ENUM,  /* an integer, with the constants of the field's .type */

    /* The rest are for a component's own fields, not those of a nested struct or an array. */
    TKW_MEANS_LINK_CLEAR, /* an entity; see link.h */
    TKW_MEANS_LINK_REMOVE,
    TKW_MEANS_LINK_DESTROY,
    TKW_MEANS_NODE,  /* a tkw_node */
    TKW_MEANS_NEEDS, /* injected, from the field's .type and .source; see service.h */
    TKW_MEANS_WANTS
} tkw_meaning;

/* The descriptor of a component, a tag, or any other described value. */
typedef struct tkw_type tkw_type;

/* The description of one field of a type. */
typedef struct tkw_field {
    const char *name;
    size_t offset;
    size_t size; /* of the whole field; a multiple of the element's size makes a fixed array */
    tkw_kind kind;
    tkw_meaning meaning;
    const tkw_type *type; /* of a nested struct or an enum, or what to inject */
    bool growable;        /* it is a growable array of such elements; see array.h */
    const char *source;   /* the name to inject by, or NULL */
} tkw_field;

/* One named value of an enum. */
typedef struct tkw_constant {
    const char *name;
    int64_t value;
} tkw_constant;

/* A component hook. It may change the world, though a `dispose` cannot set the value that is going.
 * Once hooks and `removed` callbacks nest 200 deep, the chain's further changes are
 * TKW_ERROR_LIMIT. */
typedef void tkw_hook(tkw_ctx *ctx, tkw_entity entity, void *value);

/* A name that a type had, or with .field one of its fields. */
typedef struct tkw_old_name {
    const char *name;
    const char *field;
} tkw_old_name;

/* A value as an older version stored it. */
typedef struct tkw_old_value {
    const tkw_type *type; /* its fields and .version at the time */
    const void *value;
} tkw_old_value;

/* Finishes a value that comes from a lower .version, once the fields that could be matched by name
 * have been. The rest hold their defaults. Until it returns, a growable field only borrows its
 * items, so it may be pointed at others. It must not call the world. */
typedef tkw_status tkw_migrate(void *value, const tkw_old_value *old);

/* A type's identity is its name. A world copies the descriptor, and from then on recognises it by
 * its address, size and name together. */
struct tkw_type {
    const char *name;        /* NULL: .c_name */
    const tkw_field *fields; /* ends at a NULL name. NULL: raw bytes, which may hold no handles */
    const void *defaults;    /* what tkw_add gives. NULL: zeros */
    bool stable;             /* values live in a pool, and are never moved or gathered */
    tkw_hook *init;          /* runs once a value is in place */
    tkw_hook *dispose;       /* runs before it goes: remove, destroy, set over it, world free */
    size_t size, align;      /* a size of zero makes a tag */
    const char *c_name;
    const tkw_constant *constants; /* of an enum; ends at a NULL name */

    /* For a value that owns outside memory; give `copy` and `drop` together, or neither. Whenever
     * the world takes in a value, it copies the bytes and then calls `copy`, which gives `to`
     * memory of its own. The caller keeps what it passed. `drop` frees that memory, after
     * `dispose`. They must not call the world, and may run on any thread. */
    tkw_status (*copy)(void *to, const void *from, const tkw_allocator *allocator);
    void (*drop)(void *value, const tkw_allocator *allocator);

    /* For values that were saved, or made, when the type was different; see docs/saves.md. */
    const tkw_old_name *old_names; /* ends at a NULL name */
    uint32_t version;              /* a value from a higher one is refused */
    tkw_migrate *migrate;

    /* Not API. The macros set it where the compiler can tell padding from an unlisted field. */
    void (*clear_padding_)(void *value);

    bool local; /* its values are not hashed, rewound or sent; see local.h */
    bool saved; /* tkw_save keeps its values even if it is local, except on local entities */

    /* For a relation, whose values belong to pairs of entities; see pair.h. */
    bool relation;
    bool symmetric;       /* a pair from a to b is also one from b to a */
    bool exclusive;       /* a source has one target at most */
    bool acyclic;         /* no chain of pairs may lead back to where it began */
    bool transitive;      /* a search follows chains of pairs */
    bool destroys_source; /* when a target is destroyed, so are its sources */
};

/* Where one of an old value's fields is, or NULL if it had none of that name. The name may be a
 * path, as "bounds.min[1]". The pointer holds as long as the old value does.
 * In a batch: allowed. */
TKW_API const void *tkw_old_field(const tkw_old_value *old, const char *name);

/* One of an old value's fields, which may be a number of any kind, as a double. Zero if it had no
 * such number. The name may be a path. In a batch: allowed. */
TKW_API double tkw_old_number(const tkw_old_value *old, const char *name);

/* A value that a macro has made, and an address in the frame of the call that made it. */
typedef struct tkw_literal_ {
    const void *value, *frame;
    size_t size, align;
} tkw_literal_;

/* C++ has no compound literals, so its macros have the library keep a copy of a value. The copy
 * holds until the same `site` is reached again with the same frame. */
TKW_API const void *tkw_keep_literal_(uint64_t site, tkw_literal_ given);

/* The most types in a tkw_types. */
#define TKW_MAX_TYPES 16

/* A list of types, held by value. It ends at the first NULL. */
typedef struct tkw_types {
    const tkw_type *items[TKW_MAX_TYPES];
} tkw_types;

/* One field of a component. */
typedef struct tkw_key {
    const tkw_type *type;
    size_t offset;
} tkw_key;

/* Makes a type known to the world. A write, or a system that names the type, does so too; a read
 * never does. A second descriptor with the same name and layout stands for the same component, and
 * one with another layout is TKW_ERROR_TYPE. In a batch: refused. */
TKW_API tkw_status tkw_register_type(tkw_world *world, const tkw_type *type);

/* Makes the type T known to the world; see tkw_register_type. In a batch: refused. */
#define tkw_register(world, T) tkw_register_type(world, TKW_TYPE_OF(T))

/* Has the world forget where the program's descriptors are, so that each is checked in full when it
 * is next used. Call it before unloading a library that holds some. The types and their values
 * stay. In a batch: refused. */
TKW_API tkw_status tkw_forget_descriptors(tkw_world *world);

/* The world's own copy of a registered type, or NULL. It holds until the world is freed, and serves
 * wherever a descriptor does. A type made at run time is registered once, then used by this.
 * In a batch: allowed. */
TKW_API const tkw_type *tkw_type_find(const tkw_world *world, const char *name);

/* clang-format off */

/* Defines the descriptor of a component T, at file scope and in one file only. After T come any of
 * TKW_FIELDS, TKW_DEFAULTS, .name, .stable, .local and the hooks. In C++, T's member initialisers
 * are its defaults, and a T that has a destructor or a virtual function needs .copy or .init. */
#define TKW_COMPONENT(...) TKW_STORED_TYPE_(__VA_ARGS__, .constants = NULL)

/* As TKW_COMPONENT, for a struct that is nested in a component or is a system's state. */
#define TKW_DESCRIBE(...) TKW_STRUCT_TYPE_(__VA_ARGS__, .constants = NULL)

/* As TKW_COMPONENT, for a tag, which has no value. */
#define TKW_TAG(...) TKW_DEFINE_(__VA_ARGS__, .constants = NULL)

/* Defines the descriptor of an enum, at file scope and in one file only. It takes the enum, then
 * its constants. */
#define TKW_DESCRIBE_ENUM(T, ...) TKW_STRUCT_TYPE_(T, .constants = \
    TKW_ARRAY_(tkw_constant, TKW_EACH_(TKW_CONSTANT_, ~, __VA_ARGS__) {NULL, 0}))

/* Declares, in a header, a descriptor that another file defines. */
#define TKW_EXTERN(T) TKW_DECLARE_(, T, tkw_type_of_##T, #T)

/* As TKW_EXTERN, with a shared library's export or import attribute. */
#define TKW_EXTERN_API(attribute, T) TKW_DECLARE_API_(attribute, T, tkw_type_of_##T, #T)

/* The address of T's descriptor. In a batch: allowed. */
#define TKW_TYPE_OF(T) (&tkw_type_of_##T)

/* A tkw_types of up to TKW_MAX_TYPES types: TKW_TYPES(Position, Velocity). In a batch: allowed. */
#define TKW_TYPES(...) TKW_VALUE_(tkw_types, {TKW_EACH_(TKW_ITEM_, ~, __VA_ARGS__)})

/* The tkw_key of one field of the component T. In a batch: allowed. */
#define TKW_KEY(T, field) TKW_VALUE_(tkw_key, TKW_TYPE_OF(T), offsetof(TKW_BARE_(T), field))

/* Lists every field of T, up to 64. Numbers, bools, entities, arrays of those, and char arrays
 * (fixed strings) need only their name. The rest are marked. */
#define TKW_FIELDS(T, ...) .fields = TKW_ARRAY_(tkw_field, TKW_EACH_(TKW_FIELD_, T, __VA_ARGS__) \
    {NULL, 0, 0, TKW_KIND_UNKNOWN, TKW_MEANS_NUMBER, NULL, false, NULL})

/* A mark for TKW_FIELDS: the field is a tkw_time, or a fixed array of them. */
#define TKW_TIME(field) (TKW_FIELD_MEANS_, field, TKW_MEANS_TIME, NULL)

/* A mark for TKW_FIELDS: the field is an angle in radians, or a fixed array of them. */
#define TKW_ANGLE(field) (TKW_FIELD_MEANS_, field, TKW_MEANS_ANGLE, NULL)

/* A mark for TKW_FIELDS: the field is of the described enum E, or a fixed array of it. */
#define TKW_ENUM(field, E) (TKW_FIELD_MEANS_, field, TKW_MEANS_ENUM, TKW_TYPE_OF(E))

/* A mark for TKW_FIELDS: the field is of the described struct S, or a fixed array of it. */
#define TKW_STRUCT(field, S) (TKW_FIELD_IS_, field, TKW_KIND_STRUCT, TKW_TYPE_OF(S))

/* A mark for TKW_FIELDS: the field, which may be a fixed array, is copied with the value, but
 * neither hashed nor saved. */
#define TKW_SKIP(field) (TKW_FIELD_IS_, field, TKW_KIND_SKIP, NULL)

/* A mark for TKW_FIELDS that names the element's tkw_kind outright, as an array of several
 * dimensions needs. */
#define TKW_AS(field, kind) (TKW_FIELD_IS_, field, kind, NULL)

/* The value that tkw_add gives, in a descriptor: TKW_DEFAULTS(Scale, {1, 1}). */
#define TKW_DEFAULTS(T, ...) .defaults = TKW_ARRAY_(T, __VA_ARGS__)

/* The type's old names, and its fields': TKW_OLD_NAMES("Life", TKW_WAS(points, "hp")) */
#define TKW_OLD_NAMES(...) .old_names = \
    TKW_ARRAY_(tkw_old_name, TKW_EACH_(TKW_OLD_NAME_, ~, __VA_ARGS__) {NULL, NULL})

/* A field's old name, for TKW_OLD_NAMES. */
#define TKW_WAS(field, old_name) (old_name, #field)

#define TKW_OLD_NAME_(unused, x) TKW_JOIN_(TKW_OLD_FORM_, TKW_IS_LIST_(x))(x)
#define TKW_OLD_FORM_0_(x) {x, NULL},
#define TKW_OLD_FORM_1_(x) {TKW_OPEN_ x},
#define TKW_STRUCT_TYPE_(T, ...) TKW_DEFINE_CLEARER_(T) \
    TKW_DEFINE_(T, .size = sizeof(T), .align = TKW_ALIGNOF_(T), TKW_OWN_DEFAULTS_(T) \
                .clear_padding_ = TKW_CLEARER_(T, #__VA_ARGS__), __VA_ARGS__)
#define TKW_ITEM_(unused, T) TKW_TYPE_OF(T),
#define TKW_CONSTANT_(unused, constant) {#constant, constant},
#define TKW_FIELD_(T, x) TKW_JOIN_(TKW_FIELD_FORM_, TKW_IS_LIST_(x))(T, x)
#define TKW_FIELD_FORM_0_(T, x) TKW_FIELD_MEANS_(T, x, TKW_MEANS_NUMBER, NULL)
#define TKW_FIELD_FORM_1_(T, x) TKW_CALL_(TKW_FIELD_MARKED_, T, TKW_OPEN_ x)
#define TKW_FIELD_MARKED_(T, form, ...) form(T, __VA_ARGS__)
#define TKW_FIELD_MEANS_(T, x, meaning, type) \
    {#x, offsetof(T, x), TKW_FIELD_SIZE_(T, x), TKW_KIND_OF_(T, x), meaning, type, false, NULL},
#define TKW_FIELD_IS_(T, x, kind, type) \
    {#x, offsetof(T, x), TKW_FIELD_SIZE_(T, x), kind, TKW_MEANS_NUMBER, type, false, NULL},

#if defined(__has_builtin) && !defined(TKW_NO_PADDING_CHECK)
#if __has_builtin(__builtin_clear_padding)
#define TKW_KNOWS_PADDING_
#endif
#endif

/* A function that clears T's padding. It is used only if `options` list fields.
 *
 * The builtin is an error for a struct that ends in a flexible array, but only in a function that
 * is called. GCC knows no size for an extern object of such a type, and folds that test even at -O0.
 * So the object is never defined, and all of such a struct counts as padding. */
#ifndef TKW_KNOWS_PADDING_
#define TKW_DEFINE_CLEARER_(T)
#define TKW_CLEARER_(T, options) NULL
#elif defined(__cplusplus)
#define TKW_DEFINE_CLEARER_(T) extern "C" std::remove_cv_t<T> tkw_some_##T;
#define TKW_CLEARER_(T, options) (tkw_clearer_<std::remove_cv_t<T>, &tkw_some_##T, \
                                               __builtin_strstr(options, ".fields") != nullptr>())
#else
#define TKW_DEFINE_CLEARER_(T) extern __typeof__((void)0, *(T *)0) tkw_some_##T; \
    static inline void tkw_clear_sized_##T(void *tkw_value_) \
    { __builtin_clear_padding((__typeof__(&tkw_some_##T))tkw_value_); } \
    static inline void tkw_clear_padding_of_##T(void *tkw_value_) \
    { \
        if (__builtin_object_size(&tkw_some_##T, 0) == sizeof(T)) \
            tkw_clear_sized_##T(tkw_value_); \
        else __builtin_memset(tkw_value_, 0, sizeof(T)); \
    }
#define TKW_CLEARER_(T, options) \
    __extension__(__builtin_strstr(options, ".fields") ? tkw_clear_padding_of_##T : NULL)
#endif

/* The kind of an integer type, from its size and whether it is unsigned. */
#define TKW_INTEGER_KIND_(size, is_unsigned) \
    (TKW_KIND_I8 + 2 * (((size) > 1) + ((size) > 2) + ((size) > 4)) + (is_unsigned))

#ifndef __cplusplus

#define TKW_DEFINE_(T, ...) TKW_EXTERN(T); \
    const tkw_type tkw_type_of_##T = {.c_name = #T, __VA_ARGS__}
#define TKW_STORED_TYPE_ TKW_STRUCT_TYPE_
#define TKW_OWN_DEFAULTS_(T)
#define TKW_ALIGNOF_(T) _Alignof(T)
#define TKW_ALIGNAS_(bytes) _Alignas(bytes)
#define TKW_ARRAY_(T, ...) ((const T[]){__VA_ARGS__})
#define TKW_VALUE_(T, ...) ((T){__VA_ARGS__})
#define TKW_ADDRESS_(T, ...) ((const T[1]){__VA_ARGS__})
#define TKW_LASTING_ TKW_ADDRESS_
#define TKW_CAST_(T, pointer) ((T *)(pointer))
#define TKW_CONST_(T) const T
#define TKW_NULL_(T) ((T *)0)
#define TKW_FIELD_SIZE_(T, x) sizeof(((T *)0)->x)
#define TKW_CASE_(C, kind) C *: kind, C (*)[]: kind
#define TKW_CASE_INTEGER_(C) \
    TKW_CASE_(signed C, TKW_INTEGER_KIND_(sizeof(C), 0)), \
    TKW_CASE_(unsigned C, TKW_INTEGER_KIND_(sizeof(C), 1))
#define TKW_KIND_OF_(T, x) (tkw_kind)_Generic(&((T *)0)->x, \
    TKW_CASE_(bool, TKW_KIND_BOOL), TKW_CASE_(tkw_entity, TKW_KIND_ENTITY), \
    TKW_CASE_(float, TKW_KIND_F32), TKW_CASE_(double, TKW_KIND_F64), \
    TKW_CASE_INTEGER_(char), TKW_CASE_INTEGER_(short), TKW_CASE_INTEGER_(int), \
    TKW_CASE_INTEGER_(long), TKW_CASE_INTEGER_(long long), \
    char *: TKW_KIND_U8, char (*)[]: TKW_KIND_STRING, default: TKW_KIND_UNKNOWN)

#else

#define TKW_NOT_STORABLE_ "the world moves values as bytes, so they must be trivially copyable: in " \
    "place of std::string and std::vector, use tkw::string and tkw::vector with TKW_REFLECT"

extern "C++" {
template <class Field> constexpr tkw_kind tkw_kind_of_()
{
    using E = std::remove_extent_t<Field>;
    if constexpr (std::is_same_v<E, char>) return std::is_array_v<Field> ? TKW_KIND_STRING : TKW_KIND_U8;
    else if constexpr (std::is_same_v<E, bool>) return TKW_KIND_BOOL;
    else if constexpr (std::is_same_v<E, float>) return TKW_KIND_F32;
    else if constexpr (std::is_same_v<E, double>) return TKW_KIND_F64;
    else if constexpr (std::is_same_v<E, tkw_entity>) return TKW_KIND_ENTITY;
    else if constexpr (std::is_enum_v<E>) return tkw_kind_of_<std::underlying_type_t<E>>();
    else if constexpr (std::is_integral_v<E>) return tkw_kind(TKW_INTEGER_KIND_(sizeof(E), std::is_unsigned_v<E>));
    else return TKW_KIND_UNKNOWN;
}

#ifdef TKW_KNOWS_PADDING_
template <class T> void tkw_clear_sized_(void *value)
{
    __builtin_clear_padding(static_cast<T *>(value));
}

template <class T, T *some, bool has_fields> constexpr auto tkw_clearer_() -> void (*)(void *)
{
    if constexpr (has_fields && std::is_trivially_copyable_v<T>)
        return [](void *value) {
            if (__builtin_object_size(some, 0) == sizeof(T)) tkw_clear_sized_<T>(value);
            else __builtin_memset(value, 0, sizeof(T));
        };
    else return nullptr;
}
#endif

template <class T> const T *tkw_address_(const T &value)
{
    if constexpr (!std::is_trivially_copyable_v<T>)
        static_assert(tkw_is_reflected_<T>, TKW_NOT_STORABLE_);
    return &value;
}

/* `frame` is a temporary of the caller's, so it tells one running call from another. */
template <class T> tkw_literal_ tkw_literal_of_(const T &value, char &&frame = 0)
{
    static_assert(std::is_trivially_copyable_v<T>, "this macro keeps only the bytes of a value, so "
        "it must be trivially copyable: use tkw::world::prefab or the actions of tickwork.hpp");
    return {&value, &frame, sizeof(T), alignof(T)};
}

/* What a T's member initialisers or its constructor give. NULL if it has neither. */
template <class T> const void *tkw_own_defaults_()
{
    if constexpr (std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T> &&
                  std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>) {
        static const T value = T();
        return &value;
    }
    else return nullptr;
}

constexpr bool tkw_mentions_(const char *text, const char *word)
{
    for (size_t at = 0; word[at]; at = text[at] == word[at] ? at + 1 : (text++, 0))
        if (!text[at]) return false;
    return true;
}

/* The world runs no constructor or destructor, so a T that needs them must have hooks that do.
 * With no fields it may only be the type of a service's .resource, so each value of it is refused. */
template <class T, bool has_hooks, bool has_fields> constexpr bool tkw_refuses_values_()
{
    constexpr bool sound = has_hooks || (std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>);
    static_assert(sound || !has_fields, TKW_NOT_STORABLE_);
    return !sound;
}

inline tkw_status tkw_refuse_copy_(void *, const void *, const tkw_allocator *) { return TKW_ERROR_TYPE; }
inline void tkw_drop_nothing_(void *, const tkw_allocator *) {}
}

#undef TKW_TYPE_OF
#define TKW_TYPE_OF(T) (TKW_FOUND_(T, #T)::tkw_descriptor_())
#define TKW_STORED_TYPE_(T, ...) TKW_STRUCT_TYPE_(T, \
    .copy = TKW_REFUSES_(T, #__VA_ARGS__) ? tkw_refuse_copy_ : nullptr, \
    .drop = TKW_REFUSES_(T, #__VA_ARGS__) ? tkw_drop_nothing_ : nullptr, __VA_ARGS__)
#define TKW_REFUSES_(T, options) (tkw_refuses_values_<T, \
    tkw_mentions_(options, ".copy") || tkw_mentions_(options, ".init"), tkw_mentions_(options, ".fields")>())
#define TKW_OWN_DEFAULTS_(T) .defaults = tkw_own_defaults_<T>(),

/* C++17 has no designated initialisers, so each becomes an assignment. The descriptor is then
 * filled in before main, and may not be ready for another file's global constructors. */
#define TKW_DEFINE_(T, ...) TKW_EXTERN(T); \
    const tkw_type tkw_type_of_##T = []() noexcept { \
        tkw_type tkw_made_{}; \
        TKW_EACH_(TKW_ASSIGN_, tkw_made_, .c_name = #T, __VA_ARGS__) \
        return tkw_made_; \
    }()
#define TKW_ASSIGN_(target, assignment) target assignment;
#define TKW_ALIGNOF_(T) alignof(T)
#define TKW_ALIGNAS_(bytes) alignas(bytes)
#define TKW_ARRAY_(T, ...) \
    ([]() -> const T * { static const T tkw_array_[] = {__VA_ARGS__}; return tkw_array_; }())
#define TKW_VALUE_(T, ...) (T{__VA_ARGS__})
#define TKW_ADDRESS_(T, ...) tkw_address_<TKW_BARE_(T)>(__VA_ARGS__)
#define TKW_LASTING_(T, ...) TKW_KEEP_(T, tkw_literal_of_<TKW_BARE_(T)>(__VA_ARGS__))
#define TKW_KEEP_(T, ...) \
    TKW_CAST_(TKW_CONST_(T), tkw_keep_literal_(uint64_t{__LINE__} << 32 | __COUNTER__, __VA_ARGS__))
#define TKW_CAST_(T, pointer) static_cast<TKW_BARE_(T) *>(pointer)
#define TKW_CONST_(T) const TKW_BARE_(T)
#define TKW_NULL_(T) static_cast<TKW_BARE_(T) *>(nullptr)
#define TKW_FIELD_SIZE_(T, x) sizeof(TKW_BARE_(T)::x)
#define TKW_KIND_OF_(T, x) tkw_kind_of_<std::remove_reference_t<decltype(T::x)>>()
#undef TKW_CONSTANT_
#define TKW_CONSTANT_(unused, constant) {#constant, static_cast<int64_t>(constant)},

#endif

/* clang-format on */

#endif
