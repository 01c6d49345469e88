/* Searches: what each kind of term finds, and what a mistake is told. */
#include <string.h>

#include "support/walk.h"

typedef struct {
    int32_t amount;
} Likes;

TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION_TAG(Within, .transitive = true);

/* A likes B and C, and is allied with C. D likes A. D is within C, which is within B. */
static void set_stage(void)
{
    cast("ABCD");
    for (const char *letter = "ABCD"; *letter; letter++) {
        assert_ok(tkw_set_name(world, the(*letter), (char[]){*letter, 0}));
        assert_ok(tkw_set(world, the(*letter), Health, {10 * (*letter - 'A')}));
    }
    assert_ok(tkw_add(world, the('A'), Enemy));
    assert_ok(tkw_add(world, the('B'), Frozen));
    assert_ok(tkw_set_pair(world, the('A'), Likes, the('B'), {1}));
    assert_ok(tkw_set_pair(world, the('A'), Likes, the('C'), {2}));
    assert_ok(tkw_set_pair(world, the('D'), Likes, the('A'), {3}));
    assert_ok(tkw_add_pair(world, the('C'), Allied, the('A')));
    assert_ok(tkw_add_pair(world, the('D'), Within, the('C')));
    assert_ok(tkw_add_pair(world, the('C'), Within, the('B')));
}

/* Each solution as its variables' letters, with a dash for none. */
static const char *solutions(const char *text)
{
    tkw_search *search = tkw_search_new(world, text, NULL);
    assert_non_null(search);
    const char *names[8];
    const size_t count = tkw_search_variables(search, names, LENGTH(names));
    size_t found = 0;
    for (tkw_iter iter = tkw_search_iterate(search); tkw_next(&iter); found++) {
        char word[9] = "";
        for (size_t i = 0; i < count; i++) {
            const tkw_entity entity = tkw_variable(&iter, names[i]);
            word[i] = (char)(entity.index ? name_of(entity) : '-');
        }
        note("%s", word);
    }
    assert_int_equal(tkw_search_count(search), found);
    tkw_search_free(search);
    return trace_take();
}

#define assert_finds(text, expected) assert_string_equal(solutions(text), expected)

TEST(plain_terms_are_a_query)
{
    set_stage();
    assert_finds("Enemy", "A");
    assert_finds("Health, Enemy || Frozen, !Frozen", "A");
    assert_finds("Enemy, ?Frozen", "A");
}

TEST(pairs_are_joined_over_variables)
{
    set_stage();
    assert_finds("Enemy, Likes($this, $other)", "AB AC");
    assert_finds("Enemy, Likes($this, $other), !Allied($this, $other)", "AB");
    assert_finds("Likes($this, $a), Likes($a, $b), Frozen($b)", "DAB");
    assert_finds("(Likes, A)", "D");
    assert_finds("Enemy, (Likes, *)", "A A");
    assert_finds("Enemy, (Likes, _)", "A");
    assert_finds("Frozen, ?Likes($this, $other)", "B-");
    assert_finds("Likes($x, $this), Likes($x, $other), $this != $other, Frozen", "BAC");
}

TEST(chains_and_ancestors_are_followed)
{
    set_stage();
    assert_finds("Within(D, $this)", "C B");
    assert_finds("Likes+(D, $this), Frozen", "B");
    assert_finds("Frozen(up Within $holder), Likes", "DB");
    assert_ok(tkw_attach(world, the('B'), the('D')));
    assert_ok(tkw_attach(world, the('A'), the('B')));
    assert_finds("Health(cascade)", "B A");
    assert_finds("ChildOf($this, D)", "B");
}

TEST(fields_are_compared)
{
    set_stage();
    assert_finds("Health.points < 10", "A");
    assert_finds("Likes($this, $other).amount == 2", "AC");
    assert_finds("Likes($this, $other), Health.points > Health($other).points", "DA");
}

TEST(a_variable_can_be_bound_beforehand)
{
    set_stage();
    tkw_search *search = tkw_search_new(world, "Likes($this, $other)", NULL);
    assert_ok(tkw_search_bind(search, "other", the('A')));
    assert_walk(tkw_search_iterate(search), "D");
    assert_refused(tkw_search_bind(search, "othre", the('A')), TKW_ERROR_NAME, "\"other\"");
    tkw_search_free(search);
}

static void note_solution(tkw_ctx *ctx, tkw_entity entity)
{
    note("%c%c", name_of(entity), name_of(tkw_variable(ctx->solution, "other")));
}

TEST(a_system_takes_a_search)
{
    set_stage();
    add_system(.search = "Enemy, Likes($this, $other)", .each = note_solution);
    add_system(.search = "(Likes, *), !Enemy", .inserted = note_inserted);
    run_steps(1);
    assert_trace("+D AB AC");
    const tkw_system_desc refused = {.search = "(Likes, A)", .inserted = note_inserted};
    assert_int_equal(tkw_system_add(world, &refused).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "membership cannot follow");
}

TEST(a_mistake_gets_its_column_and_the_nearest_name)
{
    set_stage();
    tkw_error error;
    assert_null(tkw_search_new(world, "Enemy, Helth", &error));
    assert_status(error.status, TKW_ERROR_NAME);
    assert_int_equal(error.column, 8);
    assert_non_null(strstr(error.message, "\"Health\""));
}

TEST(it_lists_the_values_that_its_terms_name)
{
    set_stage();
    assert_ok(tkw_register(world, Position));
    tkw_search *search = tkw_search_new(
        world, "Enemy, Health, Likes($this, *).amount > 1, Health.points < 5, !Position, Health(D)",
        NULL);
    tkw_search_value values[4];
    assert_int_equal(tkw_search_values(search, NULL, values, LENGTH(values)), 3);
    assert_string_equal(values[0].type->name, "Health");
    assert_string_equal(values[0].source.variable, "this");
    assert_int_equal(values[0].source.entity.index, 0);
    assert_string_equal(values[2].source.path, "D");

    tkw_iter iter = tkw_search_iterate(search);
    assert_true(tkw_next(&iter));
    tkw_search_values(search, &iter, values, LENGTH(values));
    assert_int_equal(name_of(values[1].source.entity), 'A');
    assert_int_equal(name_of(values[1].target.entity), 'C');
    assert_int_equal(name_of(values[2].source.entity), 'D');
    tkw_search_free(search);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
