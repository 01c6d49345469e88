#include "base/stream.h"

#include "base/hash.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Tickwork needs a little-endian machine"
#endif

unsigned char *tw_put_space(tkw_writer *out, size_t size)
{
    out->failed = out->failed || size > UINT32_MAX ||
                  !TW_RESERVE(out->allocator, out->bytes, TW_MAX(out->bytes.count + size, 1));
    if (out->failed) return NULL;
    out->bytes.count += (uint32_t)size;
    return out->bytes.at + out->bytes.count - size;
}

TW_INLINE void put(tkw_writer *out, const void *bytes, size_t size)
{
    unsigned char *space = out->allocator ? tw_put_space(out, size) : NULL;
    if (space) memcpy(space, bytes, size);
    if (!out->allocator) out->hash = tw_hash_bytes(out->hash, bytes, size);
}

void tkw_put_bytes(tkw_writer *out, const void *bytes, size_t size)
{
    if (size) put(out, bytes, size);
}

void tw_put_u8(tkw_writer *out, uint8_t value)
{
    put(out, &value, sizeof value);
}

void tw_put_u32(tkw_writer *out, uint32_t value)
{
    put(out, &value, sizeof value);
}

void tkw_put_u64(tkw_writer *out, uint64_t value)
{
    put(out, &value, sizeof value);
}

void tw_put_text(tkw_writer *out, const char *text)
{
    const size_t length = strlen(text);
    tw_put_u32(out, (uint32_t)length);
    put(out, text, length + 1);
}

const unsigned char *tw_take_space(tkw_reader *in, uint64_t size)
{
    if (!tw_expect(in, size <= in->left)) return NULL;
    in->at += size;
    in->left -= (size_t)size;
    return in->at - size;
}

TW_INLINE void take(tkw_reader *in, void *bytes, size_t size)
{
    const unsigned char *space = tw_take_space(in, size);
    if (space)
        memcpy(bytes, space, size);
    else
        memset(bytes, 0, size);
}

void tkw_take_bytes(tkw_reader *in, void *bytes, size_t size)
{
    if (size) take(in, bytes, size);
}

uint8_t tw_take_u8(tkw_reader *in)
{
    uint8_t value;
    take(in, &value, sizeof value);
    return value;
}

uint32_t tw_take_u32(tkw_reader *in)
{
    uint32_t value;
    take(in, &value, sizeof value);
    return value;
}

uint64_t tkw_take_u64(tkw_reader *in)
{
    uint64_t value;
    take(in, &value, sizeof value);
    return value;
}

static size_t checked_count(tkw_reader *in, uint64_t count, size_t item_size)
{
    return tw_expect(in, count <= in->left / TW_MAX(item_size, 1)) ? (size_t)count : 0;
}

size_t tkw_take_count(tkw_reader *in, size_t item_size)
{
    return checked_count(in, tkw_take_u64(in), item_size);
}

uint32_t tw_take_count32(tkw_reader *in, size_t item_size)
{
    return (uint32_t)checked_count(in, tw_take_u32(in), item_size);
}

const char *tw_take_text(tkw_reader *in)
{
    const size_t length = tw_take_u32(in);
    const unsigned char *text = tw_take_space(in, (uint64_t)length + 1);
    return tw_expect(in, text && memchr(text, 0, length + 1) == text + length) ? (const char *)text
                                                                               : "";
}
