/* From text to Jansson's tree.
 *
 * Jansson is given a copy of the text in which every byte keeps its offset, comments and trailing
 * commas are spaces, and each number is a 0. Afterwards each of those zeros is set to the offset of
 * the real number, whose digits are read once it is known what they are for. So a 64-bit integer, a
 * float and a duration are each exact, in any locale.
 */
#include "json/parse.h"

#include "json/place.h"
#include "json/syntax.h"

static bool check_is_text(twj_span text, twj_fault *fault)
{
    const char *zero = memchr(text.at, 0, text.size);
    return !zero || twj_refuse(fault, (size_t)(zero - text.at), TKW_ERROR_DATA,
                               "there is a zero byte, so it is damaged or is not a text file");
}

static bool check_limits(twj_span text, twj_fault *fault)
{
    int depth = 0, values = 0;
    for (twj_token token = {0}; (token = twj_token_at(text, token.end)).kind;) {
        depth += twj_opens(token) - twj_closes(token);
        values += twj_ends_value(token) - (token.kind == ':');
        if (depth > TWJ_MOST_NESTING)
            return twj_refuse(fault, token.start, TKW_ERROR_LIMIT,
                              "brackets are nested more than %d deep", TWJ_MOST_NESTING);
        if (values > TWJ_MOST_VALUES)
            return twj_refuse(fault, token.start, TKW_ERROR_LIMIT,
                              "there are more than %d values; split the file", TWJ_MOST_VALUES);
    }
    return true;
}

/* What is wrong in itself becomes a '?', so that Jansson stops there or at an earlier fault. */
static void make_strict(twj_span text, char *strict)
{
    memset(strict, ' ', text.size);
    twj_token before = {0}, last = {0}, token;
    for (; (token = twj_token_at(text, last.end)).kind; before = last, last = token) {
        const twj_span own = twj_token_text(text, token);
        if (twj_closes(token) && last.kind == ',' && twj_ends_value(before))
            strict[last.start] = ' ';
        if (token.kind == TWJ_OPEN_STRING || token.kind == TWJ_OPEN_COMMENT)
            strict[token.start] = '?';
        else if (token.kind == TWJ_WORD && !twj_is_literal(own))
            strict[token.start] = twj_is_number(own) ? '0' : '?';
        else
            memcpy(strict + token.start, own.at, own.size);
    }
}

static void point_at_numbers(twj_span text, json_t *json, size_t *offset)
{
    if (json_is_integer(json)) {
        twj_token token = twj_token_at(text, *offset);
        while (token.kind != TWJ_WORD || twj_is_literal(twj_token_text(text, token)))
            token = twj_token_at(text, token.end);
        json_integer_set(json, (json_int_t)token.start);
        *offset = token.end;
        return;
    }
    const twj_place place = {.json = json};
    for (twj_place item = {.outer = &place}; twj_next(&item);)
        point_at_numbers(text, item.json, offset);
}

json_t *twj_parse(twj_span text, const tkw_allocator *allocator, twj_fault *fault)
{
    *fault = (twj_fault){0};
    if (!check_is_text(text, fault) || !check_limits(text, fault)) return NULL;
    char *strict = allocator->alloc(text.size + 1, 1, allocator->user);
    if (!strict) {
        twj_refuse(fault, 0, TKW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    make_strict(text, strict);
    json_error_t error = {0};
    json_t *root = json_loadb(strict, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    allocator->free(strict, text.size + 1, allocator->user);
    if (root)
        point_at_numbers(text, root, &(size_t){0});
    else
        twj_explain(text, &error, fault);
    return root;
}
