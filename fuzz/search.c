/* Compiles any text as a search. One that is accepted is solved in a small world: by a count, by a
 * loop, by a loop that changes the world, and in systems. */
#include <string.h>

#include "search/search.h"
#include "support/fuzz.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): a fuzz target is one file */
#include "support/pairing.c"

/* Each variable can multiply the work by the number of entities. */
enum { ENTITIES = 4, MOST_VARIABLES_TO_SOLVE = 6 };

typedef enum { SHUT, OPEN } State;
TKW_DESCRIBE_ENUM(State, SHUT, OPEN);

typedef struct {
    State state;
    bool locked;
    float width;
    tkw_time delay;
    tkw_string label;
    int16_t hinges[2];
    tkw_entity keeper;
} Door;

TKW_COMPONENT(Door, TKW_FIELDS(Door, TKW_ENUM(state, State), locked, width, TKW_TIME(delay),
                               TKW_STRING(label), hinges, TKW_LINK(keeper, CLEAR)));
TKW_TAG(Ship);

static void ignore(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static tkw_world *make_world(tkw_entity all[ENTITIES])
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.log = ignore, .threads = 1});
    FUZZ_CHECK(world && register_relations(world, false));
    for (int i = 0; i < ENTITIES; i++)
        all[i] = tkw_spawn(world);
    for (int i = 0; i < 3 * RELATIONS; i++)
        put_amount(world, all[i % 3], relation_at(i / 3), all[(i + i / 5) % ENTITIES], i);
    tkw_set(world, all[0], Door, {OPEN, true, 0.5F, TKW_SECOND, {.text = "exit"}, {1, -2}, all[1]});
    tkw_add(world, all[1], Door);
    tkw_add(world, all[1], Ship);
    tkw_add(world, all[2], Ship);
    tkw_add_type(world, all[2], tkw_group(world, "scouts"));
    tkw_set_name(world, all[0], "Ada");
    tkw_set_role(world, all[1], "turret");
    tkw_attach(world, all[1], all[0]);
    tkw_attach(world, all[2], all[1]);
    tkw_set_owner(world, all[1], all[2]);
    tkw_enable(world, all[3], false);
    return world;
}

/* Each solution that it yields has only live entities. */
static size_t loop_over(tkw_world *world, tkw_search *search, tkw_entity victim)
{
    const char *names[TKW_MAX_VARIABLES];
    const size_t width = tkw_search_variables(search, names, TKW_MAX_VARIABLES);
    size_t count = 0;
    for (tkw_iter iter = tkw_search_iterate(search); tkw_next(&iter); count++) {
        for (size_t i = 0; i < width; i++) {
            const tkw_entity entity = tkw_variable(&iter, names[i]);
            FUZZ_CHECK(!entity.index || tkw_alive(world, entity));
        }
        if (!count && victim.index) tkw_destroy(world, victim);
    }
    return count;
}

static void check_each(tkw_ctx *ctx, tkw_entity entity)
{
    FUZZ_CHECK(tkw_alive(ctx->world, entity));
}

static void check_batch(tkw_batch *batch)
{
    FUZZ_CHECK(batch->count > 0 && batch->count <= ENTITIES);
}

static void solve(tkw_world *world, tkw_search *search, const char *text, tkw_entity victim)
{
    const uint64_t hash = tkw_hash(world);
    FUZZ_CHECK(loop_over(world, search, (tkw_entity){0, 0}) == tkw_search_count(search));
    FUZZ_CHECK(tkw_hash(world) == hash);
    tkw_system_add(world, &(tkw_system_desc){.search = text, .each = check_each});
    tkw_system_add(world, &(tkw_system_desc){.search = text, .batch = check_batch});
    tkw_system_add(world, &(tkw_system_desc){.search = text, .inserted = check_each});
    FUZZ_CHECK(tkw_step(world, 1) == TKW_OK);
    loop_over(world, search, victim);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    FUZZ_CHECK(text);
    if (size) memcpy(text, data, size);
    tkw_entity all[ENTITIES];
    tkw_world *world = make_world(all);
    tkw_error error;
    tkw_search *search = tkw_search_new(world, text, &error);
    FUZZ_CHECK(!search == (error.status != TKW_OK) && !search == (*error.message != 0));
    FUZZ_CHECK(error.column >= 0 && (size_t)error.column <= size + 1);
    if (search && search->variable_count <= MOST_VARIABLES_TO_SOLVE)
        solve(world, search, text, all[size % ENTITIES]);
    free(text);
    tkw_world_free(world);
    tkw_search_free(search);
    return 0;
}
