/* How the macros find a descriptor in C++, where a type can be named in many ways: by a template's
 * parameter, with its namespace, or by an alias. Nothing here is API.
 *
 * The first of these that exists is taken:
 * 1. what TKW_REFLECT gave for the type;
 * 2. the descriptor that was declared with the same spelling, as in C. So a tag need not be a type,
 *    and two typedefs of one struct are two components;
 * 3. the only descriptor that was declared for the type.
 *
 * For 1 and 3 the compiler must parse the name, which it cannot if that is a template's or a
 * keyword, or begins with a digit. So the C headers have only 2, which takes any name that C does,
 * and tickwork.hpp turns the others on; see TKW_PROBE_OF_NAME_.
 *
 * A declaration that comes before tickwork.hpp thus never mentions its type. For 3 it is found by
 * its *full name*: the spelling with the namespaces around it, which is compared with the name that
 * the compiler prints for a type.
 */
#ifndef TICKWORK_BINDING_H
#define TICKWORK_BINDING_H

#include <tickwork/base.h>
#include <tickwork/macros.h>

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

struct tkw_type;

/* A function's type that compiles whether or not T is a type: if it is not, it names the int.
 * Before version 17, Clang refuses an abstract class as a parameter. There T is a result instead,
 * which an array cannot be. */
#if defined(__clang__) && __clang_major__ < 17
#define TKW_PROBE_OF_(...) void(int(__VA_ARGS__()))
#else
#define TKW_PROBE_OF_(...) void(int(__VA_ARGS__))
#endif

/* The type in a probe, or void if there is none. */
template <class Probe> struct tkw_probed_ {
    using type = void;
};
template <class T> struct tkw_probed_<TKW_PROBE_OF_(T)> {
    using type = std::remove_cv_t<T>;
};
template <class Probe> using tkw_probed_type_ = typename tkw_probed_<Probe>::type;

/* The start of a type's name in C, from which its key is worked out; see inline.h. */
struct tkw_spelling_ {
    char text[32];
    size_t length;
};

constexpr tkw_spelling_ tkw_spell_(const char *name)
{
    tkw_spelling_ spelling{};
    for (; name[spelling.length]; spelling.length++)
        if (spelling.length < sizeof spelling.text)
            spelling.text[spelling.length] = name[spelling.length];
    return spelling;
}

/* Eight bytes of a spelling, as C++17 takes no text for a template's argument. */
constexpr uint64_t tkw_spelt_word_(const char *name, size_t length, size_t first)
{
    uint64_t word = 0;
    for (size_t at = first; at < first + 8 && at < length; at++)
        word |= uint64_t{static_cast<unsigned char>(name[at])} << at % 8 * 8;
    return word;
}

/* Adds up to `most` bytes of a name to a hash. */
constexpr uint64_t tkw_spelt_hash_(const char *name, uint64_t hash = 0xcbf29ce484222325U,
                                   size_t most = SIZE_MAX)
{
    for (size_t at = 0; at < most && name[at]; at++)
        hash = (hash ^ static_cast<unsigned char>(name[at])) * 0x100000001b3U;
    return hash;
}

/* Some text with T's name in it. What lies around the name is the same for every T. */
template <class T> constexpr const char *tkw_signature_()
{
#if defined(__GNUC__) || defined(__clang__)
    return __PRETTY_FUNCTION__;
#else
    return __FUNCSIG__;
#endif
}

/* The hash of T's full name. If `spelling` is given, it takes the place of the name's last part. */
template <class T> constexpr uint64_t tkw_full_hash_(const char *spelling = "")
{
    const char *name = tkw_signature_<T>(), *of_int = tkw_signature_<int>();
    for (const char *of_char = tkw_signature_<char>(); *of_int == *of_char; of_char++)
        name++, of_int++;
    size_t length = tkw_spell_(name).length - tkw_spell_(of_int + 3).length, word = 0;

    /* MSVC begins with "struct", "enum" or the like. */
    while (word < length && name[word] >= 'a' && name[word] <= 'z')
        word++;
    if (!std::is_fundamental_v<T> && word < length && name[word] == ' ')
        name += word + 1, length -= word + 1;

    while (*spelling && length && name[length - 1] != ':')
        length--;
    return tkw_spelt_hash_(spelling, tkw_spelt_hash_(name, tkw_spelt_hash_("::"), length));
}

/* A descriptor that a C macro declared. */
template <const tkw_type *address, size_t length, uint64_t... words> struct tkw_declared_ {
    static constexpr const tkw_type *tkw_descriptor_()
    {
        return address;
    }

    static constexpr tkw_spelling_ tkw_spelt_()
    {
        const uint64_t all[] = {words...};
        tkw_spelling_ made{{}, length};
        for (size_t at = 0; at < sizeof made.text; at++)
            made.text[at] = static_cast<char>(all[at / 8] >> at % 8 * 8);
        return made;
    }
};

/* TKW_REFLECT specialises this, with the same two functions. */
template <class T> struct tkw_reflected_;

/* A descriptor's name is global, whichever namespace declares it. A friend that one template
 * declares and another defines is the one way to add to one namespace from inside any other. Clang
 * 14 never deduces the friend's type if it lies directly in an extern "C++". */
