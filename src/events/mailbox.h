/* Mailboxes: events in order, as a part. */
#ifndef TW_EVENTS_MAILBOX_H
#define TW_EVENTS_MAILBOX_H

#include "state/part.h"

typedef struct tw_mailbox {
    tw_bytes bytes;
    uint32_t next; /* where the first letter that has not been taken begins */
} tw_mailbox;

/* The event's value follows it, padded to a multiple of 8 bytes. The padding is hashed, so it must
 * be the same on 32-bit x86, which would align this to 4. */
typedef struct tw_letter {
    _Alignas(8) uint64_t type; /* the hash of its name */
    tkw_entity target;
    uint64_t size; /* of it all */
} tw_letter;

extern const tw_shared_part tw_mailbox_part;

/* The first makes room for the second. A NULL value means the defaults. */
bool tw_mailbox_reserve(tkw_world *world, tw_mailbox *mailbox, const tw_store *store);
void tw_mailbox_put(tw_mailbox *mailbox, const tw_store *store, tkw_entity target,
                    const void *value);

/* Frees all but the letters that have not been taken. */
void tw_mailbox_trim(tw_mailbox *mailbox, const tkw_allocator *allocator);

/* The first letter, or NULL. It holds until the next is put in. */
static inline const tw_letter *tw_mailbox_peek(const tw_mailbox *mailbox)
{
    return mailbox->next < mailbox->bytes.count ? (const void *)(mailbox->bytes.at + mailbox->next)
                                                : NULL;
}

#define TW_FOR_LETTERS(letter, mailbox)                                                      \
    for (const tw_letter *letter = tw_mailbox_peek(mailbox);                                 \
         (letter) && (const void *)(letter) != (mailbox)->bytes.at + (mailbox)->bytes.count; \
         (letter) = (const void *)((const unsigned char *)(letter) + (letter)->size))

static inline uint32_t tw_letter_size(const tw_store *store)
{
    return (uint32_t)(sizeof(tw_letter) + tw_round_up(store->size, _Alignof(tw_letter)));
}

#endif
