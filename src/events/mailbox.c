#include "events/mailbox.h"

#include "fields/describe.h"
#include "fields/own.h"
#include "state/stored.h"
#include "world/store.h"

static void drop_taken_letters(tw_mailbox *mailbox)
{
    mailbox->bytes.count -= mailbox->next;
    memmove(mailbox->bytes.at, mailbox->bytes.at + mailbox->next, mailbox->bytes.count);
    mailbox->next = 0;
}

void tw_mailbox_trim(tw_mailbox *mailbox, const tkw_allocator *allocator)
{
    if (mailbox->next) drop_taken_letters(mailbox);
    TW_SHRINK(allocator, mailbox->bytes);
}

bool tw_mailbox_reserve(tkw_world *world, tw_mailbox *mailbox, const tw_store *store)
{
    const uint32_t unread = mailbox->bytes.count - mailbox->next;
    if (mailbox->next && mailbox->next >= unread) drop_taken_letters(mailbox);
    return TW_RESERVE(&world->allocator, mailbox->bytes,
                      (size_t)mailbox->bytes.count + tw_letter_size(store));
}

void tw_mailbox_put(tw_mailbox *mailbox, const tw_store *store, tkw_entity target,
                    const void *value)
{
    tw_letter *letter = memset(mailbox->bytes.at + mailbox->bytes.count, 0, tw_letter_size(store));
    *letter = (tw_letter){store->name_hash, target, tw_letter_size(store)};
    if (!value) value = store->type->defaults;
    if (value && store->size) tw_copy_fields(letter + 1, store->type, value);
    mailbox->bytes.count += tw_letter_size(store);
}

static void hash_mailbox(const void *state, tkw_writer *out)
{
    const tw_mailbox *mailbox = state;
    tkw_put_bytes(out, tw_mailbox_peek(mailbox), mailbox->bytes.count - mailbox->next);
}

static void write_mailbox(const void *state, tkw_writer *out)
{
    TW_FOR_LETTERS (letter, (const tw_mailbox *)state) {
        tw_put_u8(out, true);
        tkw_put_bytes(out, &letter->target, sizeof letter->target);
        tw_put_value_of(out, letter->type, letter + 1);
    }
    tw_put_u8(out, false);
}

static bool read_letter(tw_mailbox *mailbox, tkw_reader *in)
{
    tkw_entity target;
    tkw_take_bytes(in, &target, sizeof target);
    tw_store *store = tw_peek_store(in);
    if (!store || !tw_expect(in, !store->owns)) return tkw_take_value(in, NULL, NULL), true;
    tkw_world *world = in->loading->world;
    void *value = store->size ? tw_pool_take(&store->values, &world->allocator) : NULL;
    const bool room = (value || !store->size) && tw_mailbox_reserve(world, mailbox, store);
    if (room && tkw_take_value(in, store->type, value))
        tw_mailbox_put(mailbox, store, target, value);
    tw_discard_copy(world, store, value);
    return room;
}

static tkw_status read_mailbox(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)allocator;
    while (tw_take_u8(in))
        if (!read_letter(state, in)) return TKW_ERROR_MEMORY;
    return TKW_OK;
}

const tw_shared_part tw_mailbox_part = {
    .desc = {.name = "tkw.events",
             .size = sizeof(tw_mailbox),
             .write = write_mailbox,
             .read = read_mailbox,
             .hash = hash_mailbox},
    .sharing.sections = {{TW_SECTION_ARRAY(tw_mailbox, bytes, 512)},
                         TW_SECTION_MEMBERS(tw_mailbox, next, next)},
};
