// Describing C++ types, wherever they are declared.
#ifndef TICKWORK_CPP_REFLECT_HPP
#define TICKWORK_CPP_REFLECT_HPP

#include <tickwork/cpp/members.hpp>

// Describes a type, at global scope. A header may hold it. After the type come all of its members,
// up to 63, each by its name or with a mark of TKW_FIELDS, and then any TKW_OPTIONS. An empty
// struct is a tag. A type with a comma goes in parentheses.
#define TKW_REFLECT(...) TKW_REFLECT_(__VA_ARGS__, TKW_OPTIONS(.constants = nullptr))

// For TKW_REFLECT: members of the descriptor, as in TKW_OPTIONS(.name = "Position", .local = true).
#define TKW_OPTIONS(...) (TKW_OPTIONS_, __VA_ARGS__)

// Describes an enum, at global scope. It takes the enum, then its constants with no prefix.
#define TKW_REFLECT_ENUM(T, ...)                                           \
    template <> struct tkw_reflected_<T> {                                 \
        using tkw_self_ = T;                                               \
        static constexpr tkw_constant tkw_constants_[] = {                 \
            TKW_EACH_(TKW_ENUMERATOR_, ~, __VA_ARGS__){nullptr, 0}};       \
        TKW_REFLECTION_(#T, nullptr, nullptr, .constants = tkw_constants_) \
    }

namespace tkw::detail
{

// In braces, this initialises a base of T and nothing else.
template <class T> struct any_base {
    template <class Base,
              std::enable_if_t<std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>, int> = 0>
    operator Base() const;
};

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
template <class T, class... Bases>
auto takes_bases(int, Bases... bases) -> std::is_same<T, decltype(T{bases...})>;
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
template <class T, class... Bases> std::false_type takes_bases(long, Bases...);

// Whether an aggregate takes one more pair of braces than it has bases and listed members.
template <class T, class Braces, class... Bases> constexpr bool has_unlisted_member()
{
    if constexpr (!std::is_aggregate_v<T>)
        return false;
    else if constexpr (decltype(takes_bases<T>(0, Bases{}..., any_base<T>{}))::value)
        return has_unlisted_member<T, Braces, Bases..., any_base<T>>();
    else
        return decltype(Braces::template fit<T>(0, Bases{}...))::value;
}

template <class T, bool = std::is_default_constructible_v<T> &&
                          !std::is_trivially_default_constructible_v<T>>
struct defaults_of {
    T value = T();

    constexpr const void *get() const
    {
        return &value;
    }
};
template <class T> struct defaults_of<T, false> {
    constexpr const void *get() const
    {
        return nullptr;
    }
};

template <class T>
constexpr tkw_type begin_type(const char *name, const tkw_field *fields, const void *defaults)
{
    tkw_type type{};
    type.c_name = name;
    if constexpr (!std::is_empty_v<T>) {
        type.size = sizeof(T);
        type.align = alignof(T);
        type.fields = fields;
        type.defaults = defaults;
    }
#ifdef TKW_KNOWS_PADDING_
    if constexpr (std::is_trivially_copyable_v<T> && !std::is_aggregate_v<T>)
        if (type.fields) type.clear_padding_ = tkw_clear_sized_<T>;
#endif
    return type;
}

// The hooks that TKW_OPTIONS gave, with what they throw contained.
template <class Reflected> struct contained_hooks {
    template <tkw_hook *tkw_type::*hook>
    static void run(tkw_ctx *ctx, tkw_entity entity, void *value) noexcept
    {
        contain(ctx->world, [&] { (Reflected::tkw_given_().*hook)(ctx, entity, value); });
    }

    static tkw_status copy(void *to, const void *from, const tkw_allocator *allocator) noexcept
    {
        return contain(nullptr, TKW_ERROR_EXCEPTION,
                       [&] { return Reflected::tkw_given_().copy(to, from, allocator); });
    }

    static void drop(void *value, const tkw_allocator *allocator) noexcept
    {
        contain(nullptr, [&] { Reflected::tkw_given_().drop(value, allocator); });
    }

    static tkw_status migrate(void *value, const tkw_old_value *old) noexcept
    {
        return contain(nullptr, TKW_ERROR_EXCEPTION,
                       [&] { return Reflected::tkw_given_().migrate(value, old); });
    }

    static constexpr tkw_type put_in(tkw_type type) noexcept
    {
        if (type.init) type.init = run<&tkw_type::init>;
        if (type.dispose) type.dispose = run<&tkw_type::dispose>;
        if (type.copy) type.copy = copy;
        if (type.drop) type.drop = drop;
        if (type.migrate) type.migrate = migrate;
        return type;
    }
};

} // namespace tkw::detail

// clang-format off

#define TKW_REFLECT_(T, ...) \
    TKW_ALLOW_OFFSETOF_ \
    template <> struct tkw_reflected_<TKW_BARE_(T)> { \
        using tkw_self_ = TKW_BARE_(T); \
        struct tkw_braces_ { \
            template <class tkw_t_, class... tkw_bases_> static auto fit(int, tkw_bases_... bases) \
                -> decltype(tkw_t_{bases..., TKW_EACH_(TKW_ITEM_PASS_, BRACES_, __VA_ARGS__) {}}, std::true_type{}); \
            template <class tkw_t_, class... tkw_bases_> static std::false_type fit(long, tkw_bases_...); \
        }; \
        TKW_EACH_(TKW_ITEM_PASS_, CHECK_, __VA_ARGS__) \
        static_assert(!tkw::detail::has_unlisted_member<tkw_self_, tkw_braces_>(), \
            "TKW_REFLECT: " #T " has a member that is not listed, which a save would lose: list " \
            "it, inside TKW_SKIP if it is not state"); \
        static_assert(!std::is_polymorphic_v<tkw_self_> && (std::is_trivially_copyable_v<tkw_self_> \
            TKW_EACH_(TKW_ITEM_PASS_, OWNS_, __VA_ARGS__)), \
            "TKW_REFLECT: the world moves values as bytes, so " #T " can have no virtual function, " \
            "and no destructor or copy constructor of its own: use the .init and .dispose hooks"); \
        static inline const tkw_field tkw_fields_[] = {TKW_EACH_(TKW_ITEM_PASS_, MEMBER_, __VA_ARGS__) {}}; \
        static inline const tkw::detail::defaults_of<tkw_self_> tkw_defaults_{}; \
        TKW_REFLECTION_(TKW_SPELT_(T), TKW_HAS_FIELDS_(__VA_ARGS__) ? tkw_fields_ : nullptr, \
            tkw_defaults_.get(), TKW_EACH_(TKW_ITEM_PASS_, SETTING_, __VA_ARGS__) .constants = nullptr) \
    }; \
    TKW_END_ALLOWING_ \
    static_assert(true)

#define TKW_REFLECTION_(name, fields, defaults, ...) \
    static constexpr auto tkw_given_ = []() noexcept { \
        tkw_type tkw_made_ = tkw::detail::begin_type<tkw_self_>(name, fields, defaults); \
        TKW_EACH_(TKW_ASSIGN_, tkw_made_, __VA_ARGS__) \
        return tkw_made_; \
    }; \
    static inline const tkw_type tkw_type_ = tkw::detail::contained_hooks<tkw_reflected_>::put_in(tkw_given_()); \
    static constexpr const tkw_type *tkw_descriptor_() { return &tkw_type_; } \
    static constexpr tkw_spelling_ tkw_spelt_() { return tkw_spell_(name); }

#define TKW_ENUMERATOR_(unused, constant) {#constant, static_cast<int64_t>(tkw_self_::constant)},
#define TKW_HAS_FIELDS_(...) (TKW_EACH_(TKW_ITEM_PASS_, ANY_, __VA_ARGS__) false)
#define TKW_SPELT_(T) TKW_JOIN_(TKW_SPELT_, TKW_IS_LIST_(T))(T)
#define TKW_SPELT_0_(T) #T
#define TKW_SPELT_1_(T) TKW_QUOTED_ T
#define TKW_QUOTED_(...) #__VA_ARGS__

// Each item of TKW_REFLECT is PLAIN, MARKED or OPTIONS, and each pass has a macro for each of those.
#define TKW_ITEM_PASS_(pass, x) TKW_JOIN_(TKW_##pass, TKW_ROLE_(x))(x)
#define TKW_ROLE_(x) TKW_JOIN_(TKW_ROLE_, TKW_IS_LIST_(x))(x)
#define TKW_ROLE_0_(x) PLAIN_
#define TKW_ROLE_1_(x) TKW_ROLE_OF_FORM_ x
#define TKW_ROLE_OF_FORM_(form, ...) TKW_PICK_(TKW_IS_##form, MARKED_, ~)
#define TKW_IS_TKW_OPTIONS_ ~, OPTIONS_
#define TKW_MARKED_TYPE_(x) decltype(tkw_self_::TKW_PICK_(TKW_OPEN_ x, ~))

#define TKW_BRACES_PLAIN_(x) {},
#define TKW_BRACES_MARKED_(x) {},
#define TKW_BRACES_OPTIONS_(x)
#define TKW_ANY_PLAIN_(x) true ||
#define TKW_ANY_MARKED_(x) true ||
#define TKW_ANY_OPTIONS_(x)
#define TKW_OWNS_PLAIN_(x) || !std::is_trivially_copyable_v<decltype(tkw_self_::x)>
#define TKW_OWNS_MARKED_(x) || !std::is_trivially_copyable_v<TKW_MARKED_TYPE_(x)>
#define TKW_OWNS_OPTIONS_(x)
#define TKW_MEMBER_PLAIN_(x) tkw::detail::field_of<decltype(tkw_self_::x)>(#x, offsetof(tkw_self_, x)),
#define TKW_MEMBER_MARKED_(x) TKW_FIELD_FORM_1_(tkw_self_, x)
#define TKW_MEMBER_OPTIONS_(x)
#define TKW_SETTING_PLAIN_(x)
#define TKW_SETTING_MARKED_(x)
#define TKW_SETTING_OPTIONS_(x) TKW_AFTER_FORM_ x,
#define TKW_AFTER_FORM_(form, ...) __VA_ARGS__
#define TKW_CHECK_OPTIONS_(x)
#define TKW_CHECK_MARKED_(x) static_assert(std::is_trivially_copyable_v<TKW_MARKED_TYPE_(x)>, \
    "TKW_REFLECT: a marked member must be trivially copyable: in place of std::string and " \
    "std::vector, use tkw::string and tkw::vector, which need no mark");
#define TKW_CHECK_PLAIN_(x) \
    static_assert(tkw::detail::is_storable<decltype(tkw_self_::x)>, "TKW_REFLECT: member " #x ": " TKW_NOT_STORABLE_); \
    static_assert(!tkw::detail::is_storable<decltype(tkw_self_::x)> || \
        tkw::detail::can_describe<std::remove_cv_t<decltype(tkw_self_::x)>>(), "TKW_REFLECT: member " #x \
        " cannot be described: give a struct its own TKW_REFLECT first, keep an entity as a " \
        "tkw_entity and a time as a tkw::duration, and put what is not state inside TKW_SKIP");

// Every compiler knows the offsets in a struct with a base, though the standard does not promise it.
#ifdef __GNUC__
#define TKW_ALLOW_OFFSETOF_ _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define TKW_END_ALLOWING_ _Pragma("GCC diagnostic pop")
#else
#define TKW_ALLOW_OFFSETOF_
#define TKW_END_ALLOWING_
#endif

// clang-format on

#endif
