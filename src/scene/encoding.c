/* Scenes in UTF-16 and UTF-32, which iconv converts to UTF-8. */
#include <iconv.h>

#include "scene/reader.h"
#include "json/unicode.h"

typedef struct encoding {
    const char *name; /* iconv's. NULL for UTF-8 */
    size_t unit;      /* in bytes */
} encoding;

/* From the byte-order mark, or else from the zeros in a first character that is ASCII. */
static encoding encoding_of(twj_span file)
{
    static const encoding utf8 = {NULL, 1};
    static const encoding little16 = {"UTF-16LE", 2}, big16 = {"UTF-16BE", 2};
    static const encoding little32 = {"UTF-32LE", 4}, big32 = {"UTF-32BE", 4};
    const char *at = file.at;
    if (file.size >= 4 && memcmp(at, "\xff\xfe\0\0", 4) == 0) return little32;
    if (file.size >= 4 && memcmp(at, "\0\0\xfe\xff", 4) == 0) return big32;
    if (file.size >= 2 && memcmp(at, "\xff\xfe", 2) == 0) return little16;
    if (file.size >= 2 && memcmp(at, "\xfe\xff", 2) == 0) return big16;
    if (file.size < 4 || (at[0] && at[1])) return utf8;
    if (at[1] || at[2]) return at[0] ? little16 : big16;
    return at[0] ? little32 : big32;
}

/* A unit that is not a character becomes a byte that is not UTF-8. The parser then reports it with
 * its line and column, or passes over it in a comment. */
static twj_span convert(iconv_t converter, twj_span file, size_t unit, char *text, size_t room)
{
    char *from = (char *)(uintptr_t)file.at, *to = text; /* iconv only reads `from` */
    size_t left = file.size;
    while (iconv(converter, &from, &left, &to, &room) == (size_t)-1) {
        const size_t skipped = left < unit ? left : unit;
        from += skipped;
        left -= skipped;
        *to++ = '\xff';
        room--;
    }
    return (twj_span){text, (size_t)(to - text)};
}

bool tws_decode(tws_reader *reader, twj_span file)
{
    const encoding from = encoding_of(file);
    if (from.name) {
        const size_t room = file.size / 2 * 3 + 1; /* two bytes become at most three */
        char *text = tws_keep(reader, room, 1);
        if (!text) return false;
        iconv_t converter = iconv_open("UTF-8", from.name);
        if ((intptr_t)converter == -1)
            return tws_fail_at(reader, TWS_NONE, TKW_ERROR_DATA,
                               "this system's iconv cannot read %s; save the file as UTF-8",
                               from.name);
        file = convert(converter, file, from.unit, text, room);
        iconv_close(converter);
    }
    reader->text = twj_skip_mark(file);
    return true;
}
