// Finding a type's descriptor, and working out a field from the type of a member.
#ifndef TICKWORK_CPP_MEMBERS_HPP
#define TICKWORK_CPP_MEMBERS_HPP

#include <array>

#include <tickwork/cpp/containers.hpp>
#include <tickwork/cpp/time.hpp>

// From here on, the C macros take a type by any of its names; see binding.h.
#undef TKW_PROBE_OF_NAME_
#define TKW_PROBE_OF_NAME_(T) TKW_PROBE_OF_(TKW_BARE_(T))

namespace tkw
{

// The descriptor of T, for the C functions. T may be described by TKW_REFLECT or by a C macro.
template <class T> constexpr const tkw_type *type_of()
{
    return tkw_found_<0, TKW_PROBE_OF_(T)>::tkw_descriptor_();
}

namespace detail
{

template <class T>
constexpr bool is_described = !std::is_same_v<tkw_found_<0, TKW_PROBE_OF_(T)>, tkw_undescribed_<T>>;

template <class T, class... Others> constexpr bool is_any_of = (std::is_same_v<T, Others> || ...);

// What a member is made of, inside any fixed arrays.
template <class T> struct element {
    using type = T;
};
template <class T, size_t count> struct element<T[count]> : element<T> {
};
template <class T, size_t count> struct element<std::array<T, count>> : element<T> {
};

template <class T> constexpr bool is_vector = false;
template <class T> constexpr bool is_vector<vector<T>> = true;

// A transfer knows the handle of a timer or an action by the name of its descriptor.
template <class Handle> struct handle_type {
    static constexpr tkw_field fields[] = {TKW_FIELD_(Handle, index)
                                               TKW_FIELD_(Handle, generation){}};
    static constexpr tkw_type type = [] {
        tkw_type made{};
        made.c_name = std::is_same_v<Handle, tkw_timer> ? "tkw_timer" : "tkw_action";
        made.size = sizeof(Handle);
        made.align = alignof(Handle);
        made.fields = fields;
        return made;
    }();
};

// A field with no name or place yet. Its kind is unknown if the member cannot be described.
template <class Member> constexpr tkw_field shape_of()
{
    using E = typename element<Member>::type;
    tkw_field field{};
    if constexpr (is_any_of<Member, string, tkw_string>) {
        field.kind = TKW_KIND_STRING;
        field.growable = true;
    } else if constexpr (is_vector<Member>) {
        field = shape_of<typename Member::value_type>();
        field.growable = true;
    } else if constexpr (std::is_same_v<E, duration>) {
        field.kind = TKW_KIND_I64;
        field.meaning = TKW_MEANS_TIME;
    } else if constexpr (std::is_same_v<Member, tkw_node>) {
        field.kind = TKW_KIND_ENTITY;
        field.meaning = TKW_MEANS_NODE;
    } else if constexpr (is_any_of<E, tkw_timer, tkw_action>) {
        field.kind = TKW_KIND_STRUCT;
        field.type = &handle_type<E>::type;
    } else if constexpr (std::is_same_v<E, tkw_rng>) {
        field.kind = TKW_KIND_U64;
    } else if constexpr (std::is_empty_v<E>) {
        field.kind = TKW_KIND_SKIP;
    } else if constexpr (std::is_class_v<E> || std::is_union_v<E> || std::is_enum_v<E>) {
        field.kind = tkw_kind_of_<E>();
        if constexpr (is_described<E>) field.type = type_of<E>();
        if constexpr (is_described<E> && std::is_enum_v<E>) field.meaning = TKW_MEANS_ENUM;
        if constexpr (is_described<E> && !std::is_enum_v<E>) field.kind = TKW_KIND_STRUCT;
    } else {
        const bool is_text = std::is_same_v<Member, char[sizeof(Member)]>;
        field.kind = is_text ? TKW_KIND_STRING : tkw_kind_of_<E>();
    }
    return field;
}

template <class Member> constexpr tkw_field field_of(const char *name, size_t offset) noexcept
{
    tkw_field field = shape_of<std::remove_cv_t<Member>>();
    field.name = name;
    field.offset = offset;
    field.size = sizeof(Member);
    return field;
}

// Whether the world may move a member as bytes, and can copy and free what it owns.
template <class Member, class E = std::remove_cv_t<typename element<Member>::type>>
constexpr bool is_storable = std::is_trivially_copyable_v<E> || std::is_same_v<E, string> ||
                             is_vector<E> || tkw_is_reflected_<E>;

template <class Member> constexpr bool can_describe()
{
    using E = typename element<Member>::type;
    if constexpr (is_vector<Member>) {
        using Item = typename Member::value_type;
        return std::is_same_v<typename element<Item>::type, Item> && !std::is_empty_v<Item> &&
               !is_any_of<Item, tkw_string, tkw_node> && can_describe<Item>();
    } else {
        return is_any_of<Member, string, tkw_string, tkw_node> || std::is_empty_v<E> ||
               is_any_of<E, duration, tkw_timer, tkw_action, tkw_rng> ||
               tkw_kind_of_<E>() != TKW_KIND_UNKNOWN || (!std::is_scalar_v<E> && is_described<E>);
    }
}

} // namespace detail
} // namespace tkw

#endif
