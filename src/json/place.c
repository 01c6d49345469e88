#include "json/place.h"

#include <string.h>

twj_place twj_member(const twj_place *object, const char *key)
{
    return (twj_place){object, json_object_get(object->json, key), key, 0};
}

twj_place twj_item(const twj_place *array, size_t index)
{
    return (twj_place){array, json_array_get(array->json, index), NULL, index};
}

bool twj_next(twj_place *item)
{
    json_t *outer = item->outer->json;
    if (json_is_object(outer)) {
        void *at = item->key ? json_object_iter_next(outer, json_object_key_to_iter(item->key))
                             : json_object_iter(outer);
        *item = (twj_place){item->outer, json_object_iter_value(at), json_object_iter_key(at), 0};
    } else {
        *item = twj_item(item->outer, item->json ? item->index + 1 : 0);
    }
    return item->json != NULL;
}

twj_span twj_scalar_text(twj_span text, const twj_place *place)
{
    if (json_is_string(place->json))
        return (twj_span){json_string_value(place->json), json_string_length(place->json)};
    if (!json_is_integer(place->json)) return (twj_span){"", 0};
    return twj_token_text(text, twj_token_at(text, (size_t)json_integer_value(place->json)));
}

static size_t position_among_siblings(const twj_place *place)
{
    size_t position = 0;
    if (!place->key) return place->index;
    for (twj_place item = {.outer = place->outer};
         twj_next(&item) && item.key && strcmp(item.key, place->key) != 0;)
        position++;
    return position;
}

twj_token twj_locate(twj_span text, const twj_place *place, bool key)
{
    if (!place->outer) return twj_token_at(text, 0);
    const twj_token outer = twj_locate(text, place->outer, false);
    if (!place->json) return outer;
    const twj_token first = twj_item_token(text, outer, position_among_siblings(place));
    return !place->key || key ? first : twj_token_at(text, twj_token_at(text, first.end).end);
}
