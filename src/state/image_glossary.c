#include "state/image_glossary.h"

/* Retires the newest piece. */
static void shorten_chain(tw_image *head)
{
    tw_image_glossary *newest = head->glossary;
    char *older = (char *)newest->names.older;
    head->glossary = older ? (void *)(older - offsetof(tw_image_glossary, names)) : NULL;
    tw_piece_retire(head->archive, newest);
}

void tw_image_retire_glossary(tw_image *head)
{
    while (head->glossary)
        shorten_chain(head);
}

/* The bytes of text in a chain, which may be NULL. */
static uint32_t length_of(const tw_glossary *chain)
{
    uint32_t length = 0;
    for (; chain; chain = chain->older)
        length += chain->text.count;
    return length;
}

static tw_glossary *chain_of(const tw_image *head)
{
    return head->glossary ? &head->glossary->names : NULL;
}

/* Each piece is over twice as long as the next. So the chain is short, and a name is copied only a
 * few times. */
bool tw_image_keep_glossary(tw_image *head, const tw_glossary *names, bool trusts)
{
    if (trusts && chain_of(head)->version == names->version) return true;
    if (!trusts || chain_of(head)->prunes != names->prunes) tw_image_retire_glossary(head);
    while (head->glossary &&
           chain_of(head)->text.count / 2 <= names->text.count - length_of(chain_of(head)))
        shorten_chain(head);

    tw_image_glossary *older = head->glossary;
    tw_glossary *chain = chain_of(head);
    head->glossary = NULL;
    const bool room = tw_image_furnish(head);
    if (!head->glossary) return head->glossary = older, false;
    tw_glossary *newest = chain_of(head);
    newest->older = chain;
    if (!room || !tw_glossary_copy_from(newest, names, length_of(chain), &head->archive->allocator))
        return false;
    tw_piece_weigh(head->archive, head->glossary);
    return true;
}
