#include "scene/unicode.h"

#include <string.h>

#define NOT_A_CHARACTER UINT32_MAX

static bool is_character(uint32_t code)
{
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

static size_t encoded_size(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

size_t tws_character_size(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return 1;
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf7 || length > size) return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return is_character(code) && encoded_size(code) == length ? length : 0;
}

bool tws_is_utf8(const char *text, size_t size)
{
    for (size_t at = 0, step; at < size; at += step)
        if (!(step = tws_character_size(text + at, size - at))) return false;
    return true;
}

static bool begins(const unsigned char *bytes, size_t size, const char *prefix, size_t length)
{
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

tws_encoding tws_detect_encoding(const unsigned char *bytes, size_t size)
{
    if (begins(bytes, size, "\xef\xbb\xbf", 3)) return (tws_encoding){1, false, 3};
    if (begins(bytes, size, "\xff\xfe\0\0", 4)) return (tws_encoding){4, false, 4};
    if (begins(bytes, size, "\0\0\xfe\xff", 4)) return (tws_encoding){4, true, 4};
    if (begins(bytes, size, "\xff\xfe", 2)) return (tws_encoding){2, false, 2};
    if (begins(bytes, size, "\xfe\xff", 2)) return (tws_encoding){2, true, 2};
    if (size < 4 || (bytes[0] && bytes[1])) return (tws_encoding){1, false, 0};
    return (tws_encoding){bytes[1] || bytes[2] ? 2 : 4, !bytes[0], 0};
}

static uint32_t unit_at(const unsigned char *bytes, tws_encoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit; i++)
        unit = unit << 8 | bytes[encoding.big_endian ? i : encoding.unit - 1 - i];
    return unit;
}

static uint32_t decode(const unsigned char *bytes, size_t size, tws_encoding encoding, size_t *at)
{
    *at += encoding.unit;
    if (*at > size) return NOT_A_CHARACTER;
    const uint32_t first = unit_at(bytes + *at - encoding.unit, encoding);
    if (encoding.unit != 2 || first >> 10 != 0xd800 >> 10 || size - *at < 2) return first;
    const uint32_t second = unit_at(bytes + *at, encoding);
    if (second >> 10 != 0xdc00 >> 10) return first;
    *at += 2;
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

static size_t encode(uint32_t code, unsigned char *to)
{
    const size_t length = is_character(code) ? encoded_size(code) : 1;
    if (length == 1) {
        to[0] = code < 0x80 ? (unsigned char)code : 0xff;
        return 1;
    }
    for (size_t i = length - 1; i; i--, code >>= 6)
        to[i] = (unsigned char)(0x80 | (code & 0x3f));
    to[0] = (unsigned char)(0xff00U >> length | code);
    return length;
}

size_t tws_to_utf8(const unsigned char *bytes, size_t size, tws_encoding encoding, char *to)
{
    size_t length = 0;
    for (size_t at = encoding.mark; at < size;) {
        unsigned char spare[4];
        length +=
            encode(decode(bytes, size, encoding, &at), to ? (unsigned char *)to + length : spare);
    }
    return length;
}
