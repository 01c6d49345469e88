/* From an attribute's text to its value. */
#include <inttypes.h>
#include <stdlib.h>

#include "tiled/node.h"
#include "json/number.h"

/* Further out, a float cannot tell one pixel from the next. */
#define LARGEST_REAL 1e9

const char *twt_text(const twt_node *node, const char *name)
{
    for (; node; node = node->base)
        for (const twt_attribute *at = node->attributes; at; at = at->next)
            if (*at->value && twt_is(at->name, name)) return at->value;
    return NULL;
}

bool twt_parse_number(twj_span text, double *number)
{
    twj_decimal decimal;
    if (!text.size || twj_scan_decimal(text, &decimal) != text.size || decimal.form != TWJ_FINITE)
        return false;
    *number = twj_decimal_to_real(&decimal, false);
    return true;
}

bool twt_parse_flag(const char *text, bool *flag)
{
    const bool is_true = twt_is(text, "true") || twt_is(text, "1");
    if (!is_true && !twt_is(text, "false") && !twt_is(text, "0")) return false;
    *flag = is_true;
    return true;
}

bool twt_parse_colour(const char *text, uint32_t *colour)
{
    text += *text == '#';
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8)) return false;
    *colour = (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? 0xff000000U : 0);
    return true;
}

tkw_colour twt_to_colour(uint32_t colour)
{
    tkw_colour channels = tkw_rgb(colour);
    channels.a = (float)(colour >> 24) / 255;
    return channels;
}

static void refuse(twt_files *files, const twt_node *node, const char *name, const char *wanted)
{
    twt_fail(files, node, TKW_ERROR_DATA, "the %s's %s is \"%.40s\"; it must be %s", node->tag,
             name, twt_text(node, name), wanted);
}

float twt_real(twt_files *files, const twt_node *node, const char *name, float usual)
{
    const char *text = twt_text(node, name);
    double number;
    if (!text) return usual;
    if (twt_parse_number(twt_span(text), &number) && number >= -LARGEST_REAL &&
        number <= LARGEST_REAL)
        return (float)number;
    refuse(files, node, name, "a number such as 1.5, within a billion of zero");
    return usual;
}

int64_t twt_whole(twt_files *files, const twt_node *node, const char *name, int64_t least,
                  int64_t most)
{
    const char *text = twt_text(node, name);
    double number;
    if (!text && least > 0)
        twt_fail(files, node, TKW_ERROR_DATA, "the %s has no %s; save it again from Tiled",
                 node->tag, name);
    if (!text) return TW_MAX(least, 0);
    if (twt_parse_number(twt_span(text), &number) && number >= (double)least &&
        number <= (double)most && (double)(int64_t)number == number)
        return (int64_t)number;
    refuse(files, node, name,
           twt_format(files, "a whole number from %" PRId64 " to %" PRId64, least, most));
    return TW_MAX(least, 0);
}

bool twt_flag(twt_files *files, const twt_node *node, const char *name, bool usual)
{
    const char *text = twt_text(node, name);
    if (text && !twt_parse_flag(text, &usual))
        refuse(files, node, name, "1 or 0, or true or false");
    return usual;
}

uint32_t twt_colour(twt_files *files, const twt_node *node, const char *name, uint32_t usual)
{
    const char *text = twt_text(node, name);
    if (text && !twt_parse_colour(text, &usual)) refuse(files, node, name, "#RRGGBB or #AARRGGBB");
    return usual;
}

int twt_choice(twt_files *files, const twt_node *node, const char *name, const char *const *words)
{
    const char *text = twt_text(node, name), *list = words[0];
    if (!text) return 0;
    for (int i = 0; words[i]; i++)
        if (twt_is(text, words[i])) return i;
    for (int i = 1; words[i]; i++)
        list = twt_format(files, "%s%s%s", list, words[i + 1] ? ", " : " or ", words[i]);
    twt_fail(files, node, TKW_ERROR_DATA, "the %s \"%.40s\" is not supported; use %s", name, text,
             list);
    return 0;
}