namespace tkw_names_
{
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <uint64_t hash> struct tkw_name_ {
    friend auto tkw_declared_as_(tkw_name_);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <uint64_t hash, class Declared> struct tkw_bind_name_ : tkw_name_<hash> {
    friend auto tkw_declared_as_(tkw_name_<hash>)
    {
        return Declared{};
    }
    static constexpr bool done = true;
};
} // namespace tkw_names_
using tkw_names_::tkw_bind_name_;
using tkw_names_::tkw_name_;

template <class T> struct tkw_tag_ {
};

template <int rank> struct tkw_rank_ : tkw_rank_<rank - 1> {
};
template <> struct tkw_rank_<0> {
};

template <class T> struct tkw_undescribed_ {
    static_assert(sizeof(T *) == 0,
                  "this type has no descriptor, or shares several with its typedefs: put "
                  "TKW_REFLECT, TKW_COMPONENT, TKW_TAG or TKW_EXTERN for it before this line. To "
                  "name it by an alias, a namespace or a template's parameter, include "
                  "tickwork.hpp first");
    static const tkw_type *tkw_descriptor_();
    static constexpr tkw_spelling_ tkw_spelt_()
    {
        return {};
    }
};

/* Each of these gives void for a type that has no such declaration. */
void tkw_declared_for_(...);
template <class T, uint64_t hash = tkw_full_hash_<T>()>
auto tkw_declared_in_full_(int) -> decltype(tkw_declared_as_(tkw_name_<hash>{}));
template <class T> void tkw_declared_in_full_(long);

/* The one declaration among two results, if there is just one. */
template <class A, class B, class Either = std::conditional_t<std::is_void_v<A>, B, A>>
using tkw_only_ =
    std::enable_if_t<!std::is_void_v<Either> && (std::is_void_v<B> || std::is_same_v<Either, B>),
                     Either>;

template <class Name, class T, size_t = sizeof(tkw_reflected_<T>)>
tkw_reflected_<T> tkw_find_(Name, tkw_tag_<T>, tkw_rank_<3>);
template <class Name, class T>
auto tkw_find_(Name name, tkw_tag_<T>, tkw_rank_<2>) -> decltype(tkw_declared_as_(name));
template <class Name, class T, class = std::enable_if_t<!std::is_void_v<T>>>
auto tkw_find_(Name, tkw_tag_<T> tag, tkw_rank_<1>)
    -> tkw_only_<decltype(tkw_declared_for_(tag)), decltype(tkw_declared_in_full_<T>(0))>;
template <class Name, class T> tkw_undescribed_<T> tkw_find_(Name, tkw_tag_<T>, tkw_rank_<0>);

template <uint64_t hash, class Probe>
using tkw_found_ =
    decltype(tkw_find_(tkw_name_<hash>{}, tkw_tag_<tkw_probed_type_<Probe>>{}, tkw_rank_<3>{}));

template <class Found> constexpr tkw_spelling_ tkw_spelling_of_()
{
    constexpr tkw_spelling_ spelling = Found::tkw_spelt_();
    return spelling;
}

/* Whether TKW_REFLECT has checked that the world can keep a T. */
template <class T>
constexpr bool tkw_is_reflected_ =
    std::is_same_v<tkw_found_<0, TKW_PROBE_OF_(T)>, tkw_reflected_<std::remove_cv_t<T>>>;
}

/* clang-format off */

/* T, without the parentheses that a type with a comma needs in order to be one argument. */
#define TKW_BARE_(T) TKW_JOIN_(TKW_BARE_, TKW_IS_LIST_(T))(T)
#define TKW_BARE_0_(T) T
#define TKW_BARE_1_(T) tkw_probed_type_<TKW_PROBE_OF_ T>

/* A probe that has no type in it. cpp/members.hpp replaces this with one that parses T. */
#define TKW_PROBE_OF_NAME_(T) void(int)

#define TKW_FOUND_(T, name) tkw_found_<tkw_spelt_hash_(name), TKW_PROBE_OF_NAME_(T)>
#define TKW_WORD_(name, first) tkw_spelt_word_(name, sizeof(name) - 1, first)
#define TKW_DECLARED_(symbol, name) tkw_declared_<&symbol, sizeof(name) - 1, \
    TKW_WORD_(name, 0), TKW_WORD_(name, 8), TKW_WORD_(name, 16), TKW_WORD_(name, 24)>

/* A struct that is never defined. Its full name says which namespace a declaration is in. */
#define TKW_NEIGHBOUR_(symbol) struct TKW_JOIN_(symbol##_at_, __LINE__)

/* Declares a descriptor, and lets it be found by its spelling, its full name and its type. It may be
 * repeated. */
#define TKW_DECLARE_(attribute, T, symbol, name) \
    extern "C" attribute const tkw_type symbol; \
    extern "C++" { \
    static_assert(tkw_bind_name_<tkw_spelt_hash_(name), TKW_DECLARED_(symbol, name)>::done); \
    TKW_NEIGHBOUR_(symbol); \
    static_assert(tkw_bind_name_<tkw_full_hash_<TKW_NEIGHBOUR_(symbol)>(name), TKW_DECLARED_(symbol, name)>::done); \
    template <class... tkw_none_> TKW_DECLARED_(symbol, name) \
    tkw_declared_for_(tkw_tag_<tkw_probed_type_<TKW_PROBE_OF_NAME_(T)>>, tkw_none_...); \
    } \
    extern "C" attribute const tkw_type symbol

/* clang-format on */

#else

#define TKW_BARE_(T) T
#define TKW_DECLARE_(attribute, T, symbol, name) extern attribute const tkw_type symbol

#endif

#endif
