#include "wiring/mailbox.h"

#include "world/describe.h"

bool tw_mailbox_reserve(tkw_world *world, tw_mailbox *mailbox, const tw_store *store)
{
    const uint32_t unread = mailbox->bytes.count - mailbox->next;
    if (mailbox->next && mailbox->next >= unread) {
        memmove(mailbox->bytes.at, mailbox->bytes.at + mailbox->next, unread);
        mailbox->bytes.count = unread;
        mailbox->next = 0;
    }
    return TW_RESERVE(&world->allocator, mailbox->bytes,
                      (size_t)mailbox->bytes.count + tw_letter_size(store));
}

void tw_mailbox_put(tw_mailbox *mailbox, const tw_store *store, tkw_entity target,
                    const void *value)
{
    tw_letter *letter = memset(mailbox->bytes.at + mailbox->bytes.count, 0, tw_letter_size(store));
    *letter = (tw_letter){store->name_hash, target};
    if (!value) value = store->type->defaults;
    if (value && store->size) tw_copy_fields(letter + 1, store->type, value);
    mailbox->bytes.count += tw_letter_size(store);
}

static tkw_status copy_mailbox(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_mailbox *copy = to;
    const tw_mailbox *mailbox = from;
    copy->next = mailbox->next;
    return TW_ASSIGN(allocator, copy->bytes, mailbox->bytes) ? TKW_OK : TKW_ERROR_MEMORY;
}

static void hash_mailbox(const void *state, tkw_writer *out)
{
    const tw_mailbox *mailbox = state;
    tkw_put_bytes(out, tw_mailbox_peek(mailbox), mailbox->bytes.count - mailbox->next);
}

static void write_mailbox(const void *state, tkw_writer *out)
{
    const tw_mailbox *mailbox = state;
    tkw_put_u64(out, mailbox->bytes.count - mailbox->next);
    hash_mailbox(state, out);
}

static tkw_status read_mailbox(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_mailbox *mailbox = state;
    const size_t size = tkw_take_count(in, 1);
    if (!TW_EXTEND(allocator, mailbox->bytes, size)) return TKW_ERROR_MEMORY;
    tkw_take_bytes(in, mailbox->bytes.at, size);
    return size % _Alignof(tw_letter) ? TKW_ERROR_DATA : TKW_OK;
}

static void drop_mailbox(void *state, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, ((tw_mailbox *)state)->bytes);
}

const tkw_part_desc tw_mailbox_part = {
    .name = "tkw.events",
    .size = sizeof(tw_mailbox),
    .copy = copy_mailbox,
    .write = write_mailbox,
    .read = read_mailbox,
    .hash = hash_mailbox,
    .drop = drop_mailbox,
};
