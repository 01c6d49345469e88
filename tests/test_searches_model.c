/* Random searches in random worlds, against trying every choice of entities for the variables. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/pairing.h"
#include "support/saving.h"

enum { CAST = 5, WORLDS = 150, SEARCHES = 30, MOST_NODES = 200, MOST_ROWS = 8000 };

/* What an end of a term can be: a variable, the one `*`, `_`, or one of the cast by name. */
enum { THIS, NAMED_VARIABLES = 4, STAR = NAMED_VARIABLES, VARIABLES, ANY = VARIABLES, NAMED };

/* A variable's value is a place in the cast, or this. */
enum { NOBODY = CAST };

typedef struct {
    tkw_entity target;
} Aim;

TKW_COMPONENT(Aim, TKW_FIELDS(Aim, TKW_LINK(target, CLEAR)));

enum { LIKES, ALLIED, WITHIN, DOCKED, CHILD_OF, OWNED_BY, AIM, EDGE_KINDS };
enum { HEALTH, ENEMY, FROZEN, SCOUTS, TYPE_KINDS };

static const char *const edge_names[] = {"Likes",   "Allied",  "Within",    "Docked",
                                         "ChildOf", "OwnedBy", "Aim.target"};
static const char *const type_names[] = {"Health", "Enemy", "Frozen", "@scouts"};
static const char *const end_names[] = {"$this", "$a", "$b", "$c", "*", "_",
                                        "A",     "B",  "C",  "D",  "E"};
static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};

static tkw_entity cast[CAST];
static uint32_t dice;

static int roll(int sides)
{
    return (int)(scramble(dice++) % (uint32_t)sides);
}

static int place_of(tkw_entity entity)
{
    int at = 0;
    while (at < CAST && !tkw_same(cast[at], entity))
        at++;
    return at;
}

/* ---- The world ---- */

static const tkw_type *type_of(int kind)
{
    const tkw_type *const types[] = {TKW_TYPE_OF(Health), TKW_TYPE_OF(Enemy), TKW_TYPE_OF(Frozen)};
    return kind == SCOUTS ? tkw_group(world, "scouts") : types[kind];
}

static const tkw_type *relation_of(int kind)
{
    const tkw_type *const relations[] = {TKW_TYPE_OF(Likes), TKW_TYPE_OF(Allied),
                                         TKW_TYPE_OF(Within), TKW_TYPE_OF(Docked)};
    return relations[kind];
}

static void change_something(void)
{
    const tkw_entity one = cast[roll(CAST)], other = cast[roll(CAST)];
    switch (roll(16)) {
    case 0: tkw_set(world, one, Health, {roll(3)}); break;
    case 1:
    case 2:
    case 3: tkw_add_type(world, one, type_of(1 + roll(TYPE_KINDS - 1))); break;
    case 4: tkw_remove_type(world, one, type_of(roll(TYPE_KINDS))); break;
    case 5: tkw_attach(world, one, other); break;
    case 6: tkw_set_owner(world, one, other); break;
    case 7: tkw_set(world, one, Aim, {other}); break;
    case 8: tkw_enable(world, one, roll(2)); break;
    case 9: tkw_remove_type(world, one, relation_of(roll(CHILD_OF))); break;
    default: put_amount(world, one, relation_of(roll(6) % CHILD_OF), other, roll(3));
    }
    log_clear(); /* a cycle of parents is rightly refused */
}

static void make_world(void)
{
    reopen_world();
    assert_true(register_relations(world, false));
    assert_ok(tkw_register(world, Aim));
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        assert_ok(tkw_register_type(world, type_of(kind)));
    for (int i = 0; i < CAST; i++) {
        cast[i] = tkw_spawn(world);
        assert_ok(tkw_set_name(world, cast[i], end_names[NAMED + i]));
        if (roll(4)) assert_ok(tkw_set(world, cast[i], Health, {roll(3)}));
    }
    for (int left = 10 + roll(60); left; left--)
        change_something();
    assert_ok(tkw_history_keep(world, 8));
}

/* The world as the other calls give it. Nothing is true of NOBODY. */
static struct {
    bool may_bind[CAST + 1], alive[CAST + 1], has[TYPE_KINDS][CAST + 1];
    int points[CAST + 1], amounts[CAST + 1][CAST + 1];
    int targets[EDGE_KINDS][CAST + 1][CAST], degree[EDGE_KINDS][CAST + 1]; /* oldest first */
} facts;

