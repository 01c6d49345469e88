/* The grammar of a search's text, by recursive descent. docs/searches.md has it in full. */
#include "base/guess.h"
#include "fields/describe.h"
#include "fields/number.h"
#include "search/words.h"

static uint8_t parse_terms(tw_builder *builder);

static void expect(tw_builder *builder, const char *sign, const char *what)
{
    if (!tw_accept(builder, sign)) tw_fail_expecting(builder, what);
}

/* False if the reference is to no kind of relation. */
static bool find_edges(tw_builder *builder, const tw_reference *reference, tw_edges *edges)
{
    const tw_store *store = reference->store;
    *edges = (tw_edges){.own = reference->own};
    if (!store) return true;
    builder->search->local_too |= store->local;
    if (!reference->path) {
        *edges = (tw_edges){.pairs = store->pairs};
        return store->pairs != NULL;
    }
    const tkw_field *field = tw_field_named(store->type, reference->path, strlen(reference->path));
    if (!field || field->meaning < TKW_MEANS_LINK_CLEAR || tw_is_injected(field)) return false;
    edges->of_field = store->keeper_data;
    while (edges->of_field->field != field)
        edges->of_field = edges->of_field->next_of_holder;
    return true;
}

static tw_edges take_edges(tw_builder *builder)
{
    tw_reference reference;
    tw_edges edges = {0};
    if (tw_take_reference(builder, &reference) && !find_edges(builder, &reference, &edges))
        tw_fail_at(builder, reference.where, TKW_ERROR_TYPE,
                   "this is not a relation, a link or a list, so it has no targets");
    return edges;
}

static uint8_t take_subject(tw_builder *builder)
{
    const char *where = tw_skip_space(builder);
    const uint8_t subject = tw_take_end(builder);
    if (subject != TW_ANYTHING) return subject;
    tw_fail_at(builder, where, TKW_ERROR_ARGUMENT,
               "_ stands only for one end of a pair; use a variable here");
    return TW_THIS;
}

static bool sees_word(tw_builder *builder, const char *word)
{
    const char *start = builder->at;
    const bool seen = tw_accept_word(builder, word);
    builder->at = start;
    return seen;
}

static bool sees_way_up(tw_builder *builder)
{
    return sees_word(builder, "self") || sees_word(builder, "up") || sees_word(builder, "cascade");
}

/* What follows the subject in `Transform($x | self | up Relation $holder)`. */
static uint8_t parse_way_up(tw_builder *builder, tw_store *store, uint8_t subject)
{
    const char *where = tw_skip_space(builder);
    bool self_too = false, climbs = false, cascades = false;
    do {
        if (!sees_way_up(builder)) tw_fail_expecting(builder, "self, up or cascade");
        self_too |= tw_accept_word(builder, "self");
        climbs |= tw_accept_word(builder, "up");
        cascades |= tw_accept_word(builder, "cascade");
    } while (tw_accept(builder, "|"));
    if (!climbs && !cascades) return tw_add_plain_term(builder, store, subject, TW_ANYTHING);

    tw_edges edges = {.own = &builder->search->world->relations->children};
    if (!strchr("$)", *tw_skip_space(builder))) edges = take_edges(builder);
    const uint8_t holder = *tw_skip_space(builder) == '$' ? tw_take_end(builder) : TW_ANYTHING;
    const uint8_t index = tw_add_term(builder, TW_ABOVE, subject, holder);
    tw_term *term = tw_term_at(builder, index);
    term->store = store;
    term->edges = edges;
    term->self_too = self_too;
    builder->search->local_too |= store->local;
    if (cascades && builder->search->cascading != TW_NO_TERM)
        tw_fail_at(builder, where, TKW_ERROR_ARGUMENT,
                   "only one term can cascade; make this one up");
    if (cascades) builder->search->cascading = index;
    return index;
}

