#include "json/token.h"

#include <string.h>

#include "json/unicode.h"

static bool has_at(twj_span text, size_t at, const char *wanted)
{
    return text.size - at >= strlen(wanted) && memcmp(text.at + at, wanted, strlen(wanted)) == 0;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

/* Text pasted from a page or typed in an input method brings other spaces than JSON's. */
static size_t space_size(twj_span text, size_t at)
{
    static const char *const wide[] = {"\xc2\xa0", "\xe2\x80\x8b", "\xe3\x80\x80", "\xef\xbb\xbf"};
    const char c = text.at[at];
    if ((unsigned char)c < 0x80) return c == ' ' || c == '\t' || ends_line(c);
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        if (has_at(text, at, wide[i])) return strlen(wide[i]);
    return 0;
}

static bool begins_comment(twj_span text, size_t at)
{
    return text.at[at] == '#' ||
           (text.at[at] == '/' && (has_at(text, at, "//") || has_at(text, at, "/*")));
}

/* Zero if it has no end. */
static size_t comment_end(twj_span text, size_t at)
{
    if (!has_at(text, at, "/*")) {
        while (at < text.size && !ends_line(text.at[at]))
            at++;
        return at;
    }
    for (at += 2; at < text.size; at++)
        if (has_at(text, at, "*/")) return at + 2;
    return 0;
}

static bool is_punctuation(char c)
{
    return c == '{' || c == '}' || c == '[' || c == ']' || c == ':' || c == ',';
}

static twj_token string_at(twj_span text, size_t start)
{
    size_t at = start + 1;
    for (bool escaped = false; at < text.size && !ends_line(text.at[at]); at++) {
        if (text.at[at] == '"' && !escaped) return (twj_token){TWJ_STRING, start, at + 1};
        escaped = !escaped && text.at[at] == '\\';
    }
    return (twj_token){TWJ_OPEN_STRING, start, at};
}

static twj_token word_at(twj_span text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size && !is_punctuation(text.at[at]) && text.at[at] != '"' &&
           !space_size(text, at) && !begins_comment(text, at))
        at++;
    return (twj_token){TWJ_WORD, start, at};
}

twj_token twj_token_at(twj_span text, size_t at)
{
    while (at < text.size) {
        const char c = text.at[at];
        const size_t space = space_size(text, at);
        if (space) {
            at += space;
        } else if (begins_comment(text, at)) {
            const size_t end = comment_end(text, at);
            if (!end) return (twj_token){TWJ_OPEN_COMMENT, at, text.size};
            at = end;
        } else if (is_punctuation(c)) {
            return (twj_token){c, at, at + 1};
        } else {
            return c == '"' ? string_at(text, at) : word_at(text, at);
        }
    }
    return (twj_token){TWJ_END, text.size, text.size};
}

twj_token twj_item_token(twj_span text, twj_token container, size_t index)
{
    twj_token token = twj_token_at(text, container.end);
    for (int depth = 0; index && token.kind; token = twj_token_at(text, token.end)) {
        depth += twj_opens(token) - twj_closes(token);
        if (depth < 0) break;
        index -= !depth && token.kind == ',';
    }
    return token;
}

void twj_line_and_column(twj_span text, size_t offset, int *line, int *column)
{
    *line = *column = 1;
    for (size_t at = 0; at < offset;) {
        if (ends_line(text.at[at]) && !has_at(text, at, "\r\n")) {
            ++*line;
            *column = 1;
        } else {
            ++*column;
        }
        const size_t size = twj_character_size(text.at + at, text.size - at);
        at += size ? size : 1;
    }
}