static void note_edge(int kind, int source, tkw_entity target)
{
    if (tkw_alive(world, target))
        facts.targets[kind][source][facts.degree[kind][source]++] = place_of(target);
}

static void read_entity(int at)
{
    const tkw_entity entity = cast[at];
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        facts.has[kind][at] = tkw_has_type(world, entity, type_of(kind));
    if (facts.has[HEALTH][at]) facts.points[at] = tkw_peek(world, entity, Health)->points;
    for (int kind = 0; kind < CHILD_OF; kind++)
        for (tkw_iter iter = tkw_targets_type(world, entity, relation_of(kind)); tkw_next(&iter);)
            note_edge(kind, at, iter.entity);
    note_edge(CHILD_OF, at, tkw_parent(world, entity));
    note_edge(OWNED_BY, at, tkw_owner(world, entity));
    if (tkw_has(world, entity, Aim)) note_edge(AIM, at, tkw_peek(world, entity, Aim)->target);
    for (int other = 0; other < CAST; other++)
        facts.amounts[at][other] = amount_between(world, entity, TKW_TYPE_OF(Likes), cast[other]);
}

static void read_world(bool disabled_too)
{
    memset(&facts, 0, sizeof facts);
    for (int at = 0; at < CAST; at++) {
        if (!tkw_alive(world, cast[at])) continue;
        facts.alive[at] = true;
        facts.may_bind[at] = disabled_too || tkw_enabled(world, cast[at]);
        read_entity(at);
    }
}

/* Lists those that edges lead to, nearest first, and returns how many. */
static int reach(int kind, int from, bool chains, int found[CAST])
{
    int count = 0;
    unsigned listed = 0;
    for (int next = 0;; from = found[next++]) {
        for (int i = 0; i < facts.degree[kind][from]; i++) {
            const int target = facts.targets[kind][from][i];
            if (!(listed >> target & 1)) found[count++] = target;
            listed |= 1U << target;
        }
        if (!chains || next == count) return count;
    }
}

static bool leads(int kind, int from, int to, bool chains)
{
    int found[CAST];
    for (int i = reach(kind, from, chains, found); i-- > 0;)
        if (found[i] == to) return true;
    return false;
}

/* ---- Random terms, and their text ---- */

typedef enum { HAS, PAIR, ABOVE, EQUAL, UNEQUAL, POINTS, RIVALS, AMOUNT, NOT, OR, ALL, MAYBE } form;

typedef struct node {
    form form;
    int type, edges, ends[2], sign, number;
    bool flag; /* a chain, or self|up */
    struct node *inside[4];
    int count;
    unsigned variables, declared; /* all that it has, and those that are not a negation's own */
} node;

static node nodes[MOST_NODES], *root;
static int node_count;
static char text[TKW_MAX_SEARCH_TEXT];
static bool cascades;

static void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start across files */
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
}

static int some_end(bool may_be_open, bool at_top)
{
    if (may_be_open && roll(5) == 0) return at_top && !strchr(text, '*') && roll(2) ? STAR : ANY;
    return roll(7) ? roll(1 + roll(NAMED_VARIABLES)) : NAMED + roll(CAST);
}

static void say_way_up(node *term, bool at_top)
{
    const bool cascade = at_top && !cascades && term->ends[0] == THIS && roll(2);
    if (cascade) term->edges = CHILD_OF;
    cascades |= cascade;
    if (roll(2) || term->ends[1] >= NAMED_VARIABLES) term->ends[1] = ANY;
    say("%s(%s|%s%s %s %s)", type_names[term->type], end_names[term->ends[0]],
        term->flag ? "self|" : "", cascade ? "cascade" : "up",
        term->edges == CHILD_OF ? "" : edge_names[term->edges],
        term->ends[1] == ANY ? "" : end_names[term->ends[1]]);
}

