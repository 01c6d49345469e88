#include "support/walk.h"

#include <string.h>

enum { LETTERS = 26 };

TKW_TAG(InABatch);

static tkw_entity players[LETTERS];
static void (*batch_body)(tkw_world *batch_world);

void cast(const char *letters)
{
    memset(players, 0, sizeof players);
    for (; *letters; letters++)
        players[*letters - 'A'] = named(*letters, tkw_spawn(world));
}

tkw_entity the(char letter)
{
    return players[letter - 'A'];
}

const char *walk(tkw_iter iter, char at, void (*meddle)(void))
{
    char letters[2 * LETTERS] = "";
    for (size_t count = 0; count + 1 < sizeof letters && tkw_next(&iter); count++) {
        letters[count] = name_of(iter.entity);
        if (meddle && letters[count] == at) meddle();
    }
    static char result[sizeof letters];
    return memcpy(result, letters, sizeof result);
}

const char *survivors(void)
{
    static char letters[LETTERS + 1];
    size_t count = 0;
    for (int i = 0; i < LETTERS; i++)
        if (tkw_alive(world, players[i])) letters[count++] = (char)('A' + i);
    letters[count] = '\0';
    return letters;
}

static void run_batch_body(tkw_batch *batch)
{
    batch_body(batch->world);
}

tkw_status in_a_batch(void (*body)(tkw_world *batch_world))
{
    batch_body = body;
    const tkw_entity entity = spawn_with(InABatch);
    const tkw_system system = add_system(.query.all = TKW_TYPES(InABatch), .batch = run_batch_body);
    const tkw_status status = tkw_step(world, MS(1));
    assert_ok(tkw_system_remove(world, system));
    assert_ok(tkw_destroy(world, entity));
    return status;
}
