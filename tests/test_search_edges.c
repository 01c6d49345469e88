/* Searches at their edges: optional variables, kinds of field, limits, systems, want of memory. */
#include <stdio.h>
#include <string.h>

#include "support/pairing.h"
#include "support/saving.h"
#include "support/walk.h"

typedef enum { SHUT, OPEN } State;
TKW_DESCRIBE_ENUM(State, SHUT, OPEN);

typedef struct {
    State state;
    bool locked;
    float width;
    uint64_t key;
    tkw_time delay;
    tkw_string label;
    int16_t hinges[2];
    tkw_entity keeper;
} Door;

TKW_COMPONENT(Door, TKW_FIELDS(Door, TKW_ENUM(state, State), locked, width, key, TKW_TIME(delay),
                               TKW_STRING(label), hinges, keeper));

/* A likes B and C. B is an enemy, and is within C. All have Health. */
static void set_stage(void)
{
    cast("ABC");
    assert_true(register_relations(world, false));
    for (const char *letter = "ABC"; *letter; letter++) {
        assert_ok(tkw_set_name(world, the(*letter), (char[]){*letter, 0}));
        assert_ok(tkw_add(world, the(*letter), Health));
    }
    assert_ok(tkw_add(world, the('B'), Enemy));
    assert_ok(tkw_set_pair(world, the('A'), Likes, the('B'), {1}));
    assert_ok(tkw_set_pair(world, the('A'), Likes, the('C'), {2}));
    assert_ok(tkw_add_pair(world, the('B'), Within, the('C')));
}

/* The letter of $this in each solution. */
static const char *finds(const char *text)
{
    tkw_search *search = tkw_search_new(world, text, NULL);
    assert_non_null(search);
    const char *letters = walk(tkw_search_iterate(search), 0, NULL);
    tkw_search_free(search);
    return letters;
}

#define assert_finds(text, expected) assert_string_equal(finds(text), expected)

TEST(a_negation_may_come_before_the_optional_term_that_binds_its_variable)
{
    set_stage();
    assert_finds("Health, ?Likes($this, $x), !Enemy($x)", "ABC");
    assert_finds("Health, !Enemy($x), ?Likes($this, $x)", "ABC");
}

TEST(a_term_that_is_passed_over_leaves_no_required_variable_open)
{
    set_stage();
    assert_finds("?Allied(A, $x), Likes($x, $this)", "ABC");
}

TEST(a_variable_that_is_bound_is_never_one_that_found_nothing)
{
    set_stage();
    tkw_search *search = tkw_search_new(world, "Health, ?Allied($this, $x), Likes($x, $y)", NULL);
    assert_ok(tkw_search_bind(search, "y", the('B')));
    assert_int_equal(tkw_search_count(search), 0);
    tkw_search_free(search);
}

TEST(comparing_any_pair_gives_one_solution_and_each_pair_gives_several)
{
    set_stage();
    assert_finds("Likes($this, _).amount > 0", "A");
    assert_finds("Likes($this, *).amount > 0", "AA");
    add_system(.search = "Likes($this, *).amount > 0", .each = note_each);
    run_steps(1);
    assert_trace(":A");
}

TEST(each_kind_of_field_is_compared)
{
    set_stage();
    assert_ok(
        tkw_set(world, the('A'), Door,
                {OPEN, true, 0.1F, UINT64_MAX - 1, MS(1500), {.text = "exit"}, {1, -2}, the('B')}));
    assert_ok(tkw_set(world, the('B'), Door, {.key = UINT64_MAX}));
    const char *const texts[] = {
        "Door.state == OPEN",   "Door.locked == true",
        "Door.width == 0.1",    "Door.key == 18446744073709551614",
        "Door.delay == 1.5",    "Door.label == \"exit\"",
        "Door.label > 'e'",     "Door.hinges[1] < -1",
        "Door.keeper == B",     "Door.key < Door(B).key",
        "Door.width > 1e-9999", "Door.locked != false, Door.delay < 1e9999"};
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (strcmp(finds(texts[i]), "A") != 0) fail_msg("%s", texts[i]);
}

TEST(zero_stands_for_no_entity_in_a_field)
{
    set_stage();
    assert_ok(tkw_set(world, the('A'), Door, {.keeper = the('C')}));
    assert_ok(tkw_add(world, the('B'), Door));
    assert_ok(tkw_set_name(world, the('C'), "0"));
    assert_finds("Door.keeper == 0", "B");
    assert_finds("Door.keeper != 0", "A");
    assert_finds("Door.keeper == '0'", "A");
    assert_ok(tkw_destroy(world, the('C')));
    assert_finds("Door.keeper == 0", "B");
}