static void say_simple(node *term, bool at_top)
{
    const char *one = end_names[term->ends[0]], *other = end_names[term->ends[1]];
    const char *sign = signs[term->sign], *plus = term->flag ? "+" : "";
    switch (term->form) {
    case HAS: say(term->ends[0] == THIS ? "%s" : "%s(%s)", type_names[term->type], one); break;
    case PAIR:
        if (term->ends[0] == THIS && roll(2))
            say("(%s%s, %s)", edge_names[term->edges], plus, other);
        else
            say("%s%s(%s, %s)", edge_names[term->edges], plus, one, other);
        break;
    case ABOVE: say_way_up(term, at_top); break;
    case POINTS: say("Health(%s).points %s %d", one, sign, term->number); break;
    case RIVALS: say("Health(%s).points %s Health(%s).points", one, sign, other); break;
    case AMOUNT: say("Likes(%s, %s).amount %s %d", one, other, sign, term->number); break;
    default: say("%s %s %s", one, signs[term->form == UNEQUAL], other);
    }
}

static void make_simple(node *term, bool at_top)
{
    static const form forms[] = {HAS,   HAS,   HAS,     PAIR,   PAIR,   PAIR,  PAIR,
                                 ABOVE, EQUAL, UNEQUAL, POINTS, RIVALS, AMOUNT};
    term->form = forms[roll(LENGTH(forms))];
    term->type = roll(TYPE_KINDS);
    term->edges = roll(EDGE_KINDS);
    term->sign = roll(LENGTH(signs));
    term->number = roll(3);
    term->flag = roll(3) == 0;
    const bool joins = term->form == PAIR || term->form == AMOUNT;
    term->ends[0] = some_end(joins, at_top);
    term->ends[1] = some_end(joins && term->ends[0] != STAR && term->ends[0] != ANY, at_top);
    if (term->form == PAIR && term->ends[0] == ANY && roll(4) == 0) term->ends[1] = ANY;
    if (term->form == HAS || term->form == POINTS) term->ends[1] = ANY;
    if (term->form == EQUAL || term->form == UNEQUAL) term->ends[0] %= NAMED_VARIABLES;
    say_simple(term, at_top);
    for (int end = 0; end < 2; end++)
        if (term->ends[end] < VARIABLES) term->variables |= 1U << term->ends[end];
    term->declared = term->variables;
}

static node *make_term(form shape, int depth, bool at_top);

static form some_shape(int depth)
{
    return depth < 3 && roll(3) == 0 ? (form)(NOT + roll(3)) : HAS;
}

static void fill(node *term, int depth, bool at_top)
{
    const int count = term->form == NOT || term->form == MAYBE ? 1 : 2 + roll(2);
    while (term->count < count) {
        if (term->count) say(term->form == OR ? " || " : ", ");
        form shape = some_shape(depth);
        if (shape == OR && (term->form == OR || term->form == NOT)) shape = ALL;
        if (!depth && roll(5) == 0) shape = MAYBE;
        node *inner = make_term(shape, depth + 1, at_top && term->form >= ALL);
        term->inside[term->count++] = inner;
        term->variables |= inner->variables;
        if (term->form != NOT || inner->form == EQUAL) term->declared |= inner->declared;
    }
}

/* HAS stands for any simple term. */
static node *make_term(form shape, int depth, bool at_top)
{
    node *term = &nodes[node_count++];
    *term = (node){.form = shape};
    if (shape == HAS) return make_simple(term, at_top), term;
    if (shape == NOT || shape == MAYBE) say(shape == NOT ? "!" : "?");
    if (shape == ALL && depth) say("{");
    fill(term, depth, at_top);
    if (shape == ALL && depth) say("}");
    return term;
}

/* ---- What a search means ---- */

typedef struct {
    unsigned char values[VARIABLES];
} row;

typedef struct {
    row at[MOST_ROWS];
    size_t count;
} rows;

static int value_at(const row *choice, int end)
{
    if (end < VARIABLES) return choice->values[end];
    return end >= NAMED && facts.alive[end - NAMED] ? end - NAMED : NOBODY;
}

static bool compares(int sign, int a, int b)
{
    return (bool[]){a == b, a != b, (a < b), a <= b, (a > b), a >= b}[sign];
}

/* `_` is any entity. The one whose pair is compared must also be one that a variable could be. */
static bool fits(const node *term, const row *choice, int end, int entity)
{
    if (term->ends[end] != ANY) return value_at(choice, term->ends[end]) == entity;
    return term->form == PAIR || facts.may_bind[entity];
}

