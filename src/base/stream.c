#include "base/stream.h"

#include "base/hash.h"

void tkw_put_bytes(tkw_writer *out, const void *bytes, size_t size)
{
    if (!size) return;
    if (!out->allocator) {
        out->hash = tw_hash_bytes(out->hash, bytes, size);
    } else if (!out->failed && TW_RESERVE(out->allocator, out->bytes, out->bytes.count + size)) {
        memcpy(out->bytes.at + out->bytes.count, bytes, size);
        out->bytes.count += (uint32_t)size;
    } else {
        out->failed = true;
    }
}

void tkw_put_u64(tkw_writer *out, uint64_t value)
{
    unsigned char bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (unsigned char)(value >> (8 * i));
    tkw_put_bytes(out, bytes, sizeof bytes);
}

void tkw_take_bytes(tkw_reader *in, void *bytes, size_t size)
{
    if (!size) return;
    if (in->failed || size > in->left) {
        in->failed = true;
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, in->at, size);
    in->at += size;
    in->left -= size;
}

uint64_t tkw_take_u64(tkw_reader *in)
{
    unsigned char bytes[8];
    tkw_take_bytes(in, bytes, sizeof bytes);
    uint64_t value = 0;
    for (int i = 0; i < 8; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

size_t tkw_take_count(tkw_reader *in, size_t item_size)
{
    const uint64_t count = tkw_take_u64(in);
    if (count <= in->left / TW_MAX(item_size, 1)) return (size_t)count;
    in->failed = true;
    return 0;
}
