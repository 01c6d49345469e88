/* Reading a save's homes, and checking them against its pages. */
#include "persist/format.h"
#include "world/split.h"

enum { HOME_BYTES = 16 }; /* the fewest that one can take in a file */

static const char bad_homes[] = "its homes do not add up";

static void take_clusters(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    const size_t count = tw_take_count32(in, sizeof(uint32_t) + HOME_BYTES);
    tw_decoder_has_memory(decoder, TW_EXTEND(&image->allocator, image->layout->clusters, count));
    for (size_t i = 0; i < count && !in->failed; i++) {
        tw_image_cluster *cluster = &image->layout->clusters.at[i];
        for (uint32_t left = tw_take_u32(in); left && tw_expect(in, left <= TKW_MAX_TYPES);
             left--) {
            const tw_stored_type *stored = tw_take_type(in);
            if (stored && stored->store && !stored->store->local)
                cluster->types[cluster->count++] = stored->store->index;
            else
                decoder->reshuffles = true;
        }
    }
}

static void take_home(tw_decoder *decoder, tw_image_home *home)
{
    tkw_reader *in = &decoder->in;
    *home = (tw_image_home){.key = tkw_take_u64(in)};
    home->open = tw_take_page(in);
    home->filling = tw_take_page(in);
    home->parent = decoder->loading.version > 1 ? tw_take_u32(in) : 0;
    if (!home->parent) return;
    const tw_stored_type *tag = tw_take_type(in);
    const uint8_t flags = tw_take_u8(in);
    home->lacks = (flags & TW_LACKS) != 0;
    home->wide = (flags & TW_WIDE) != 0;
    if (tag && tag->store && !tag->store->size && !tag->store->local)
        home->tag = tag->store->index;
    else
        decoder->reshuffles = true;
}

void tw_decode_homes(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    take_clusters(decoder);
    const size_t count = tw_take_count32(in, HOME_BYTES);
    if (!tw_decoder_finds(decoder, count > image->layout->clusters.count, bad_homes) ||
        !tw_decoder_has_memory(decoder, TW_EXTEND(&image->allocator, image->layout->homes, count)))
        return;
    for (size_t i = 0; i < count; i++)
        take_home(decoder, &image->layout->homes.at[i]);
    image->progress.nursery = tw_take_page(in);
}

static const tw_image_page *page_in(const tw_image *image, uint32_t index, uint32_t home)
{
    const tw_image_page *page = tw_image_page_at(image, index);
    return page && tw_image_place_at(image->layout, index)->home == home ? page : NULL;
}

static bool is_open(const tw_image_page *page)
{
    return page && tw_count_set(page->alive, TW_PAGE_WORDS) < TW_PAGE_ROWS;
}

/* What the check has found of one home. */
typedef struct findings {
    uint32_t depth, branches;
    bool has_page; /* it does, or a branch below it */
} findings;

/* Each branch follows its parent and has its key, and no two trees have the same key. */
static bool are_trees_sound(const tw_image *image, tw_map *keys, findings *found)
{
    for (uint32_t i = 0; i < image->layout->homes.count; i++) {
        const tw_image_home *home = &image->layout->homes.at[i];
        if (i <= image->layout->clusters.count && home->key) return false;
        if (!home->parent) {
            if (home->key && tw_map_put(keys, home->key)->pair[0]++) return false;
            continue;
        }
        if (home->parent >= i || !home->key ||
            home->key != image->layout->homes.at[home->parent].key)
            return false;
        found[i].depth = found[home->parent].depth + 1;
        if (found[i].depth > TW_DEEPEST_BRANCH || ++found[home->parent].branches > TW_MOST_BRANCHES)
            return false;
    }
    return true;
}

/* Every tree but a shared home's has a page, and each home lists just its pages that are not full.
 */
static bool are_pages_housed(const tw_image *image, findings *found)
{
    uint32_t open = 0;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(image); index++) {
        const tw_image_place *place = tw_image_place_at(image->layout, index);
        if (!place->exists || place->home == TW_NO_PAGE) continue;
        open += is_open(tw_image_page_at(image, index));
        found[place->home].has_page = true;
    }
    for (uint32_t i = image->layout->homes.count; i-- > 0;) {
        const tw_image_home *home = &image->layout->homes.at[i];
        if (home->parent)
            found[home->parent].has_page |= found[i].has_page;
        else if (i > image->layout->clusters.count && !found[i].has_page)
            return false;
        const tw_image_page *filling = page_in(image, home->filling, i);
        if (home->filling != TW_NO_PAGE && !(filling && filling->has_births)) return false;
        for (uint32_t at = home->open; at != TW_NO_PAGE;
             at = tw_image_place_at(image->layout, at)->next_open)
            if (!is_open(page_in(image, at, i)) || !open--) return false;
    }
    return !open && (image->progress.nursery == TW_NO_PAGE ||
                     page_in(image, image->progress.nursery, TW_NO_PAGE));
}

static void dissolve_homes(const tw_image *image)
{
    for (uint32_t i = 0; i < image->layout->homes.count; i++)
        image->layout->homes.at[i].key = image->layout->homes.at[i].parent = 0;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(image); index++) {
        tw_image_place *place = tw_image_place_at(image->layout, index);
        tw_image_page *page = tw_image_page_at(image, index);
        if (!page || place->home == TW_NO_PAGE) continue;
        memcpy(page->waiting, page->alive, sizeof page->waiting);
        for (uint32_t word = 0; page->census && word < TW_PAGE_WORDS; word++)
            if (page->census->leaves[word]) page->census->leaves[word]->rows = 0;
        place->needs_review = true;
    }
}

void tw_finish_homes(tw_decoder *decoder)
{
    const tw_image *image = decoder->loading.image;
    const tkw_allocator *allocator = &image->allocator;
    tw_map keys = {0};
    const size_t size = image->layout->homes.count * sizeof(findings);
    findings *found = tw_alloc_zeroed(allocator, size);
    if (tw_decoder_has_memory(
            decoder, found && tw_map_reserve(&keys, allocator, image->layout->homes.count)) &&
        found)
        tw_decoder_finds(decoder,
                         are_trees_sound(image, &keys, found) && are_pages_housed(image, found),
                         bad_homes);
    tw_map_release(&keys, allocator);
    tw_free(allocator, found, size);
    if (decoder->reshuffles) dissolve_homes(image);
}