static bool has_pair(const node *term, const row *choice)
{
    const bool plain = term->form == PAIR;
    const bool chains = plain && (term->flag || term->edges == WITHIN);
    for (int from = 0; from < CAST; from++)
        for (int to = 0; to < CAST && fits(term, choice, 0, from); to++)
            if (fits(term, choice, 1, to) && leads(plain ? term->edges : LIKES, from, to, chains) &&
                (plain || compares(term->sign, facts.amounts[from][to], term->number)))
                return true;
    return false;
}

static int holder_above(const node *term, int from)
{
    if (term->flag && facts.has[term->type][from]) return from;
    int found[CAST];
    for (int i = 0, count = reach(term->edges, from, true, found); i < count; i++)
        if (facts.has[term->type][found[i]]) return found[i];
    return NOBODY;
}

static bool holds(const node *term, const row *choice, unsigned scope);

/* Whether it holds for some values of the `open` variables. */
static bool can_hold(const node *term, row choice, unsigned scope, unsigned open)
{
    if (!open) return holds(term, &choice, scope);
    const int variable = __builtin_ctz(open);
    for (int at = 0; at < CAST; at++) {
        choice.values[variable] = (unsigned char)at;
        if (facts.may_bind[at] && can_hold(term, choice, scope, open & (open - 1))) return true;
    }
    return false;
}

static bool holds(const node *term, const row *choice, unsigned scope)
{
    const int one = value_at(choice, term->ends[0]), other = value_at(choice, term->ends[1]);
    const node *first = term->inside[0];
    switch (term->form) {
    case HAS: return facts.has[term->type][one];
    case PAIR:
    case AMOUNT: return has_pair(term, choice);
    case ABOVE:
        return holder_above(term, one) != NOBODY &&
               (term->ends[1] == ANY || holder_above(term, one) == other);
    case EQUAL: return one == other;
    case UNEQUAL: return one != other;
    case POINTS:
        return facts.has[HEALTH][one] && compares(term->sign, facts.points[one], term->number);
    case RIVALS:
        return facts.has[HEALTH][one] && facts.has[HEALTH][other] &&
               compares(term->sign, facts.points[one], facts.points[other]);
    case NOT: return !can_hold(first, *choice, scope | first->declared, first->declared & ~scope);
    default: break;
    }
    for (int i = 0; i < term->count; i++)
        if (holds(term->inside[i], choice, scope) == (term->form == OR)) return term->form == OR;
    return term->form != OR;
}

/* The search's terms with no braces around them, and the optional variables that each brings. */
static struct {
    const node *terms[MOST_NODES];
    unsigned brings[MOST_NODES], scope, known, optional;
    int count;
} top;

static void list_terms(const node *term)
{
    for (int i = 0; term->form == ALL && i < term->count; i++)
        list_terms(term->inside[i]);
    if (term->form == ALL) return;
    for (int end = 0; term->form == RIVALS && end < 2; end++) {
        const int subject = term->ends[end];
        node *has = &nodes[node_count++];
        *has = (node){HAS, HEALTH, .ends = {subject, ANY},
                      .variables = subject < VARIABLES ? 1U << subject : 0};
        list_terms(has);
    }
    const bool negates = term->form == NOT || term->form == UNEQUAL;
    const unsigned own = term->variables & top.scope;
    const bool brings = !negates && (term->form == MAYBE || own & top.optional);
    top.optional |= top.brings[top.count] = brings ? own & ~top.known : 0;
    top.terms[top.count++] = term;
    if (!negates) top.known |= own;
}

/* With `found_before`, an optional term that found nothing is not tried again. */
static bool is_solution(const row *choice, bool found_before)
{
    unsigned absent = 0;
    for (int i = 0; i < VARIABLES; i++) {
        if (!(top.scope >> i & 1)) continue;
        if (choice->values[i] != NOBODY && !facts.may_bind[choice->values[i]]) return false;
        absent |= (unsigned)(choice->values[i] == NOBODY) << i;
    }
    bool sound = !(absent & ~top.optional);
    for (int i = 0; i < top.count && sound; i++) {
        const node *term = top.terms[i];
        const unsigned brings = top.brings[i];
        if (term->variables & absent & ~brings)
            sound = !(brings & ~absent);
        else if (brings & absent)
            sound = term->form == MAYBE && !(brings & ~absent) &&
                    (found_before || !can_hold(term, *choice, top.scope, brings));
        else
            sound = (term->form == MAYBE && !brings) || holds(term, choice, top.scope);
    }
    return sound;
}