/* The brackets after a component or a tag, if there are any. */
static uint8_t parse_holding(tw_builder *builder, tw_store *store)
{
    if (!tw_accept(builder, "(")) return tw_add_plain_term(builder, store, TW_THIS, TW_ANYTHING);
    const bool at_once = sees_way_up(builder);
    const uint8_t subject = at_once ? TW_THIS : take_subject(builder);
    const uint8_t term = at_once || tw_accept(builder, "|")
                             ? parse_way_up(builder, store, subject)
                             : tw_add_plain_term(builder, store, subject, TW_ANYTHING);
    if (*tw_skip_space(builder) == ',')
        tw_fail_at(builder, builder->at, TKW_ERROR_TYPE,
                   "%.100s is not a relation, so it has no target; define it with TKW_RELATION",
                   store->type->name);
    expect(builder, ")", "\")\"");
    return term;
}

static uint8_t add_joined(tw_builder *builder, tw_edges edges, uint8_t source, uint8_t target)
{
    const uint8_t index = tw_add_term(builder, TW_JOINED, source, target);
    tw_term_at(builder, index)->edges = edges;
    return index;
}

/* What follows a relation. With no brackets, it asks whether $this has any pair. */
static uint8_t parse_joining(tw_builder *builder, tw_edges edges)
{
    if (tw_accept(builder, "+")) edges.reach = TW_CHAINED;
    if (!tw_accept(builder, "(")) return add_joined(builder, edges, TW_THIS, TW_ANYTHING);
    const uint8_t source = tw_take_end(builder);
    expect(builder, ",", "a comma and a target, as in Relation($this, $other)");
    const uint8_t target = tw_take_end(builder);
    expect(builder, ")", "\")\"");
    return add_joined(builder, edges, source, target);
}

/* A term with a reference, and then the field that it compares, if it has one. */
static uint8_t parse_reference(tw_builder *builder, tw_comparand *side, tkw_field *field)
{
    tw_reference reference;
    tw_edges edges;
    *side = (tw_comparand){0};
    if (!tw_take_reference(builder, &reference)) return TW_NO_TERM;
    const bool is_link = reference.path && strchr("(+", *tw_skip_space(builder)) && *builder->at;
    const bool joins = find_edges(builder, &reference, &edges) && (is_link || !reference.path);
    if (is_link && !joins && tw_find_field(builder, &reference, field))
        tw_fail_at(builder, reference.where, TKW_ERROR_TYPE,
                   "this field is not a link or a node; to compare it, put the brackets first, as "
                   "in Health($other).points");
    if (joins && (is_link || !reference.store)) return parse_joining(builder, edges);
    if (reference.store->pairs && reference.path)
        tw_fail_at(builder, reference.where, TKW_ERROR_TYPE,
                   "a relation's field belongs to a pair; write it as Likes($this, $other).amount");

    const uint8_t index =
        joins ? parse_joining(builder, edges) : parse_holding(builder, reference.store);
    if (!reference.path && *builder->at == '.') {
        builder->at++;
        if (!(reference.path = tw_take_word(builder, ".[]"))) tw_fail_expecting(builder, "a field");
    }
    if (!reference.path || tw_has_failed(builder) || !tw_find_field(builder, &reference, field))
        return index;

    /* The field is of one particular value, so no end can be left open. */
    tw_term *term = tw_term_at(builder, index);
    builder->compares_any |= joins && (builder->for_system || term->ends[0] == TW_ANYTHING ||
                                       term->ends[1] == TW_ANYTHING);
    for (int end = 0; end < (term->kind == TW_HAS ? 1 : 2); end++)
        if (term->ends[end] == TW_ANYTHING)
            term->ends[end] = tw_add_variable(builder, reference.where, (tw_variable){0});
    term->edges.reach = TW_SINGLE;
    *side = (tw_comparand){.store = reference.store,
                           .path = reference.path,
                           .ends = {term->ends[term->kind == TW_ABOVE],
                                    term->kind == TW_JOINED ? term->ends[1] : TW_ANYTHING}};
    return index;
}

/* Zero if no comparison comes next. */
static uint8_t take_comparison(tw_builder *builder)
{
    static const struct {
        const char *sign;
        uint8_t accepts;
    } signs[] = {{"==", TW_SAME},
                 {"!=", TW_LESS | TW_GREATER | TW_UNORDERED},
                 {"<=", TW_LESS | TW_SAME},
                 {">=", TW_GREATER | TW_SAME},
                 {"<", TW_LESS},
                 {">", TW_GREATER}};
    for (size_t i = 0; i < TW_LENGTH(signs); i++)
        if (tw_accept(builder, signs[i].sign)) return signs[i].accepts;
    if (*builder->at == '=')
        tw_fail_at(builder, builder->at, TKW_ERROR_DATA, "to ask whether two are equal, write ==");
    return 0;
}

