#include "scene/reader.h"

bool tws_expect_array(tws_reader *reader, const twj_place *place, const char *wanted)
{
    return !twj_is_given(place) || json_is_array(place->json) ||
           tws_fail_kind(reader, place, wanted);
}

bool tws_expect_object(tws_reader *reader, const twj_place *place, const char *wanted)
{
    return !twj_is_given(place) || json_is_object(place->json) ||
           tws_fail_kind(reader, place, wanted);
}

static bool fail_unknown_key(tws_reader *reader, const twj_place *member, const char *const *keys)
{
    tw_guess guess = {.written = member->key};
    while (*keys)
        tw_consider(&guess, *keys++);
    return tws_fail_key(reader, member, TKW_ERROR_NAME, "unknown key \"%.60s\"; %s", member->key,
                        tw_advice(&guess, "remove it"));
}

bool tws_expect_keys(tws_reader *reader, const twj_place *place, const char *wanted,
                     const char *const *keys)
{
    if (!json_is_object(place->json)) return tws_fail_kind(reader, place, wanted);
    for (twj_place member = {.outer = place}; twj_next(&member);) {
        assert(member.key);
        const char *const *key = keys;
        while (*key && strcmp(*key, member.key) != 0)
            key++;
        if (!*key) return fail_unknown_key(reader, &member, keys);
    }
    return true;
}

const char *tws_read_name(tws_reader *reader, const twj_place *place, const char *wanted)
{
    if (json_string_length(place->json)) return json_string_value(place->json);
    tws_fail_kind(reader, place, wanted);
    return NULL;
}

void *tws_keep(tws_reader *reader, size_t count, size_t size)
{
    void *block = count < SIZE_MAX / size ? tw_arena_take(&reader->lasting, count * size) : NULL;
    if (block) return memset(block, 0, count * size);
    tws_fail_memory(reader);
    return NULL;
}

bool tws_spend(tws_reader *reader, const twj_place *place, uint64_t bytes)
{
    if (bytes > TWS_MOST_BYTES - reader->spent)
        return tws_fail(reader, place, TKW_ERROR_LIMIT,
                        "by here the values come to more than %d GiB; split the scene",
                        (int)(TWS_MOST_BYTES >> 30));
    reader->spent += bytes;
    return true;
}

void *tws_scratch(tws_reader *reader, const twj_place *place, uint64_t bytes)
{
    if (!tws_spend(reader, place, bytes)) return NULL;
    void *block = tw_arena_take(&reader->scratch, (size_t)bytes);
    if (!block) tws_fail_memory(reader);
    return block;
}

bool tws_index_put(tws_reader *reader, json_t *table, const char *name, size_t index)
{
    return json_object_set_new_nocheck(table, name, json_integer((json_int_t)index)) == 0 ||
           tws_fail_memory(reader);
}

size_t tws_index_get(const json_t *table, const char *name)
{
    const json_t *index = json_object_get(table, name);
    return index ? (size_t)json_integer_value(index) : TWS_NONE;
}

bool tws_table_put(tws_reader *reader, json_t *table, const char *name, const void *address)
{
    return tws_index_put(reader, table, name, (uintptr_t)address);
}

void *tws_table_get(const json_t *table, const char *name)
{
    return (void *)(uintptr_t)json_integer_value(json_object_get(table, name));
}
