/* The limits that can be counted in a scene's text. The tree takes up to 80 times the memory of the
 * text, so a scene that is plainly too large is refused before that is built. The loader checks
 * the same limits again, with prefabs expanded and with nested actions. */
#include "scene/loader.h"

static bool is_key(twj_span text, twj_token token, const char *quoted)
{
    const twj_span own = twj_token_text(text, token);
    return own.size == strlen(quoted) && memcmp(own.at, quoted, own.size) == 0;
}

/* The offset of the item after the first `most` in the array at `key`, or TWS_NONE. */
static size_t find_excess(twj_span text, twj_token key, size_t most)
{
    if (text.size - key.end < most * strlen("{},")) return TWS_NONE;
    const twj_token colon = twj_token_at(text, key.end), array = twj_token_at(text, colon.end);
    if (colon.kind != ':' || array.kind != '[') return TWS_NONE;
    const twj_token item = twj_item_token(text, array, most);
    return item.kind == '{' ? item.start : TWS_NONE;
}

/* `list` is both the scene's key and the word for its items. */
static bool check_list(tws_reader *reader, twj_token key, const char *list, int most)
{
    const size_t excess = find_excess(reader->text, key, (size_t)most);
    return excess == TWS_NONE ||
           tws_fail_at(reader, excess, TKW_ERROR_LIMIT,
                       "%s[%d]: by here there are more than %d %s; split the scene", list, most,
                       most, list);
}

static bool check_actions(tws_reader *reader, twj_token key)
{
    const size_t excess = find_excess(reader->text, key, TWS_MOST_ACTIONS);
    return excess == TWS_NONE ||
           tws_fail_at(reader, excess, TKW_ERROR_LIMIT, "one \"actions\" can hold %d; split it",
                       TWS_MOST_ACTIONS);
}

/* The scene's own keys are at depth 1, and those of an entity or a prefab at depth 3. */
bool tws_check_counts(tws_reader *reader)
{
    const twj_span text = reader->text;
    if (text.size < TWS_MOST_ACTIONS * strlen("{},")) return true;
    int depth = 0;
    bool in_recipes = false;
    for (twj_token token = {0}; (token = twj_token_at(text, token.end)).kind;) {
        depth += twj_opens(token) - twj_closes(token);
        if (token.kind != TWJ_STRING) continue;
        if (depth == 1) {
            const bool is_entities = is_key(text, token, "\"entities\"");
            if (is_entities && !check_list(reader, token, "entities", TWS_MOST_ENTITIES))
                return false;
            if (is_key(text, token, "\"pairs\"") &&
                !check_list(reader, token, "pairs", TWS_MOST_PAIRS))
                return false;
            in_recipes = is_entities || is_key(text, token, "\"prefabs\"");
        }
        if ((depth == 1 || (depth == 3 && in_recipes)) && is_key(text, token, "\"actions\"") &&
            !check_actions(reader, token))
            return false;
    }
    return true;
}
