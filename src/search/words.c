#include "search/words.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/guess.h"
#include "world/filter.h"
#include "world/store.h"

static const char *const own_relations[TW_OWN_RELATIONS] = {
    [TW_CHILDREN] = "ChildOf", [TW_OWNED] = "OwnedBy", [TW_TEAMS] = "MemberOf"};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_in_word(char byte, const char *more)
{
    return (unsigned char)byte >= 0x80 || is_digit(byte) || byte == '_' ||
           ((byte | 32) >= 'a' && (byte | 32) <= 'z') || (byte && strchr(more, byte));
}

/* The length of the white space that a text begins with, in one piece. Pasted text may have a
 * no-break space, or a byte order mark. */
static size_t space_length(const char *text)
{
    if (strncmp(text, "\xc2\xa0", 2) == 0) return 2;
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) return 3;
    return *text && strchr(" \t\r\n", *text);
}

const char *tw_skip_space(tw_builder *builder)
{
    for (size_t length; (length = space_length(builder->at));)
        builder->at += length;
    return builder->at;
}

bool tw_accept(tw_builder *builder, const char *sign)
{
    if (tw_has_failed(builder) || strncmp(tw_skip_space(builder), sign, strlen(sign)) != 0)
        return false;
    builder->at += strlen(sign);
    return true;
}

static size_t word_length(const char *text, const char *more)
{
    size_t length = 0;
    while (is_in_word(text[length], more) && !space_length(text + length))
        length++;
    return length;
}

bool tw_accept_word(tw_builder *builder, const char *word)
{
    return word_length(tw_skip_space(builder), "/.") == strlen(word) && tw_accept(builder, word);
}

void tw_fail_expecting(tw_builder *builder, const char *what)
{
    const char *at = tw_skip_space(builder);
    size_t length = TW_MIN(TW_MAX(word_length(at, ""), 1), 60);
    while (*at && (at[length] & 0xc0) == 0x80 && length > 1)
        length--;
    if (*at)
        tw_fail_at(builder, at, TKW_ERROR_DATA, "expected %s, and found \"%.*s\"", what,
                   (int)length, at);
    else
        tw_fail_at(builder, at, TKW_ERROR_DATA, "expected %s, but the text ends", what);
}

/* A backslash takes the next byte as it is. */
static char *take_quoted(tw_builder *builder)
{
    const char *open = builder->at, *end = open + 1;
    char text[TKW_MAX_SEARCH_TEXT];
    size_t length = 0;
    for (; *end && *end != *open; end++) {
        end += *end == '\\' && end[1];
        text[length++] = *end;
    }
    if (!*end) tw_fail_at(builder, open, TKW_ERROR_DATA, "this quote is never closed");
    builder->at = end + (*end != 0);
    return tw_keep_text(builder, text, length);
}

char *tw_take_word(tw_builder *builder, const char *more)
{
    const char *start = tw_skip_space(builder);
    if (*start == '"' || *start == '\'') return take_quoted(builder);
    const size_t length = word_length(start, more);
    builder->at += length;
    return length ? tw_keep_text(builder, start, length) : NULL;
}

/* Returns the end of its digits, which it appends. */
static const char *copy_digits(const char *from, char *to, size_t *length, size_t most)
{
    for (; is_digit(*from) && *length < most; from++)
        to[(*length)++] = *from;
    return from;
}

/* strtod gets digits and an exponent, with no point, so the locale does not matter. */
bool tw_take_number(tw_builder *builder, tkw_number *number)
{
    enum { MOST_DIGITS = 60 };
    const char *start = tw_skip_space(builder), *at = start + (*start == '-' || *start == '+');
    char digits[MOST_DIGITS + 24];
    size_t length = 0;
    at = copy_digits(at, digits, &length, MOST_DIGITS);
    const size_t whole = length;
    if (*at == '.') at = copy_digits(at + 1, digits, &length, MOST_DIGITS);
    if (!length) return false;
    char *end = NULL;
    long exponent = (*at | 32) == 'e' ? strtol(at + 1, &end, 10) : 0;
    if (end && end > at + 1) at = end;
    exponent = TW_MAX(TW_MIN(exponent, 9999), -9999) - (long)(length - whole);
    builder->at = at;
    digits[length] = 0;
    const bool too_large =
        length > 20 || (length == 20 && strcmp(digits, "18446744073709551615") > 0);
    *number = (tkw_number){.is_real = exponent || too_large};
    if (number->is_real) {
        (void)snprintf(digits + length, sizeof digits - length, "e%ld", exponent);
        number->real = (*start == '-' ? -1 : 1) * strtod(digits, NULL);
    } else {
        number->magnitude = strtoull(digits, NULL, 10);
        number->negative = *start == '-' && number->magnitude;
    }
    if (word_length(at, ".")) tw_fail_at(builder, start, TKW_ERROR_DATA, "this is not a number");
    return true;
}

static void fail_unknown(tw_builder *builder, const char *where, const char *kind, tw_guess *guess,
                         const char *otherwise)
{
    tw_fail_at(builder, where, TKW_ERROR_NAME, "there is no %s \"%.100s\"; %s", kind,
               guess->written, tw_advice(guess, otherwise));
}

void tw_fail_unknown_entity(tw_builder *builder, const char *where, const char *path)
{
    tkw_world *world = builder->search->world;
    tw_store *names = tw_store_named(world, "tkw.Name");
    tw_guess guess = {.written = path};
    if (names) {
        const tw_filter named = tw_holders_of(names, false);
        for (tkw_iter iter = tw_filter_iterate(world, &named); tkw_next(&iter);)
            tw_consider(&guess, tkw_name(world, iter.entity));
    }
    fail_unknown(builder, where, "entity", &guess, "name it first, or write a variable with $");
}