static void add_solutions(rows *found, row choice, unsigned open)
{
    if (!open) {
        if (!is_solution(&choice, false)) return;
        choice.values[STAR] = NOBODY;
        found->at[found->count++] = choice;
        return;
    }
    const int variable = __builtin_ctz(open);
    for (int at = 0; at < CAST + (int)(top.optional >> variable & 1); at++) {
        choice.values[variable] = (unsigned char)at;
        add_solutions(found, choice, open & (open - 1));
    }
}

static rows expected, actual, again;

/* A system's search always has $this. */
static void solve_by_force(bool in_system)
{
    memset(&top, 0, sizeof top);
    top.known = 1U << THIS;
    top.scope = root->declared | ((root->variables | in_system) & 1U << THIS);
    list_terms(root);
    row none;
    memset(&none, NOBODY, sizeof none);
    expected.count = 0;
    add_solutions(&expected, none, top.scope);
}

/* ---- Comparing the two ---- */

static row row_of(const tkw_iter *iter)
{
    row found;
    memset(&found, NOBODY, sizeof found);
    for (int i = 0; i < NAMED_VARIABLES; i++)
        if (top.scope >> i & 1)
            found.values[i] = (unsigned char)place_of(tkw_variable(iter, end_names[i]));
    return found;
}

static void collect(tkw_search *search, rows *found)
{
    found->count = 0;
    for (tkw_iter iter = tkw_search_iterate(search); tkw_next(&iter);)
        found->at[found->count++] = row_of(&iter);
    assert_int_equal(tkw_search_count(search), found->count);
}

static int order_rows(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(row));
}

static void assert_same_rows(const rows *a, const rows *b, const char *when)
{
    if (a->count != b->count || memcmp(a->at, b->at, a->count * sizeof(row)) != 0)
        fail_msg("%s, %s has %zu solutions in place of %zu, or others", when, text, a->count,
                 b->count);
}

static void assert_as_expected(rows *found, const char *when)
{
    qsort(found->at, found->count, sizeof(row), order_rows);
    qsort(expected.at, expected.count, sizeof(row), order_rows);
    assert_same_rows(found, &expected, when);
}

static void check_order(int grouped)
{
    unsigned passed = 0;
    for (size_t i = 1; i < actual.count; i++) {
        const unsigned char *last = actual.at[i - 1].values, *own = actual.at[i].values;
        if (grouped >= 0 && own[grouped] != last[grouped]) {
            passed |= 1U << last[grouped];
            assert_false(passed >> own[grouped] & 1);
        }
        if (grouped < 0 && cascades) assert_false(leads(CHILD_OF, last[THIS], own[THIS], true));
    }
}

static void check_binding(tkw_search *search, int variable)
{
    const int at = roll(CAST);
    if (variable < 0 || !facts.may_bind[at]) return;
    size_t kept = 0;
    for (size_t i = 0; i < expected.count; i++)
        if (expected.at[i].values[variable] == at) expected.at[kept++] = expected.at[i];
    expected.count = kept;
    assert_ok(tkw_search_bind(search, end_names[variable], cast[at]));
    collect(search, &again);
    assert_as_expected(&again, "with a binding");
    assert_ok(tkw_search_bind(search, end_names[variable], NO_ENTITY));
}

static bool was_found(row choice)
{
    size_t at = 0;
    while (at < actual.count && order_rows(&actual.at[at], &choice) != 0)
        at++;
    return at < actual.count;
}

/* It leaves the world changed. A search of $this alone may be run as a query, whose loop can also
 * reach entities that have come to match. */
static void check_changing_loop(tkw_search *search, bool disabled_too)
{
    tkw_iter iter = tkw_search_iterate(search);
    if (roll(4) == 0) assert_ok(tkw_destroy(world, cast[roll(CAST)]));
    for (int left = roll(4); left; left--)
        change_something();
    read_world(disabled_too);
    again.count = expected.count = 0;
    for (size_t i = 0; i < actual.count; i++)
        if (is_solution(&actual.at[i], true)) expected.at[expected.count++] = actual.at[i];
    while (tkw_next(&iter))
        if (top.scope != 1U << THIS || was_found(row_of(&iter)))
            again.at[again.count++] = row_of(&iter);
    assert_same_rows(&again, &expected, "in a loop that changes the world");
}