/* Every number is of one family. TKW_KIND_UNKNOWN for what cannot be compared. */
static tkw_kind family_of(const tkw_field *field)
{
    if (field->kind == TKW_KIND_STRING) return TKW_KIND_STRING;
    if (field->kind > TKW_KIND_ENTITY || field->growable || field->size != tw_element_size(field))
        return TKW_KIND_UNKNOWN;
    return field->kind == TKW_KIND_ENTITY ? TKW_KIND_ENTITY : TKW_KIND_F64;
}

static void take_constant(tw_builder *builder, const tkw_field *field, tkw_number *number)
{
    static const tkw_constant truths[] = {{"false", 0}, {"true", 1}, {NULL, 0}};
    const char *where = tw_skip_space(builder);
    const tkw_constant *constants =
        field->meaning == TKW_MEANS_ENUM ? field->type->constants : NULL;
    if (field->kind == TKW_KIND_BOOL) constants = truths;
    tw_guess guess = {.written = constants ? tw_take_word(builder, "") : NULL};
    if (!guess.written || !constants) {
        tw_fail_expecting(builder, "a number or a field");
        return;
    }
    for (; constants->name && strcmp(constants->name, guess.written) != 0; constants++)
        tw_consider(&guess, constants->name);
    *number = tw_whole_number(constants->value);
    if (!constants->name)
        tw_fail_at(builder, where, TKW_ERROR_NAME, "%.100s cannot be \"%.100s\"; %s", field->name,
                   guess.written, tw_advice(&guess, "use one of its constants"));
}

/* A time is written in seconds. A float is compared with the float that the digits would make. */
static tkw_number fit_number(const tkw_field *field, tkw_number number)
{
    const double real = tkw_number_to_double(number);
    if (field->meaning == TKW_MEANS_TIME) return tw_whole_number(tkw_seconds(real));
    const bool rounds = field->kind == TKW_KIND_F32 && real < 3e38 && real > -3e38;
    return rounds ? (tkw_number){.is_real = true, .real = (double)(float)real} : number;
}

static void parse_value(tw_builder *builder, const tkw_field *field, tw_comparand *value)
{
    *value = (tw_comparand){.kind = family_of(field), .ends = {TW_ANYTHING, TW_ANYTHING}};
    if (value->kind == TKW_KIND_ENTITY) {
        if (!tw_accept_word(builder, "0")) value->ends[0] = take_subject(builder);
    } else if (value->kind == TKW_KIND_STRING) {
        if (!(value->text = tw_take_word(builder, "")))
            tw_fail_expecting(builder, "a text in quotes");
    } else if (tw_take_number(builder, &value->number)) {
        value->number = fit_number(field, value->number);
    } else {
        take_constant(builder, field, &value->number);
    }
}

static uint8_t parse_comparison(tw_builder *builder, const char *where, uint8_t holding,
                                const tw_comparand *left, const tkw_field *field)
{
    const uint8_t both = tw_wrap_term(builder, TW_ALL_OF, holding),
                  accepts = take_comparison(builder);
    const bool orders = (accepts & (TW_LESS | TW_GREATER)) && !(accepts & TW_UNORDERED);
    if (!accepts) tw_fail_expecting(builder, "a comparison, such as < 10");
    if (!family_of(field) || (orders && family_of(field) == TKW_KIND_ENTITY))
        tw_fail_at(builder, where, TKW_ERROR_TYPE,
                   "only one number, a text or, with == and !=, an entity can be compared");
    tw_comparand right = {0};
    if (tw_sees_field(builder)) {
        tkw_field other = {0};
        where = builder->at;
        tw_put_inside(builder, both, parse_reference(builder, &right, &other));
        if (!right.store || family_of(&other) != family_of(field))
            tw_fail_at(builder, where, TKW_ERROR_TYPE, "this is not a field of the same kind");
    } else if (!tw_has_failed(builder)) {
        parse_value(builder, field, &right);
    }
    const uint8_t index = tw_add_term(builder, TW_COMPARES, TW_ANYTHING, TW_ANYTHING);
    tw_term *term = tw_term_at(builder, index);
    term->sides[0] = *left;
    term->sides[1] = right;
    term->accepts = accepts;
    builder->search->compares = true;
    tw_put_inside(builder, both, index);
    return both;
}

