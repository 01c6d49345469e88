/* Writing and reading the bytes of a message. docs/protocol.md has their layouts. */
#ifndef TWN_WIRE_H
#define TWN_WIRE_H

#include <tickwork/transport.h>

#include "base/compiler.h"

#define TWN_MAGIC "TKWN"

enum { TWN_PROTOCOL = 1, TWN_MAGIC_SIZE = 4, TWN_TEXT_SIZE = 640 };

/* The first two keep their numbers and layouts in every version, so that any can refuse another. */
typedef enum twn_kind {
    TWN_HELLO = 1,
    TWN_GOODBYE,
    TWN_CHALLENGE,
    TWN_REQUEST,
    TWN_PIECE,
    TWN_WELCOME,
    TWN_WORLD,
    TWN_RECEIVED,
    TWN_FRAMES,
    TWN_PULSE,
    TWN_INPUTS,
    TWN_DESYNC,
    TWN_REPORT
} twn_kind;

/* One that is being written. Writers check twn_room before anything whose size can vary. */
typedef struct twn_message {
    size_t size;
    unsigned char bytes[TKW_MAX_MESSAGE];
} twn_message;

/* Taking more than is left gives zeros, and fails the reader. */
typedef struct twn_reader {
    const unsigned char *at;
    size_t left;
    bool failed;
} twn_reader;

static inline size_t twn_room(const twn_message *out)
{
    return TKW_MAX_MESSAGE - out->size;
}

/* Whether all was read, and no more. */
static inline bool twn_is_whole(const twn_reader *in)
{
    return !in->failed && !in->left;
}

twn_message twn_begin(twn_kind kind);
void twn_put_bytes(twn_message *out, const void *bytes, size_t size);
void twn_put(twn_message *out, uint64_t number, size_t size);
void twn_put_text(twn_message *out, const char *text); /* which ends the message */

/* NULL if there are not that many. */
const unsigned char *twn_take_space(twn_reader *in, size_t size);
void twn_take_bytes(twn_reader *in, void *bytes, size_t size);
uint64_t twn_take(twn_reader *in, size_t size);
uint32_t twn_take_u32(twn_reader *in);
void twn_take_text(twn_reader *in, char text[TWN_TEXT_SIZE]); /* the rest, cut to fit */

/* Puts a question mark for each byte that a terminal might not show as itself. */
void twn_make_printable(char *text);

#endif