static int some_variable(void)
{
    const int variable = roll(NAMED_VARIABLES);
    return top.scope >> variable & 1 ? variable : -1;
}

/* False if the text is one that is rightly refused. */
static bool check_search(void)
{
    const bool disabled_too = roll(4) == 0;
    read_world(disabled_too);
    solve_by_force(false);
    const int grouped = roll(2) ? some_variable() : -1;
    const tkw_search_desc desc = {text, .group_by = grouped < 0 ? NULL : end_names[grouped],
                                  .disabled_too = disabled_too};
    tkw_error error;
    tkw_search *search = tkw_search_new_with(world, &desc, &error);
    if (!search && !strstr(error.message, "only one side")) fail_msg("%s: %s", text, error.message);
    if (!search) return false;
    collect(search, &actual);
    check_order(grouped);
    collect(search, &again);
    assert_as_expected(&again, "at first");
    check_binding(search, some_variable());

    const bool loads = roll(8) == 0;
    if (loads) save();
    if (!(top.scope >> STAR & 1)) check_changing_loop(search, disabled_too);
    run_steps(1);
    assert_ok(loads ? load() : tkw_rewind(world, 1));
    collect(search, &again);
    assert_same_rows(&again, &actual, "back at the same state");
    tkw_search_free(search);
    return true;
}

static void note_solution(tkw_ctx *ctx, tkw_entity entity)
{
    assert_same(ctx->solution->entity, entity);
    actual.at[actual.count++] = row_of(ctx->solution);
}

static void note_batch(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        seen.sum += 1 << 4 * place_of(tkw_batch_entity(batch, i));
}

static void check_systems(void)
{
    tkw_system_desc desc = {.search = text, .each = note_solution};
    const tkw_system each = tkw_system_add(world, &desc);
    if (!each.id) {
        assert_logged_once(TKW_ERROR_ARGUMENT, "nothing can match");
        return;
    }
    desc.each = NULL;
    desc.batch = note_batch;
    const tkw_system batch = cascades ? each : add_described_system(&desc);
    read_world(false);
    solve_by_force(true);
    seen.sum = 0;
    actual.count = 0;
    run_steps(1);
    assert_as_expected(&actual, "in a system");
    int64_t members = 0;
    for (size_t i = 0; i < expected.count; i++)
        members |= 1 << 4 * expected.at[i].values[THIS];
    assert_int_equal(seen.sum, cascades ? 0 : members);
    assert_ok(tkw_system_remove(world, each));
    if (!cascades) assert_ok(tkw_system_remove(world, batch));
}

TEST(searches_find_what_trying_every_choice_finds)
{
    int solved = 0;
    for (int i = 0; i < WORLDS * SEARCHES; i++) {
        if (i % SEARCHES == 0) make_world();
        node_count = 0;
        text[0] = 0;
        cascades = false;
        root = make_term(ALL, 0, true);
        if (!check_search()) continue;
        solved += actual.count > 0;
        if (!strchr(text, '*')) check_systems();
    }
    assert_true(solved > WORLDS * SEARCHES / 5);
}

static void inherit(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        numbers[i].value = -tkw_peek_up(batch->world, tkw_batch_entity(batch, i), Health)->points;
}

TEST(batches_on_threads_read_what_their_search_found_above)
{
    enum { COUNT = 6000 };
    open_world((tkw_world_desc){.threads = 3});
    const tkw_entity *all = spawn_numbered(COUNT, (tkw_types){0});
    assert_ok(tkw_set(world, all[2], Health, {7}));
    for (int i = 2; i < COUNT; i++)
        assert_ok(tkw_attach(world, all[i], all[i < 4 ? 0 : i % 2 + 2]));
    add_system(.search = "Health(up), ChildOf+($this, _)", .writes = TKW_TYPES(Number),
               .batch = inherit);
    run_steps(3);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(value_of(all[i], Number).value, i > 2 && i % 2 == 0 ? -7 : i);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
