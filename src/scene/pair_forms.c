#include "scene/pair_forms.h"

static const tkw_type *read_relation(tws_reader *reader, const twj_place *place, bool from_key)
{
    const char *name = from_key ? place->key : tws_read_name(reader, place, "a relation's name");
    if (!name) return NULL;
    const tkw_type *type = tws_find_type(reader, name);
    if (type && type->relation) return type;
    tw_guess guess = {.written = name};
    for (size_t i = 0; i < reader->type_count; i++)
        if (reader->types[i]->relation) tw_consider(&guess, reader->types[i]->name);
    if (type)
        (from_key ? tws_fail_key : tws_fail)(reader, place, TKW_ERROR_DATA,
                                             "%.60s is not a relation; move it to \"%s\"", name,
                                             type->size ? "components" : "tags");
    else
        (from_key ? tws_fail_key : tws_fail)(
            reader, place, TKW_ERROR_NAME, "unknown relation \"%.60s\"; %s", name,
            tw_advice(&guess, "declare it in \"types\", or have the program register it"));
    return NULL;
}

/* {"source": "ada", "relation": "Likes", "target": "ben", "value": {"amount": 7}} */
static bool visit_in_full(tws_reader *reader, const twj_place *place, tws_pair_visit *visit,
                          void *user)
{
    static const char *const keys[] = {"source", "relation", "target", "value", NULL};
    if (!tws_expect_keys(reader, place, "a pair, with \"relation\" and \"target\"", keys))
        return false;
    const twj_place relation = twj_member(place, "relation");
    const tws_written_pair pair = {read_relation(reader, &relation, false), place,
                                   twj_member(place, "source"), twj_member(place, "target"),
                                   twj_member(place, "value")};
    return pair.relation && visit(user, &pair);
}

/* "ben": {"amount": 7}. The key is read as a value would be, but a fault is laid at the key. */
static bool visit_keyed(tws_reader *reader, tws_written_pair pair, tws_pair_visit *visit,
                        void *user)
{
    json_t *key = json_string_nocheck(pair.place->key);
    if (!key) return tws_fail_memory(reader);
    pair.value = pair.target = *pair.place;
    reader->key_as_value = pair.target.json = key;
    const bool good = visit(user, &pair);
    reader->key_as_value = NULL;
    json_decref(key);
    return good;
}

/* "Likes": "ben", or an array of targets, or an object from targets to values. */
static bool visit_targets(tws_reader *reader, const twj_place *member, tws_pair_visit *visit,
                          void *user)
{
    tws_written_pair pair = {read_relation(reader, member, true), member,
                             .source = {.outer = member, .key = "source"}, .target = *member,
                             .value = {.outer = member, .key = "value"}};
    if (!pair.relation) return false;
    if (!json_is_array(member->json) && !json_is_object(member->json))
        return !twj_is_given(member) || visit(user, &pair);
    for (twj_place item = {.outer = member}; twj_next(&item);) {
        pair.place = &item;
        pair.target = item;
        if (!(item.key ? visit_keyed(reader, pair, visit, user) : visit(user, &pair))) return false;
    }
    return true;
}

bool tws_visit_pairs(tws_reader *reader, const twj_place *pairs, tws_pair_visit *visit, void *user)
{
    if (!json_is_array(pairs->json) &&
        !tws_expect_object(reader, pairs,
                           "an object with a key for each relation, or an array of pairs"))
        return false;
    for (twj_place item = {.outer = pairs}; twj_next(&item);)
        if (!(item.key ? visit_targets : visit_in_full)(reader, &item, visit, user)) return false;
    return true;
}

bool tws_read_pair_value(tws_reader *reader, const tws_written_pair *pair, const void **value)
{
    *value = NULL;
    if (!twj_is_given(&pair->value)) return true;
    void *made = tws_new_value(reader, &pair->value, pair->relation, NULL);
    if (pair->relation->size) *value = made;
    return made && tws_read_value(reader, &pair->value, pair->relation, made);
}