static uint8_t parse_equality(tw_builder *builder)
{
    const uint8_t left = take_subject(builder);
    const bool equal = tw_accept(builder, "==");
    if (!equal) expect(builder, "!=", "== or != after a variable");
    const uint8_t term = tw_add_term(builder, TW_EQUALS, left, take_subject(builder));
    return equal ? term : tw_wrap_term(builder, TW_NOT, term);
}

/* `(Relation, target)`, after its bracket. */
static uint8_t parse_short_pair(tw_builder *builder)
{
    tw_edges edges = take_edges(builder);
    if (tw_accept(builder, "+")) edges.reach = TW_CHAINED;
    expect(builder, ",", "a comma and a target, as in (Relation, $other); group terms with { }");
    const uint8_t term = add_joined(builder, edges, TW_THIS, tw_take_end(builder));
    expect(builder, ")", "\")\"");
    return term;
}

static uint8_t parse_simple(tw_builder *builder)
{
    const char *where = tw_skip_space(builder);
    if (*where == '$') return parse_equality(builder);
    if (tw_accept(builder, "(")) return parse_short_pair(builder);
    if (tw_accept(builder, "@")) {
        tw_store *group = tw_take_group(builder);
        return group ? parse_holding(builder, group) : TW_NO_TERM;
    }
    tw_comparand side;
    tkw_field field;
    builder->compares_any = false;
    uint8_t term = parse_reference(builder, &side, &field);
    if (side.store) term = parse_comparison(builder, where, term, &side, &field);
    return builder->compares_any ? tw_hide_wildcards(builder, term) : term;
}

static uint8_t parse_unit(tw_builder *builder)
{
    const char *where = tw_skip_space(builder);
    if (*where != '!' && *where != '{') return parse_simple(builder);
    if (builder->depth == TW_DEEPEST_SCOPE) {
        tw_fail_at(builder, where, TKW_ERROR_LIMIT, "! and { are nested more than %d deep",
                   TW_DEEPEST_SCOPE);
        return TW_NO_TERM;
    }
    builder->at++;
    builder->depth++;
    const uint8_t term =
        *where == '!' ? tw_wrap_term(builder, TW_NOT, parse_unit(builder)) : parse_terms(builder);
    if (*where == '{') expect(builder, "}", "a comma or \"}\"");
    builder->depth--;
    return term;
}

static uint8_t parse_alternatives(tw_builder *builder)
{
    const uint8_t first = parse_unit(builder);
    if (!tw_accept(builder, "||")) return first;
    const uint8_t any = tw_wrap_term(builder, TW_ANY_OF, tw_hide_wildcards(builder, first));
    do
        tw_put_inside(builder, any, tw_hide_wildcards(builder, parse_unit(builder)));
    while (tw_accept(builder, "||"));
    return any;
}

static uint8_t parse_term(tw_builder *builder)
{
    const char *where = tw_skip_space(builder);
    if (!tw_accept(builder, "?")) return parse_alternatives(builder);
    if (builder->depth)
        tw_fail_at(builder, where, TKW_ERROR_ARGUMENT, "? cannot be inside ! or { }; move it out");
    return tw_wrap_term(builder, TW_OPTIONAL, parse_alternatives(builder));
}

/* A comma may follow the last. */
static uint8_t parse_terms(tw_builder *builder)
{
    const uint8_t all = tw_add_term(builder, TW_ALL_OF, TW_ANYTHING, TW_ANYTHING);
    do
        tw_put_inside(builder, all, parse_term(builder));
    while (tw_accept(builder, ",") && !strchr("}", *tw_skip_space(builder)));
    return all;
}

void tw_parse(tw_builder *builder)
{
    tw_put_inside(builder, 0, parse_terms(builder));
    if (*tw_skip_space(builder)) tw_fail_expecting(builder, "a comma between terms");
}