static void assert_mistake(const char *text, tkw_status status, const char *words)
{
    tkw_error error;
    assert_null(tkw_search_new(world, text, &error));
    if (error.status != status || !strstr(error.message, words)) fail_msg("%s", error.message);
}

TEST(a_mistake_says_where_it_is_and_what_to_write)
{
    set_stage();
    assert_ok(tkw_register(world, Door));
    assert_mistake("", TKW_ERROR_DATA, "column 1: expected a term");
    assert_mistake("Enemy,\n Health.pionts < 1", TKW_ERROR_NAME, "line 2, column 2");
    assert_mistake("Health.pionts < 1", TKW_ERROR_NAME, "\"points\"");
    assert_mistake("Door.state == OPNE", TKW_ERROR_NAME, "\"OPEN\"");
    assert_mistake("Health.points = 1", TKW_ERROR_DATA, "write ==");
    assert_mistake("Health($this, $x)", TKW_ERROR_TYPE, "not a relation");
    assert_mistake("Enemy || Likes($this, $x)", TKW_ERROR_ARGUMENT, "$x");
    assert_mistake("Likes($this, Nobody)", TKW_ERROR_NAME, "column 14");
    assert_mistake("!!!!!!!!!Enemy", TKW_ERROR_LIMIT, "nested");
}

static const char *repeated(const char *word, int count)
{
    static char text[2 * TKW_MAX_SEARCH_TEXT];
    for (int i = 0, length = 0; i < count; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s", word);
    return text;
}

TEST(a_search_that_is_too_large_is_refused)
{
    set_stage();
    assert_mistake(repeated("Enemy,", 200), TKW_ERROR_LIMIT, "terms");
    assert_mistake(repeated("(Likes, *),", 32), TKW_ERROR_LIMIT, "variables");
    assert_mistake(repeated(" ", TKW_MAX_SEARCH_TEXT + 1), TKW_ERROR_LIMIT, "longer");
    assert_finds(repeated("Enemy,", 120), "B");
}

TEST(a_name_is_looked_up_for_each_run)
{
    set_stage();
    tkw_search *search = tkw_search_new(world, "Health, !Likes($this, B)", NULL);
    assert_walk(tkw_search_iterate(search), "BC");
    assert_ok(tkw_destroy(world, the('B')));
    assert_walk(tkw_search_iterate(search), "AC");
    assert_ok(tkw_set_name(world, the('C'), "B"));
    assert_walk(tkw_search_iterate(search), "C");
    tkw_search_free(search);
}

static void remove_own_system(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_system_remove(ctx->world, ctx->system));
    note("%c%c", name_of(entity), name_of(tkw_variable(ctx->solution, "x")));
}

TEST(a_system_may_remove_itself_in_the_middle_of_its_solutions)
{
    set_stage();
    add_system(.search = "Likes($this, $x)", .each = remove_own_system);
    run_steps(2);
    assert_trace("AB");
}

TEST(membership_follows_pairs_to_and_from_anything)
{
    set_stage();
    add_system(.search = "Likes(_, $this), !(Within, *)", .inserted = note_inserted,
               .removed = note_removed);
    run_steps(1);
    assert_trace("+C");
    assert_ok(tkw_destroy(world, the('C')));
    run_steps(1);
    assert_trace("-C +B");
    assert_ok(tkw_destroy(world, the('A')));
    assert_trace("-B");
}

/* A search that runs out of memory finds nothing, and says so. */
static bool run_scenario(size_t first, size_t count)
{
    reopen_world();
    set_stage();
    refuse_allocations(first, count);
    const tkw_search_desc desc = {"Likes($this, $x).amount > 0, !Within($x, C), ?Health(cascade)",
                                  {{.type = TKW_TYPE_OF(Health)}},
                                  .group_by = "x"};
    tkw_search *search = tkw_search_new_with(world, &desc, NULL);
    size_t found = search ? tkw_search_count(search) : 0;
    if (found) found += strlen(walk(tkw_search_iterate(search), 0, NULL));
    tkw_search_free(search);
    const bool refused = world_heap.refusals > 0;
    assert_int_equal(found == 2, !refused);
    if (refused) assert_logged_once(TKW_ERROR_MEMORY, "out of memory");
    return refused;
}

TEST(any_allocation_of_a_search_may_fail)
{
    assert_true(refuse_from_each_allocation(run_scenario, 1) > 15);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