uint8_t tw_take_end(tw_builder *builder)
{
    const char *where = tw_skip_space(builder);
    if (tw_accept(builder, "*")) return tw_add_variable(builder, where, (tw_variable){0});
    if (tw_accept_word(builder, "_")) return TW_ANYTHING;
    const bool is_variable = tw_accept(builder, "$");
    const char *word = is_variable && !word_length(builder->at, "")
                           ? NULL
                           : tw_take_word(builder, is_variable ? "" : "/.[]-");
    if (!word) {
        tw_fail_expecting(builder, is_variable ? "a variable's name after $"
                                               : "a variable, a wildcard or an entity's name");
        return TW_THIS;
    }
    if (!is_variable && !builder->for_system &&
        !tkw_at_path(builder->search->world, (tkw_entity){0, 0}, word).index)
        tw_fail_unknown_entity(builder, where, word);
    return tw_add_variable(builder, where,
                           is_variable ? (tw_variable){.name = word} : (tw_variable){.path = word});
}

static bool is_nameable(const tkw_world *world, const tw_store *store)
{
    return store && store->is_set_up && !store->hidden && store != world->disabled &&
           store != world->doomed;
}

/* As in a scene, a built-in type needs no "tkw." unless another type has the rest of its name. */
static tw_store *store_written_as(const tkw_world *world, const char *name)
{
    char built_in[64];
    tw_store *store = tw_store_named(world, name);
    if (store || (size_t)snprintf(built_in, sizeof built_in, "tkw.%s", name) >= sizeof built_in)
        return store;
    return tw_store_named(world, built_in);
}

/* A type's name may have points of its own, so the longest that is a type's is taken. */
static bool split_reference(tkw_world *world, char *word, tw_reference *reference)
{
    for (size_t length = strlen(word); length; length--) {
        const char after = word[length];
        if (after && after != '.') continue;
        word[length] = 0;
        tw_store *store = store_written_as(world, word);
        word[length] = after;
        if (!is_nameable(world, store)) continue;
        reference->store = store;
        reference->path = after ? word + length + 1 : NULL;
        return true;
    }
    for (int i = 0; i < TW_OWN_RELATIONS; i++)
        if (strcmp(word, own_relations[i]) == 0)
            reference->own = tw_own_relation_slot(world->relations, i);
    return reference->own != NULL;
}

static void fail_type(tw_builder *builder, const char *where, const char *word)
{
    const tkw_world *world = builder->search->world;
    tw_guess guess = {.written = tw_keep_text(builder, word, strcspn(word, "."))};
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (is_nameable(world, world->stores.at[i]) && !tkw_group_name(world->stores.at[i]->type))
            tw_consider(&guess, world->stores.at[i]->type->name);
    for (int i = 0; i < TW_OWN_RELATIONS; i++)
        tw_consider(&guess, own_relations[i]);
    guess.count = 0; /* one that is not registered is likelier than any that is far off */
    fail_unknown(builder, where, "component, tag or relation", &guess, "register it first");
}

bool tw_take_reference(tw_builder *builder, tw_reference *reference)
{
    *reference = (tw_reference){.where = tw_skip_space(builder)};
    char *word = tw_take_word(builder, ".:[]");
    if (!word)
        tw_fail_expecting(builder, "a term");
    else if (!split_reference(builder->search->world, word, reference))
        fail_type(builder, reference->where, word);
    return !tw_has_failed(builder);
}

bool tw_sees_field(tw_builder *builder)
{
    const char *start = tw_skip_space(builder);
    const size_t length = word_length(start, ".:[]");
    tw_reference reference = {0};
    return length &&
           split_reference(builder->search->world, tw_keep_text(builder, start, length),
                           &reference) &&
           (reference.path || start[length] == '(');
}

tw_store *tw_take_group(tw_builder *builder)
{
    const tkw_world *world = builder->search->world;
    const char *where = tw_skip_space(builder);
    tw_guess guess = {.written = tw_take_word(builder, "-")};
    if (!guess.written) return tw_fail_expecting(builder, "a group's name after @"), NULL;
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const char *name = tkw_group_name(world->stores.at[i]->type);
        if (name && strcmp(name, guess.written) == 0) return world->stores.at[i];
        if (name) tw_consider(&guess, name);
    }
    fail_unknown(builder, where, "group", &guess, "make it with tkw_group first");
    return NULL;
}

bool tw_find_field(tw_builder *builder, const tw_reference *reference, tkw_field *field)
{
    const tkw_type *type = reference->store->type;
    tkw_path_end end;
    const char *fault = tkw_follow_path(type, NULL, reference->path, &end);
    *field = end.field;
    if (!fault) return true;
    if (end.named || !end.holder || !end.name) {
        tw_fail_at(builder, reference->where, TKW_ERROR_ARGUMENT, "%.100s.%.100s: %s", type->name,
                   reference->path, fault);
        return false;
    }
    tw_guess guess = {.written = tw_keep_text(builder, end.name, strcspn(end.name, ".["))};
    for (const tkw_field *own = end.holder->fields; own && own->name; own++)
        tw_consider(&guess, own->name);
    tw_fail_at(builder, reference->where, TKW_ERROR_NAME, "%.100s has no field \"%.100s\"; %s",
               type->name, guess.written, tw_advice(&guess, "list it in TKW_FIELDS"));
    return false;
}
