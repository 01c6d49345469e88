/* UTF-8, and the other encodings in which editors save text. */
#ifndef TW_SCENE_UNICODE_H
#define TW_SCENE_UNICODE_H

#include <tickwork/base.h>

/* The size of the character that `text` begins with, or zero if it is not valid UTF-8. */
size_t tws_character_size(const char *text, size_t size);
bool tws_is_utf8(const char *text, size_t size);

typedef struct tws_encoding {
    size_t unit; /* 1, 2 or 4 bytes */
    bool big_endian;
    size_t mark; /* the size of the byte-order mark */
} tws_encoding;

/* From the byte-order mark, or else from the zeros in a first character that is ASCII. */
tws_encoding tws_detect_encoding(const unsigned char *bytes, size_t size);

/* From UTF-16 or UTF-32. Returns the size, and with no `to` only measures. What is not a character
 * becomes a byte that is not UTF-8, so that it is reported in its place. */
size_t tws_to_utf8(const unsigned char *bytes, size_t size, tws_encoding encoding, char *to);

#endif
