#include "net/wire.h"

twn_message twn_begin(twn_kind kind)
{
    return (twn_message){1, {(unsigned char)kind}};
}

void twn_put_bytes(twn_message *out, const void *bytes, size_t size)
{
    assert(size <= twn_room(out));
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void twn_put(twn_message *out, uint64_t number, size_t size)
{
    twn_put_bytes(out, &number, size);
}

void twn_put_text(twn_message *out, const char *text)
{
    twn_put_bytes(out, text, TW_MIN(strlen(text), (size_t)TWN_TEXT_SIZE - 1));
}

const unsigned char *twn_take_space(twn_reader *in, size_t size)
{
    in->failed |= size > in->left;
    if (in->failed) return NULL;
    in->left -= size;
    in->at += size;
    return in->at - size;
}

void twn_take_bytes(twn_reader *in, void *bytes, size_t size)
{
    const unsigned char *from = twn_take_space(in, size);
    if (from)
        memcpy(bytes, from, size);
    else
        memset(bytes, 0, size);
}

uint64_t twn_take(twn_reader *in, size_t size)
{
    uint64_t number = 0;
    twn_take_bytes(in, &number, size);
    return number;
}

uint32_t twn_take_u32(twn_reader *in)
{
    return (uint32_t)twn_take(in, 4);
}

void twn_take_text(twn_reader *in, char text[TWN_TEXT_SIZE])
{
    const size_t size = TW_MIN(in->left, (size_t)TWN_TEXT_SIZE - 1);
    twn_take_bytes(in, text, size);
    text[size] = 0;
    twn_take_space(in, in->left);
}

void twn_make_printable(char *text)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~') *text = '?';
}
